-- With SAVE set, this stores one object of each type. Otherwise it loads them, uses them, and prints.

local function space(side)
	local cells = CellularSpace{xdim = side, instance = Cell{
		wet = Random{p = 0.5},
		depth = Random{min = 1, max = 9, step = 1},
		cover = Random{"tree", "bare"},
		execute = function(self) self.depth = self.past.depth + self:countNeighbors("wet", true) end,
	}}
	cells:createNeighborhood{wrap = true}
	cells:createNeighborhood{name = "far", strategy = "mxn", weight = function(a, b) return a.x + b.y end}
	cells:synchronize()
	return cells
end

local function herd()
	local agents = Society{quantity = 6, instance = Agent{
		legs = 4,
		age = Random{min = 1, max = 20, step = 1},
		execute = function(self) self.age = self.age + 1 self:walk() end,
		on_message = function(self, message) self.age = message.age end,
	}}
	Environment{space(3), agents}:createPlacement()
	agents:createSocialNetwork{quantity = 2}
	agents:get(2):die()
	agents:get(1):message{receiver = agents:get(3), delay = 2, age = 99}
	return agents
end

local function ticking()
	local count = 0
	return Timer{Event{start = 2, period = 0.5, action = function(event)
		count = count + 1
		print("tick", count, event:getTime())
	end}}
end

local function switch(make)
	return make{level = 0,
		State{id = "up", Flow{function(_, self) self.level = self.level + 1 end},
			Jump{function(_, self) return self.level > 1 end, target = "down"}},
		State{id = "down", Flow{function(_, self) self.level = self.level - 10 end}}}
end

local function observed(make, options)
	options.target = Cell{water = 3}
	local observer = make(options)
	observer:update(1)
	options.target.water = 5
	return observer
end

local function contents(name)
	local file = io.open(name)
	local text = file:read("a")
	file:close()
	return text
end

local function shown(word)
	return function(observer)
		observer:update(2)
		observer:save("picture.svg")
		return contents("picture.svg"):find(word, 1, true) ~= nil
	end
end

local function layer()
	local file = io.open("plots.geojson", "w")
	file:write([[{"type": "FeatureCollection", "features": [{"type": "Feature", "properties": {"col": 0, "row": 0, "soil": "clay"},
	"geometry": {"type": "Polygon", "coordinates": [ [ [0, 0], [2, 0], [2, 3], [0, 3], [0, 0] ] ]}}]}]])
	file:close()
	return CellularSpace{file = "plots.geojson"}
end

local Tank = Model{water = 40, finalTime = 3, init = function() end, execute = function(self) self.water = self.water - 5 end}

