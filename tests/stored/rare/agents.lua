-- Holds the less common states of agents, their places and their networks.

local function ids(agents)
	local texts = {}
	for at, agent in ipairs(agents) do
		texts[at] = tostring(agent.id)
	end
	return table.concat(texts, " ")
end

local function connections(agent, name)
	local texts = {}
	forEachConnection(agent, name, function(other, weight) texts[#texts + 1] = other.id .. "*" .. weight end)
	return table.concat(texts, " ")
end

local plainDie, plainWalk, deaths = Agent_.die, Agent_.walk, 0
function Agent_:die()
	deaths = deaths + 1
	plainDie(self)
end
function Agent_:walk() plainWalk(self) end

Agents = Model {
	finalTime = 3,
	init = function(model)
		local Animal = Agent { legs = 4, on_message = function(self, message) print(self.id, "hears", message.word) end }
		local Bird = Animal { legs = 2 }
		local tweety = Bird { id = "tweety" }
		local herd = Society { quantity = 14, instance = Animal { age = Random { min = 1, max = 9, step = 1 } } }
		local flock = Society { quantity = 3, instance = Bird { init = function(self) self.song = "la" end } }
		local land = CellularSpace { xdim = 3 }
		land:createNeighborhood()
		local world = Environment { land, herd, flock, tweety }
		world:createPlacement { max = 4 }
		world:createPlacement { name = "home", strategy = "uniform" }
		Environment { Trajectory { target = land, select = function(cell) return cell.x == 0 end }, flock }:createPlacement { name = "nest" }

		herd:createSocialNetwork { name = "chance", probability = 0.3, inmemory = false }
		herd:createSocialNetwork { name = "few", quantity = 2, inmemory = false }
		herd:createSocialNetwork { name = "older", filter = function(a, b) return b.age > a.age + 4 end, inmemory = false }
		herd:createSocialNetwork { name = "mates", strategy = "cell", self = true, placement = "home", inmemory = false }
		herd:createSocialNetwork { name = "near", strategy = "neighbor", inmemory = false }
		herd:createSocialNetwork { name = "ring", strategy = "watts", quantity = 2, probability = 0.2 }
		local first = herd:get(1)
		for at = 14, 2, -1 do
			first:addConnection(herd:get(at), at)
		end
		first:removeConnection(herd:get(4))

		local old = Group { target = herd, select = function(agent) return agent.age > 3 end, greater = greaterByAttribute("age", ">=") }
		local dead, outcast, guest = herd:get(5), herd:get(6), flock:get(2)
		first:message { receiver = dead, delay = 1, word = "never" }
		dead:die()
		herd:remove(outcast)
		old:remove(old:get(1))
		guest.id, guest.age = "guest", 1
		herd:add(guest)
		herd:add(Agent { id = "stray", age = 20 })
		first:message { receiver = tweety, delay = 3, word = "late" }
		first:message { receiver = guest, delay = 1, word = "soon" }

		local corner = land:get(2, 2)
		local visitors, fields, listed = corner.placement, first.placement, land:get(1, 1).home
		visitors:add(tweety)
		fields:add(land:get(0, 2))

		local lamp = Automaton {
			State { id = "off", Jump { function(_, _, cell) return cell.x > 0 end, target = "on" } },
			State { id = "on", Flow { function(_, self) self.light = self.light + 1 end } },
			Trajectory { target = land },
			light = 0,
		}
		lamp:setTrajectoryStatus(true)
		local sleepers = Society { quantity = 2, instance = Agent {
			State { id = "asleep", Jump { function(event, self) return event:getTime() > tonumber(self.id) end, target = "awake" } },
			State { id = "awake" },
		} }
		local sky = ContinuousSpace { xdim = 6, ydim = 4 }
		Environment { sky, sleepers }:createPlacement()
		sky:add(tweety, 1, 1)
		sky:add(outcast, 2, 2)
		sky:remove(outcast)

		local function report()
			print(ids(herd.agents), "/", ids(flock.agents), "/", ids(old.agents), herd:age(), flock:song().la)
			print(type(dead), dead.id, dead.age, outcast.parent, outcast.legs, guest.legs, guest.parent == herd)
			Animal.tail = true
			print(tweety.legs, tweety.tail, Bird {}.legs, tweety.parent == world)
			for _, name in ipairs { "1", "chance", "few", "older", "mates", "near", "ring" } do
				print(name, connections(first, name))
			end
			forEachCell(land, function(cell) print(ids(cell:getAgents()), "/", ids(cell:getAgents("home")), "/", ids(cell:getAgents("nest")), cell:countAgents(herd)) end)
			visitors:add(outcast)
			fields:add(corner)
			print(ids(visitors.agents), ids(listed.agents), #first:getCells(), #fields)
			herd:synchronize(2)
			herd:synchronize(2)
			local child = flock:get(1):reproduce()
			print(child.id, child.song, child:getCell("nest").y, herd:add().id)
			print(lamp.light, lamp:getStateName(land:get(0, 0)), lamp:getStateName(corner), lamp:getLatency())
			print(sleepers:get(1):getStateName(), sleepers:get(2):getStateName(), sleepers:get(1):getLatency())
			print(#sky, outcast.x, tweety:nearest(sleepers).id, ids(sky:getWithin({ x = 3, y = 2 }, 9)))
			first:walk()
			guest:die()
			tweety:die()
			print(deaths, #herd, #flock, #sky, ids(corner:getAgents()), first:getCell().x)
		end
		model.timer = Timer { Event { action = lamp }, Event { action = sleepers }, Event { start = 3, priority = -1, action = report } }
	end,
}
