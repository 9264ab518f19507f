-- Moves caribou in a correlated random walk, with longer steps in poorer habitat.

local random = Random()

local function landscapeName(sim) return sim:P().stackName end

local function newHerd(landscape, quantity)
	local age = Random { mean = 8, sd = 3 }
	local caribou = Agent {
		sex = Random { "female", "male" },
		heading = Random { min = 0, max = 360 }, -- degrees from north
		init = function(self)
			local cell = landscape:sample()
			self.x, self.y, self.age = cell.x + random:number(), cell.y + random:number(), round(age:sample())
		end,
	}
	return Society { instance = caribou, quantity = quantity }
end

local function cellUnder(landscape, caribou)
	return landscape:get(math.floor(caribou.x), math.floor(caribou.y))
end

local doEvent = {}

function doEvent.init(sim)
	local landscape = sim[landscapeName(sim)]
	sim:checkObject(landscapeName(sim), "habitatQuality")
	sim.caribou = sim.caribou or newHerd(landscape, sim:P().N)
	if not sim.caribou.placements.placement then
		Environment { landscape, sim.caribou }:createPlacement { strategy = "void" }
		forEachAgent(sim.caribou, function(caribou) caribou:enter(cellUnder(landscape, caribou)) end)
	end
	sim.mod.normal = Random { mean = 0, sd = 1 }
	sim:scheduleEvent(sim:P().moveInitialTime, "move")
end

function doEvent.move(sim)
	local P, landscape, normal = sim:P(), sim[landscapeName(sim)], sim.mod.normal
	forEachAgent(sim.caribou, function(caribou)
		local quality = math.max(cellUnder(landscape, caribou).habitatQuality, 0.1)
		caribou.heading = (caribou.heading + 30 * normal:sample()) % 360
		local step = math.exp(0.25 / quality + 0.02 * normal:sample())
		caribou.x = caribou.x + step * math.sin(math.rad(caribou.heading))
		caribou.y = caribou.y + step * math.cos(math.rad(caribou.heading))
		if P.torus then
			caribou.x = landscape.xMin + (caribou.x - landscape.xMin) % landscape.xdim
			caribou.y = landscape.yMin + (caribou.y - landscape.yMin) % landscape.ydim
		end

		local cell = cellUnder(landscape, caribou)
		if cell then
			caribou:move(cell)
		else
			caribou:die()
		end
	end)
	sim:scheduleEvent(P.moveInterval and sim:time() + P.moveInterval, "move")
end

function doEvent.plot(sim)
	sim.mod.map = sim.mod.map
		or Map {
			target = sim.caribou,
			background = Map {
				target = sim[landscapeName(sim)],
				select = "habitatQuality",
				min = 0,
				max = 1,
				color = "YlGn",
			},
			color = "#7a1f1f",
			label = "caribou",
			size = 1.5,
			title = "Caribou, over the quality of their habitat",
		}
	sim:plot { caribou = sim.mod.map }
end

defineModule {
	name = "caribouMovement",
	version = "0.1.0",
	description = "Moves caribou in a correlated random walk.",
	timeunit = "month",

	parameters = {
		defineParameter { name = "stackName", class = "string", default = "landscape" },
		defineParameter { name = "N", class = "integer", default = 100, min = 10, max = 1000 },
		defineParameter { name = "torus", class = "boolean", default = false },
		defineParameter { name = "moveInterval", class = "number", default = 1 },
		defineParameter {
			name = "moveInitialTime",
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
		expectsInput { name = landscapeName, class = "CellularSpace", desc = "With habitatQuality." },
		expectsInput { name = "caribou", class = "Society", optional = true, desc = "With x, y and heading." },
	},
	outputObjects = { createsOutput { name = "caribou", class = "Society" } },
	doEvent = doEvent,
}
