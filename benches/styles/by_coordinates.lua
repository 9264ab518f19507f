-- The Ising model, which picks cells at random and finds their neighbours by coordinates.
Random { seed = 11 }
local SIDE, random = 100, Random()
local space = CellularSpace { xdim = SIDE, instance = Cell { spin = Random { -1, 1 } } }
local function spinAt(x, y) return space:get(x % SIDE, y % SIDE).spin end
for _ = 1, 1000000 do
	local cell = space:sample()
	local x, y = cell.x, cell.y
	local field = spinAt(x + 1, y) + spinAt(x - 1, y) + spinAt(x, y + 1) + spinAt(x, y - 1)
	if random:number() < math.exp(-cell.spin * field) then cell.spin = -cell.spin end
end
print(space:spin())
