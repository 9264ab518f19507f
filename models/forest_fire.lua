-- Forest fire: how dense must a forest be for fire to cross it?
--
-- The west edge starts alight. Each step, a burning tree lights the four next to it and
-- burns out. Fire rarely crosses below a density of 0.593, the threshold of site
-- percolation, and nearly always does above it.

ForestFire = Model {
	density = Choice { min = 0, max = 1, default = 0.6 }, -- share of cells with a tree
	dim = Choice { min = 2, max = 5000, step = 1, default = 100 }, -- cells per side
	random = true,

	init = function(model)
		local cover = Random { tree = model.density, bare = 1 - model.density }
		model.forest = CellularSpace { xdim = model.dim, instance = Cell { cover = cover } }
		model.forest:createNeighborhood { strategy = "vonneumann" }
		model.crossed, model.burnt, model.finalTime = false, 0, math.huge

		local front = {}
		local function light(cell)
			if cell.cover ~= "tree" then return end
			cell.cover, front[#front + 1] = "fire", cell
			model.crossed = model.crossed or cell.x == model.dim - 1
		end
		forEachCell(model.forest:cut { xmax = 0 }, light)

		model.map = Map {
			target = model.forest,
			select = "cover",
			value = { "tree", "fire", "ash", "bare" },
			color = { "#2e7d32", "#ff6d00", "#4e4e4e", "#f1e9d2" },
		}
		model.map:update(0)

		local function spread(event)
			local burning = front
			front = {}
			for _, cell in ipairs(burning) do
				forEachNeighbor(cell, function(neighbor) light(neighbor) end)
				cell.cover, model.burnt = "ash", model.burnt + 1
			end
			model.map:update(event)
			if #front > 0 then return end
			print(model.burnt .. " trees burnt, and the fire " .. (model.crossed and "crossed" or "died out"))
			return false
		end
		model.timer = Timer { Event { action = spread } }
	end,
}
