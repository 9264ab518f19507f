-- Lights fires on a landscape, lets them spread, and counts what burns.

local random = Random()

local function landscapeName(sim) return sim:P().stackName end
local function statsName(sim) return sim:P().burnStats end

-- Clears the last fires, and lights distinct cells.
local function ignite(landscape, count)
	forEachCell(landscape, function(cell) cell.Fires = 0 end)
	local burning = {}
	while #burning < math.min(count, #landscape) do
		local cell = landscape:sample()
		if cell.Fires == 0 then
			table.insert(burning, cell)
			cell.Fires = #burning
		end
	end
	return burning
end

-- One round of spread. It gives the cells that burn in the next.
local function spread(burning, P)
	local next = {}
	for _, cell in ipairs(burning) do
		local hasFuel = false
		forEachNeighbor(cell, "fire", function(neighbor)
			if neighbor.Fires > 0 then return end
			local chance = P.byPine and P.spreadprob * neighbor.percentPine / 100 or P.spreadprob
			if random:number() < chance then
				neighbor.Fires = cell.Fires
				table.insert(next, neighbor)
			elseif chance > 0 then
				hasFuel = true
			end
		end)
		if hasFuel and random:number() < P.persistprob then table.insert(next, cell) end
	end
	return next
end

local doEvent = {}

function doEvent.init(sim)
	sim:checkObject(landscapeName(sim), sim:P().byPine and "percentPine" or nil)
	ignite(sim[landscapeName(sim)], 0)
	sim:scheduleEvent(sim:P().startTime, "burn")
end

function doEvent.burn(sim)
	local P, landscape = sim:P(), sim[landscapeName(sim)]
	if not landscape.cells[1]:getNeighborhood("fire") then landscape:createNeighborhood { name = "fire" } end

	local burning, rounds = ignite(landscape, P.nFires), 0
	while burning[1] and rounds < P.its do
		burning, rounds = spread(burning, P), rounds + 1
	end
	sim:scheduleEvent(sim:time(), "stats")
	sim:scheduleEvent(P.returnInterval and sim:time() + P.returnInterval, "burn")
end

function doEvent.stats(sim)
	local burnt = 0
	forEachCell(sim[landscapeName(sim)], function(cell)
		if cell.Fires > 0 then burnt = burnt + 1 end
	end)
	table.insert(sim[statsName(sim)], burnt)
end

function doEvent.plot(sim)
	local stats = sim[statsName(sim)]
	sim.mod.views = sim.mod.views
		or {
			Fires = Map {
				target = sim[landscapeName(sim)],
				select = "Fires",
				min = 1,
				max = sim:P().nFires + 1,
				slices = sim:P().nFires,
				label = "",
				color = { "#f4a03a", "#8c1d18" },
				background = "#eef3e6",
				title = "The latest fires",
			},
			burnt = Chart {
				target = Cell { burnt = function() return stats[#stats] or 0 end },
				select = "burnt",
				style = "sticks",
				width = 8,
				title = "Cells burnt",
				xLabel = "Year",
			},
		}
	sim:plot(sim.mod.views)
end

defineModule {
	name = "fireSpread",
	version = "0.1.0",
	description = "Lights fires on a landscape, lets them spread, and counts what burns.",
	timeunit = "year",

	parameters = {
		defineParameter { name = "stackName", class = "string", default = "landscape" },
		defineParameter { name = "burnStats", class = "string", default = "nPixelsBurned" },
		defineParameter { name = "nFires", class = "integer", default = 10, min = 1, max = 100 },
		defineParameter { name = "spreadprob", class = "number", default = 0.225, min = 0, max = 1 },
		defineParameter { name = "persistprob", class = "number", default = 0, min = 0, max = 1 },
		defineParameter { name = "its", class = "number", default = 1e6 },
		defineParameter { name = "byPine", class = "boolean", default = false },
		defineParameter { name = "returnInterval", class = "number", default = 1 },
		defineParameter {
			name = "startTime",
			class = "number",
			default = function(sim) return sim:start() + 1 end,
		},
		defineParameter {
			name = "plotInitialTime",
			class = "number",
			default = function(sim) return sim:start() end,
		},
		defineParameter { name = "plotInterval", class = "number", default = 1 },
	},
	inputObjects = {
		expectsInput { name = landscapeName, class = "CellularSpace" },
		expectsInput { name = statsName, class = "table", default = function() return {} end },
	},
	outputObjects = {
		createsOutput { name = landscapeName, class = "CellularSpace" },
		createsOutput { name = statsName, class = "table", desc = "The cells burnt by each burn." },
	},
	doEvent = doEvent,
}
