-- Agent, Society and Group.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

test("a long Group sorts by an attribute as it does by a function, and removes its members", function()
	local society =
		Society { instance = Agent { age = Random { min = -3, max = 3, step = 1 } }, quantity = 200 }
	for operator, greater in pairs {
		[">="] = function(a, b) return a.age > b.age end,
		["<"] = function(a, b) return a.age < b.age end,
	} do
		local group = Group { target = society, greater = greaterByAttribute("age", operator) }
		equal(t.ids(group), t.ids(Group { target = society, greater = greater }))
		local first = group:get(1)
		group:remove(first)
		fails("not in this Group", group.remove, group, first)
		group:add(first)
		equal({ group:remove(first), #group }, { true, 199 })
	end
end)

test("a long network is sampled alike with and without a look at it", function()
	local society = Society { instance = Agent {}, quantity = 100 }
	local function drain(looks)
		Random { seed = 5 }
		local network, ids = SocialNetwork(), {}
		forEachAgent(society, function(agent) network:add(agent) end)
		while #network > 0 do
			local agent = network:sample()
			network:remove(agent)
			ids[#ids + 1] = looks and network.connections and agent.id or agent.id
		end
		return ids
	end
	equal(drain(false), drain(true))
end)

test("each agent present at the start acts once if still alive, and newborns wait", function()
	local acted = {}
	local society = Society {
		quantity = 5,
		instance = Agent {
			execute = function(self)
				table.insert(acted, self.id)
				if self.id ~= "3" then return end
				self.parent:get("1"):die()
				self.parent:get("4"):die()
				self:reproduce()
				equal(self.parent.agents[1].id, "2")
			end,
		},
	}
	society:execute()
	equal({ table.concat(acted, " "), t.ids(society) }, { "1 2 3 5", "2 3 5 6" })
end)

test("a dead agent is gone from Groups, networks, its cell and get, and its mail is dropped", function()
	local received = 0
	local _, society = t.world(2, 3, Agent { on_message = function() received = received + 1 end })
	society:createSocialNetwork { quantity = 2 }
	local group, doomed, other = Group { target = society }, society:get("2"), society:get("1")
	local cell = doomed:getCell()
	other:message { receiver = doomed, delay = 1 }
	doomed:message { receiver = other, delay = 1 }
	doomed.age = 9
	doomed:die()
	society:synchronize()

	equal(
		{ #society, #group, t.ids(group), #other:getSocialNetwork(), cell:isEmpty() },
		{ 2, 2, "1 3", 1, true }
	)
	equal(
		{ received, type(doomed), doomed.age, other:getSocialNetwork():isConnection(doomed) },
		{ 1, "<Dead Agent>", 9, false }
	)
	fails("no agent with the id '2'", society.get, society, "2")
	fails("dead agent", function() doomed:walk() end)
	fails("dead Agent", other.message, other, { receiver = doomed })
end)

test("remove and clear vacate cells, and the agent lives on", function()
	local space, society = t.world(2, 4)
	local leaver = society:get(2)
	local cell = leaver:getCell()
	society:remove(leaver)
	equal({ cell:isEmpty(), type(leaver), t.ids(society) }, { true, "Agent", "1 3 4" })
	fails("not in", society.remove, society, leaver)
	society:add(leaver)
	society:remove(function(agent) return agent.id == "3" end)
	equal(t.ids(society), "1 4 2")
	society:clear()
	forEachCell(space, function(each) equal(each:isEmpty(), true) end)
	equal({ #society, society:add().id }, { 0, "1" })
end)

test("an agent in two societies leaves both when it dies", function()
	local first, second =
		Society { instance = Agent {}, quantity = 2 }, Society { instance = Agent {}, quantity = 0 }
	second:add(first:get(1)):die()
	equal({ #first, #second }, { 1, 0 })
end)

test("values that a model gives are kept over random and inherited ones", function()
	local Animal = Agent { tame = true, legs = 4, age = Random { 1, 2 }, speak = function() return "..." end }
	local Wolf = Animal { tame = false, speak = function() return "howl" end }
	local pack = Society { instance = Wolf { name = "grey" }, quantity = 2 }
	local elder = pack:add { age = 50 }
	equal(
		{ elder.age, elder.tame, elder.legs, elder:speak(), pack:tame(), Wolf.tame },
		{ 50, false, 4, "howl", 0, false }
	)
	equal(elder:reproduce { age = 0 }.age, 0)
	Animal.legs = 3
	equal(Wolf.legs, 3)
	fails("inherit", elder, {})
end)

test("two random attributes of one instance are independent", function()
	local society = Society {
		quantity = 2000,
		instance = Agent { a = Random { min = -1, max = 1 }, b = Random { min = -1, max = 1 } },
	}
	local covariance = 0
	for at = 1, #society - 1 do
		covariance = covariance + society:get(at).b * society:get(at + 1).a / #society
	end
	t.near(covariance, 0, 0.03) -- 1/3 if they were equal
end)

test("summaries cover the instance and what init adds, on Groups too", function()
	local society = Society {
		quantity = 0,
		instance = Agent {
			sick = Random { p = 1 },
			job = "farmer",
			init = function(self) self.wealth = tonumber(self.id) end,
		},
	}
	for _ = 1, 4 do
		society:add()
	end
	local rich = Group { target = society, select = function(agent) return agent.wealth > 2 end }
	equal({ society:sick(), society:job(), society:wealth(), rich:wealth() }, { 4, { farmer = 4 }, 10, 7 })
	rich:die()
	equal(t.ids(society), "1 2")
	fails("gets no summary", Society, { quantity = 1, instance = Agent { split = 1 } })
end)

test("a Group sorts stably, filters, clones and rebuilds", function()
	local society =
		Society { quantity = 8, instance = Agent { init = function(self) self.rank = self.id % 3 end } }
	local group = Group {
		target = society,
		select = function(agent) return agent.rank > 0 end,
		greater = greaterByAttribute("rank", ">="),
	}
	local twin = group:clone()
	society:get(5).rank, society:get(3).rank = 0, 1
	group:filter()
	equal({ t.ids(twin), t.ids(group) }, { "2 5 8 1 4 7", "2 8 1 4 7" })
	group:rebuild()
	equal({ t.ids(group), t.ids(group:split("rank")[2]) }, { "2 8 1 3 4 7", "2 8" })
	fails("not both", Group, { target = society, random = true, greater = print })
end)

test("the list of agents is a real one that a model may sort", function()
	local society = Society { instance = Agent {}, quantity = 3 }
	table.sort(society.agents, function(a, b) return a.id > b.id end)
	equal({ t.ids(society), rawget(society.agents, 1).id }, { "3 2 1", "3" })
end)

test("due messages arrive in the order of their sending, and decimal delays add up", function()
	local arrived = {}
	local society = Society {
		quantity = 1,
		instance = Agent { on_message = function(_, m) table.insert(arrived, m.text) end },
	}
	local agent = society:get(1)
	for at, delay in ipairs { 0.8, 0.75, 0.8, 0.9 } do
		agent:message { receiver = agent, delay = delay, text = at }
	end
	for _ = 1, 8 do
		society:synchronize(0.1)
	end
	equal({ arrived, #society.messages, society.messages[1].delay }, { { 1, 2, 3 }, 1, 0.1 })
	fails("no function 'on_mesage'", agent.message, agent, { receiver = agent, subject = "mesage" })
	fails("Society", Agent {}.message, Agent {}, { receiver = agent, delay = 1 })
end)

test("random births, deaths and removals agree with a plain list", function()
	local random = Random()
	for _, size in ipairs { 5, 300, 3000 } do
		local society = Society { instance = Agent {}, quantity = size }
		local group = Group { target = society }
		local members, grouped =
			table.move(society.agents, 1, size, 1, {}), table.move(society.agents, 1, size, 1, {})
		local function kill(at)
			local victim = table.remove(members, at)
			for position, agent in ipairs(grouped) do
				if agent == victim then table.remove(grouped, position) end
			end
			victim:die()
		end

		for step = 1, 2500 do
			local roll = random:number()
			if roll < 0.4 or #members < 3 then
				table.insert(members, society:add())
				table.insert(grouped, members[#members])
				group:add(members[#members])
			elseif roll < 0.85 then
				kill(random:integer(1, #members))
			elseif roll < 0.99 then
				society:remove(table.remove(members, random:integer(1, #members)))
			else
				equal({ society.agents, t.visits(forEachAgent, group) }, { members, grouped })
			end
			for _ = 1, step == 1200 and #members // 2 or 0 do
				kill(#members)
			end

			local a, b = random:integer(1, #members), random:integer(1, #grouped)
			equal(
				{ #society, #group, society:get(a), group:get(b) },
				{ #members, #grouped, members[a], grouped[b] }
			)
		end
	end
end)

test("an id that is given to add is kept, and stays the agent's own", function()
	local people = Society { instance = Agent {}, quantity = 0 }
	people:add { id = "2", name = "second" }
	people:add { id = 1, name = "first" }
	people:get("1"):reproduce { id = "ana" }
	people:add { id = 355030805000001 }
	people:add { id = "9" }
	people:add()
	equal({ people:get("1").name, t.ids(people) }, { "first", "2 1 ana 355030805000001 9 10" })
	fails("already has an agent with the id 'ana'", people.add, people, { id = "ana" })
	people:get("ana"):die()
	equal(people:add({ id = "ana" }).id, "ana")
end)

test("an agent is shown with what it inherits", function()
	local Animal = Agent { legs = 4, tame = true, run = function() end }
	local herd = Society { instance = Animal { age = 37, tame = false }, quantity = 2 }
	herd:get(1).age = 38
	equal(tostring(herd:get(1)), 'Agent{age = 38, id = "1", legs = 4, tame = false}')
	equal((vardump(herd:get(2)):gsub("%s+", " ")), 'Agent{ age = 37, id = "2", legs = 4, tame = false }')
	equal(tostring(Animal { legs = 2 } { name = "emu" }), 'Agent{legs = 2, name = "emu", tame = true}')
	local chart = Chart { target = herd:get(2) }
	chart:update(1)
	equal(chart:getData().age, { 37 })
end)

test("a member that is removed from a Group and added again is there once, and last", function()
	local society = Society { instance = Agent {}, quantity = 3 }
	local group, first = Group { target = society }, society:get(1)
	group:remove(first)
	group:add(first)
	equal({ t.ids(group), #group, group:get("1"), t.ids(society) }, { "2 3 1", 3, first, "1 2 3" })
end)

test("the function that remove asks may kill the agent itself", function()
	local society = Society { instance = Agent {}, quantity = 3 }
	society:remove(function(agent)
		if agent.id == "2" then agent:die() end
		return agent.id ~= "1"
	end)
	equal({ #society, t.ids(society) }, { 1, "1" })
end)
