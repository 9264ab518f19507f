local support = require("support")
local test, equal, fails = support.test, support.equal, support.fails

test("mistakes are named", function()
	local space = CellularSpace { xdim = 2, instance = Cell { cover = "tree" } }
	fails("did you mean 'cover'", Map, { target = space, select = "covre" })
	fails("did you mean 'green'", Map, { target = space, color = "grene" })
	fails("needs 1 colors", Map, { target = space, select = "cover", color = { "red", "blue" } })
	fails("no 'depth'", Chart, { target = space, select = "depth" })
	fails("use .png or .svg", function() Map { target = space }:save("map.doc") end)
end)

test("a Chart counts the values of a Map, after the other events of a time", function()
	local space = CellularSpace { xdim = 2, instance = Cell { cover = "tree" } }
	local map =
		Map { target = space, select = "cover", value = { "tree", "ash" }, color = { "green", "gray" } }
	local chart = Chart { target = map }
	Timer {
		Event { action = chart },
		Event { action = function(event) space.cells[event:getTime()].cover = "ash" end },
	}:run(3)
	local data = chart:getData()
	equal({ data[0].tree, data[3].tree, data[3].ash }, { 4, 1, 3 })
end)

test("a Chart keeps every row of a long run", function()
	local cell = Cell { level = 0 }
	local chart = Chart { target = cell }
	for time = 1, 70000 do
		cell.level = time / 3
		cell:notify(time)
	end
	local data = chart:getData()
	equal({ #data, data[1].level, data[70000].level }, { 70000, 1 / 3, 70000 / 3 })
end)

test("a Chart takes a DataFrame, and the Models of an Environment", function()
	equal(Chart { target = DataFrame { a = { 1, 2 }, b = { 5, 7 } }, xAxis = "a" }:getData()[2].b, 7)

	local Tank = Model {
		flow = 1,
		finalTime = 2,
		init = function(self) self.water = 0 end,
		execute = function(self) self.water = self.water + self.flow end,
	}
	local both = Environment { slow = Tank {}, fast = Tank { flow = 5 } }
	local chart = Chart { target = both, select = "water" }
	both:add(Event { action = chart })
	both:run()
	equal({ chart:getData()[2].slow, chart:getData()[2].fast }, { 2, 10 })
end)

test("a Log has the present value of a function and of a size", function()
	local herd = Society { instance = Agent { weight = 2 }, quantity = 1 }
	herd.name = "=1+1"
	local options = function(overwrite)
		return { target = herd, select = { "#", "weight", "name" }, file = "log.csv", overwrite = overwrite }
	end
	local log = Log(options(true))
	log:update()
	herd:add()
	herd:notify()
	Log(options(false)):update()
	equal(support.contents("log.csv"), 'quantity,weight,name\n1,2,"\'=1+1"\n2,4,"\'=1+1"\n2,4,"\'=1+1"\n')
end)

test("tables show rows, values and events", function()
	local cell = Cell { level = 71 }
	local screen, visual = TextScreen { target = cell }, VisualTable { target = cell }
	cell:notify()
	cell.level = 72
	cell:notify()
	for pattern, observer in pairs {
		[">71<.*>72<"] = screen,
		[">level<.*>72<"] = visual,
		[">2.5<"] = Clock { target = Timer { Event { start = 2.5, action = screen } } },
	} do
		observer:save("table.svg")
		assert(support.contents("table.svg"):find(pattern), pattern)
	end
end)
