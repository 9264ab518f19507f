-- Random sequences of calls, some of them wrong, against plain lists that say what must follow.

local t = require("support")
local test, equal = t.test, t.equal

local STEPS = tonumber(os.getenv("STEPS") or 4000)
local random = Random()

local function pick(list) return list[random:integer(1, math.max(#list, 1))] end

local function without(list, item)
	for at, other in ipairs(list) do
		if other == item then return table.remove(list, at) end
	end
end

local function sameItems(actual, expected)
	equal(#actual, #expected)
	for at, item in ipairs(expected) do
		equal(actual[at] == item, true)
	end
end

local WRONG = { 0 / 0, math.huge, -math.huge, "text", true, print, -0.5 }

test("agents, cells and events do what lists say, and a refused call changes nothing", function()
	local space, society = t.world(4, 0, nil, { strategy = "void" })
	local timer, living, homes, occupants, waiting, fired = Timer(), {}, {}, {}, {}, {}
	forEachCell(space, function(cell) occupants[cell] = {} end)
	local function settle(agent, cell)
		if homes[agent] then without(occupants[homes[agent]], agent) end
		homes[agent] = cell
		if cell then table.insert(occupants[cell], agent) end
	end
	local function queue(event)
		without(waiting, event)
		local at = 1
		while waiting[at] and waiting[at].time <= event.time do
			at = at + 1
		end
		table.insert(waiting, at, event)
	end
	local now = 0
	local function record(event) fired[#fired + 1] = event end

	local CALLS = {
		function(_, cell)
			living[#living + 1] = society:add()
			living[#living]:enter(cell)
			settle(living[#living], cell)
		end,
		function(agent)
			living[#living + 1] = agent:reproduce()
			settle(living[#living], homes[agent])
		end,
		function(agent, cell) settle(agent, agent:move(cell) or cell) end,
		function(agent) settle(agent, agent:walk() or agent:getCell()) end,
		function(agent) settle(without(living, agent), agent:die()) end,
		function(agent) settle(without(living, agent), not society:remove(agent) or nil) end,
		function()
			local event = Event { start = now + random:integer(0, 30) / 4, period = false, action = record }
			timer:add(event)
			queue(event)
		end,
		function()
			local event = pick(waiting)
			if event then queue(event:config { time = now + random:integer(0, 30) / 4 } or event) end
		end,
		function()
			now, fired = now + 0.25, {}
			timer:run(now)
			local due = {}
			while waiting[1] and waiting[1].time <= now do
				due[#due + 1] = table.remove(waiting, 1)
			end
			sameItems(fired, due)
		end,
		function(agent, cell)
			local wrong = pick(WRONG)
			local call = pick {
				{ agent.move, agent, wrong },
				{ agent.move, agent, cell, wrong },
				{ agent.walk, agent, wrong },
				{ agent.reproduce, agent, wrong },
				{ society.add, society, wrong },
				{ society.get, society, wrong },
				{ space.get, space, 1, wrong },
				{ space.sampleEmpty, space, wrong },
				{ timer.add, timer, wrong },
			}
			equal(pcall(table.unpack(call)), false)
		end,
	}

	for _ = 1, STEPS do
		local cell = space:sample();
		(living[1] and pick(CALLS) or CALLS[1])(pick(living), cell)
		sameItems(society.agents, living)
		sameItems(cell:getAgents(), occupants[cell])
		sameItems(timer:getEvents(), waiting)
		equal(cell:countAgents(society), #occupants[cell])
	end
end)
