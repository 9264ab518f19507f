local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

local function heater()
	return Agent {
		heat = 0,
		State {
			id = "on",
			Jump { function(_, self) return self.heat >= 2 end, target = "off" },
			Flow { function(_, self) self.heat = self.heat + 1 end },
		},
		State { id = "off", Flow { function(_, self) self.heat = self.heat - 10 end } },
	}
end

test("an agent jumps first, and then runs the flows of its new state", function()
	local agent = heater()
	local timer = Timer { Event { action = agent } }
	timer:run(2)
	equal({ agent:getStateName(), agent.heat }, { "on", 2 })
	timer:run(3)
	equal({ agent:getStateName(), agent.heat, agent:getLatency() }, { "off", -8, 3 })
end)

test("each agent of a Society has its own state", function()
	local society = Society { instance = heater(), quantity = 2 }
	society.agents[1].heat = 5
	Timer { Event { action = society } }:run(1)
	equal({ society.agents[1]:getStateName(), society.agents[2]:getStateName() }, { "off", "on" })
end)

test("an automaton has a state for each cell", function()
	local space = CellularSpace { xdim = 2 }
	local automaton = Automaton {
		Trajectory { target = space },
		State { id = "dry", Jump { function(_, _, cell) return cell.x == 1 end, target = "wet" } },
		State { id = "wet" },
	}
	automaton:setTrajectoryStatus(true)
	Environment { space, automaton, Timer { Event { action = automaton } } }:run(1)
	equal(
		{ automaton:getStateName(space:get(0, 0)), automaton:getStateName(space:get(1, 0)) },
		{ "dry", "wet" }
	)
end)

test("a jump to nowhere, or for ever, is an error", function()
	local function jumpTo(target)
		Timer {
			Event {
				action = Agent { State { id = "here", Jump { function() return true end, target = target } } },
			},
		}:run(1)
	end
	fails("did you mean 'here'", jumpTo, "heer")
	fails("without settling", jumpTo, "here")
end)
