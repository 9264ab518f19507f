-- An epidemic on a grid, with every variable global and a new Random for each draw.
Random { seed = 4 }
INFECTION, RECOVERY = 0.1, 0.2
space = CellularSpace { xdim = 120, instance = Cell { state = Random { healthy = 0.95, sick = 0.05 } } }
space:createNeighborhood { strategy = "vonneumann" }

function update(cell)
	sick = 0
	forEachNeighbor(cell, function(neighbor)
		if neighbor.past.state == "sick" then sick = sick + 1 end
	end)
	if cell.past.state == "sick" then
		if Random():number() < RECOVERY then cell.state = "healthy" end
	elseif sick > 0 and Random({ p = 1 - (1 - INFECTION) ^ sick }):sample() then
		cell.state = "sick"
	end
end

Timer {
	Event {
		action = function()
			space:synchronize()
			forEachCell(space, function(cell) update(cell) end)
		end,
	},
}:run(100)
print(space:state().sick)
