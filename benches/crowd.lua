-- Ten million agents with three random attributes, each placed in a cell.
local person = Agent {
	age = Random { min = 0, max = 90, step = 1 },
	wealth = Random { min = 0, max = 1 },
	state = Random { "healthy", "ill" },
}
local people = Society { instance = person, quantity = 1e7 }
Environment { CellularSpace { xdim = 3200 }, people }:createPlacement()
print(people:wealth())
