-- A million cells with Moore neighbourhoods, and a million placed agents.
local land = CellularSpace { xdim = 1000, instance = Cell { soil = Random { min = 0, max = 1 } } }
land:createNeighborhood()
local farmers = Society { quantity = 1000000, instance = Agent { capital = Random { 1, 2, 5 } } }
Environment { land, farmers }:createPlacement()
