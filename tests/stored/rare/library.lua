-- Holds the API's own functions and tables, changes to them, and generators of TerraME's kind.

local floor, open, unpack, each, numbers = math.floor, io.open, table.unpack, forEachCell, math
local info, profiler, plain, gaps, unset = sessionInfo(), Profiler(), Random(), { 1, nil, 3, nil, 5 }, nil
info.round = 0.01
import("gis")
setmetatable(_G, { __index = function(_, name) return name == "answer" and 42 or nil end })
package.path, package.loaded.mine = package.path .. ";mine/?.lua", { version = 3 }
function Society_:twice() return 2 * #self end

Library = Model {
	finalTime = 3,
	init = function(model)
		local notes, folder = File("notes.txt"), Directory("results")
		notes:writeLine("begun")
		notes:close()
		local sources = { Random { p = 0.5 }, Random { "a", "b" }, Random { a = 0.3, b = 0.7 }, Random { min = 0, max = 1 } }
		local drawing = Event { action = call(sources[4], "sample") }
		sources[1].note, drawing.note = "coin", "draws"

		local function append(event)
			local file = open("rows.txt", event:getTime() == 1 and "w" or "a")
			file:write(event:getTime(), " ")
			file:close()
		end
		local function report()
			print(floor(2.5), unpack { 1, 2 }, numbers.pi, each == forEachCell, profiler == Profiler(), plain == Random())
			print(answer, unset, #gaps, info.round, equals(1, 1.005), type(Project), isLoaded("gis"))
			print(package.path:sub(-10), require("mine").version, Society { instance = Agent {}, quantity = 2 }:twice())
			print(notes:name(), folder:name(), sources[1].note, drawing.note)
			print(sources[1]:sample(), sources[2]:sample(), sources[3]:sample(), sources[4]:sample(), Random { 1, 2, 3 }:sample())
			print(open("rows.txt"):read("a"), open("notes.txt"):read("a"))
		end
		model.timer = Timer { drawing, Event { action = append }, Event { start = 3, priority = 9, action = report } }
	end,
}
