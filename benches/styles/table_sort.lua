-- Settlers list the cells around them, sort the list and take the best empty one.
Random { seed = 12 }
local space = CellularSpace { xdim = 70, instance = Cell { soil = Random { min = 0, max = 1 } } }
space:createNeighborhood()
local settler = Agent {
	execute = function(self)
		local options = {}
		forEachNeighbor(self:getCell(), function(cell)
			if #cell:getAgents() == 0 then table.insert(options, cell) end
		end)
		table.sort(options, function(a, b) return a.soil > b.soil end)
		if options[1] then self:move(options[1]) end
		self:getCell().soil = Random():number()
	end,
}
local settlers = Society { instance = settler, quantity = 1000 }
Environment { space, settlers }:createPlacement()
for _ = 1, 150 do
	settlers:execute()
end
print(math.floor(space:soil()))