local TYPES = {
	Agent = {function() return herd():get(1) end, function(it) it:execute() return it.id, it.age, it.legs, it:getCell().x, #it.parent end},
	Automaton = {function()
		local automaton = switch(Automaton)
		automaton:add(Trajectory{target = space(3)})
		automaton:setTrajectoryStatus(true)
		return automaton
	end, function(it) it:execute(Event{action = print}) return it.level end},
	Cell = {function() return space(3):get(1, 2) end, function(it) it:execute() return it.depth, it.past.cover, it:getId() end},
	CellularSpace = {function() return space(4) end, function(it) it:execute() it:synchronize() return it:depth(), it:wet(), it:cover().tree end},
	Chart = {function() return observed(Chart, {}) end, function(it) it:update(2) return it:getData()[1].water, it:getData()[2].water end},
	Choice = {function() return Choice{min = 0, max = 10, step = 2, default = 4} end, function(it) return it.default, it:sample() end},
	Clock = {function() return Clock{target = ticking()} end, shown("0.5")},
	ContinuousSpace = {function()
		local sky, flock = ContinuousSpace{xdim = 10, wrap = true}, Society{instance = Agent{}, quantity = 20}
		Environment{sky, flock}:createPlacement()
		flock:get(4):die()
		return sky
	end, function(it)
		local bird = it:getNearest({x = 5, y = 5}, 1)[1]
		bird:moveBy(3, 4)
		return #it, bird.id, bird.x, bird.y, bird:countWithin(3), bird:nearest(bird.parent).id
	end},
	DataFrame = {function() return DataFrame{first = 2000, step = 10, demand = {7, 8}} end, function(it) it:add{demand = 9} return #it, it[2020].demand end},
	Directory = {function() return Directory("results") end, function(it) return it:name(), it:exists() end},
	Environment = {function() return Environment{clock = ticking(), land = space(3)} end, function(it) it:run(3) return #it.land end},
	Event = {function() return Event{start = 3, period = 2, priority = "low", action = herd()} end, function(it) Timer{it}:run(6) return it:getTime(), it:getPriority() end},
	File = {function() return File("rain.csv") end, function(it) return it:name(), it:extension() end},
	Geometry = {layer, function(it) it:save("again.geojson") return it.cells[1].soil, it.cells[1]:area(), #CellularSpace{file = "again.geojson"} end},
	Group = {function() return Group{target = herd(), greater = greaterByAttribute("age", ">")} end, function(it) it:get(1):die() it:rebuild() return #it, it:get(1).id, it:age() end},
	Log = {function() return observed(Log, {file = "log.csv"}) end, function(it) return it.target.water, it.select[1] end},
	Mandatory = {function() return Mandatory("number") end, function(it) return it.value end},
	Map = {function()
		local map = Map{target = space(3), select = "depth", min = 0, max = 10, slices = 5, color = "Blues", title = "Depth"}
		map:update(1)
		return map
	end, shown("Depth")},
	MapOfAgents = {function()
		local map = Map{target = herd(), select = "legs", value = {4}, label = "beast", color = "red"}
		map:update(1)
		return map
	end, shown("beast")},
	Model = {function() return Tank end, function(it) return it:run().water end},
	ModelInstance = {function() return Tank{water = 100} end, function(it) it:run() return it.water, it:title() end},
	Neighborhood = {function() return space(3):get(1, 1):getNeighborhood("far") end, function(it) local cell = it:sample() return #it, cell.x, it:getWeight(cell) end},
	Random = {function()
		return {Random{p = 0.3}, Random{min = 0, max = 1}, Random{min = 0, max = 9, step = 3}, Random{"a", "b"},
			Random{a = 0.2, b = 0.8}, Random{mean = 5, sd = 2}, Random{lambda = 3}, Random{lambda = 2, k = 3}, Random{alpha = 2},
			Random{distrib = "exponential", lambda = 4}, Random{distrib = "lognormal", mean = 2}}
	end, function(all)
		local samples = {}
		for at, each in ipairs(all) do samples[at] = each:sample() end
		return table.unpack(samples)
	end},
	Raster = {function() return Raster{xdim = 3, value = function(x, y) return x > 0 and x * y + 0.5 or nil end, west = 10, north = 9, resolution = 2, crs = "EPSG:31982"} end,
		function(it) it:save("again.tif") local again = Raster{file = "again.tif"} return (it * 2):sum(), it:get(0, 0), again.west, again.crs end},
	SocialNetwork = {function() return herd():get(3):getSocialNetwork() end, function(it) local friend = it:sample() friend:die() return friend.id, #it end},
	Society = {herd, function(it) it:synchronize(2) it:execute() return #it, it:age(), it:add().id, it:get(1):sample().id end},
	State = {function() return switch(Agent) end, function(it)
		for _ = 1, 4 do it:execute(Event{action = print}) end
		return it.level, it:getStateName()
	end},
	TextScreen = {function() return observed(TextScreen, {}) end, shown("water")},
	Timer = {ticking, function(it) it:run(3) return it:getTime(), #it:getEvents() end},
	Trajectory = {function() return Trajectory{target = space(4), select = function(cell) return cell.wet end, greater = greaterByCoord(">")} end,
		function(it) it:rebuild() return #it, it.cells[1].x, it:depth() end},
	VisualTable = {function() return observed(VisualTable, {}) end, shown("water")},
	table = {function()
		local shared = {1.5, -0.0, 1e300, "tëxt", false}
		local all = setmetatable({shared, shared, [true] = math.sqrt}, {__index = function(_, key) return key .. "?" end})
		all.all = all
		return all
	end, function(it) return it[1] == it[2], it.all == it, it[1][4], it[1][3], it[true](9), it.absent end},
}

forEachOrderedElement(TYPES, function(name, type)
	Random{seed = 1}
	if os.getenv("SAVE") then
		spades(simInit{objects = {it = type[1]()}, times = {finalTime = 0}, paths = {outputPath = "."},
			outputs = {{objectName = "it", file = name .. ".trs"}}})
	else
		print(name, type[2](simInit{inputs = {{file = name .. "_year0.trs", objectName = "it"}}}.it))
	end
end)
