-- A million cells with two attributes, their past and a neighbourhood, and 20 steps that do nothing.
-- With `--every 1`, the extra time is that of 20 checkpoints. RULE=1 first runs a rule on every cell,
-- which with `--no-compile` moves the attributes into the cells' tables.
Idle = Model {
	finalTime = 20,
	init = function(model)
		local cell = Cell { water = Random { min = 0, max = 1 }, cover = Random { "forest", "field" } }
		model.land = CellularSpace { xdim = 1000, instance = cell }
		model.land:createNeighborhood()
		model.land:synchronize()
		if os.getenv("RULE") then
			forEachCell(model.land, function(each) each.water = each.past.water / 2 end)
		end
	end,
	execute = function() end,
}
