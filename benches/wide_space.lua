-- A hundred million cells with one random attribute and a Moore neighbourhood, synchronized and summed.
local land = CellularSpace { xdim = 10000, instance = Cell { soil = Random { min = 0, max = 1 } } }
land:createNeighborhood()
land:synchronize()
print(land:soil())
