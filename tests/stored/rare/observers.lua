-- Holds each kind of observer and of action, in a script that waits inside a loop.

local function words(picture)
	picture:save("picture.svg")
	local texts = {}
	for line in io.lines("picture.svg") do
		for text in line:gmatch(">([^<>]+)</text>") do
			if text:find("^%u") then texts[#texts + 1] = text end
		end
	end
	return table.concat(texts, "|")
end

local Tank = Model {
	water = Choice { 10, 20 },
	finalTime = 3,
	init = function() end,
	execute = function(self) self.water = self.water - 1 end,
}

local Watched = Model {
	finalTime = 3,
	init = function(model)
		local land = CellularSpace { xdim = 3, instance = Cell {
			cover = Random { "Tree", "Bare" },
			depth = Random { min = 0, max = 9 },
			level = 1,
			execute = function(self) self.depth = (self.depth + 2) % 9 end,
		} }
		land:createNeighborhood()
		local herd = Society { quantity = 3, instance = Agent { mood = "Calm", execute = function(self) self:walk() end } }
		Environment { land, herd }:createPlacement()
		local cover = Map { target = land, select = "cover", value = { "Tree", "Bare" }, color = { "green", "gray" } }
		local heat = Raster { xdim = 3, value = function(x, y) return x + y end }
		local tanks = Environment { small = Tank {}, large = Tank { water = 20 } }
		local pictures = {
			Map { target = herd, select = "mood", background = cover, symbol = "square", title = "Herd" },
			Map { target = land, grouping = "placement", title = "Places" },
			Map { target = land, select = "depth", grouping = "quantil", slices = 3, title = "Depth" },
			Map { target = land, select = "level", slices = 3, title = "Level" },
			Map { target = function() return heat end, title = "Heat" },
			Map { target = land, title = "Plain" },
			TextScreen { target = herd, select = "#" },
			VisualTable { target = land, select = "depth" },
		}
		local charts = {
			Chart { target = cover },
			Chart { target = land, select = "cover", value = { "Tree", "Bare" }, pen = "dash" },
			Chart { target = land, select = "depth", xAxis = "level" },
			Chart { target = tanks, select = "water" },
		}
		local frame = DataFrame { first = 2000, step = 5, rain = { 3, 4 } }
		local row, column, past = frame[2005], frame.rain, Chart { target = frame }
		local clock = Timer { Event { period = 0.3, action = land }, Event { action = herd }, Event { action = cover } }
		for _, observers in ipairs { pictures, charts } do
			for _, observer in ipairs(observers) do
				clock:add(Event { action = observer })
			end
		end
		clock:add(Event { action = Log { target = land, select = "level", file = "levels.csv" } })
		clock:add(Event { action = Trajectory { target = land, random = true } })
		model.world = Environment { clock, tanks }

		function model.report()
			for _, picture in ipairs(pictures) do
				print(type(picture), words(picture))
			end
			land:notify(9)
			for _, chart in ipairs(charts) do
				print(chart:getData())
			end
			row.rain = 40
			print(column[2005], #past:getData(), tanks.large.water, clock:getEvents()[1]:getTime(), #File("levels.csv"):read())
		end
	end,
}

local plans, done = { first = 1, second = 3, third = 1 }, {}
for name, finalTime in pairs(plans) do
	local run = Watched { finalTime = finalTime }
	plans.third = 2
	if name == "third" then
		print(name, finalTime, table.concat(done, " "))
	else
		run:run()
		done[#done + 1] = name
		if name == "second" then run.report() end
	end
end
