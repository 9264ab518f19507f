-- What TerraME's FAQ says about agents, societies and networks.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

test("max limits a placement only at its start, and is one by default", function()
	local space, society = t.world(2, 4)
	forEachCell(space, function(cell) equal(#cell:getAgents(), 1) end)
	forEachAgent(society, function(agent) agent:move(space:get(0, 0)) end)
	equal(#space:get(0, 0):getAgents(), 4)
	fails("do not fit", t.world, 2, 5)
	equal(#t.world(2, 12, nil, { max = 3 }):sample():getAgents(), 3)
end)

test("one agent makes a cell full for walkToEmpty, walkIfEmpty and emptyNeighbor", function()
	local space, society = t.world(2, 4, nil, { strategy = "uniform" })
	local walker = society:get(1)
	equal({ walker:walkToEmpty(), walker:walkIfEmpty(), walker:emptyNeighbor() }, { false, false })
	society:get(4):die()
	equal(walker:emptyNeighbor(), space:get(1, 1))
	equal({ walker:walkToEmpty(), walker:getCell() }, { true, space:get(1, 1) })
end)

test("a mediator can collect victims in a Group, kill them and clean it", function()
	local judge = Agent {
		condemned = Group { build = false },
		on_message = function(self, message) self.condemned:add(message.victim) end,
		execute = function(self)
			forEachAgent(self.condemned, function(agent) agent:die() end)
			self.condemned:clean()
		end,
	}
	local turns = 0
	local _, rivals = t.world(
		1,
		3,
		Agent {
			execute = function(self)
				turns = turns + 1
				forEachAgent(self:getCell(), function(other)
					if other.id > self.id then self:message { target = judge, victim = other } end
				end)
			end,
		},
		{ max = 3 }
	)
	Timer { Event { action = rivals }, Event { action = judge } }:run(1)
	equal({ turns, t.ids(rivals), #judge.condemned }, { 3, "1", 0 })
end)

local function three() return table.unpack(Society { instance = Agent {}, quantity = 3 }.agents) end

test("a network made from scratch links its owner to its members, and nobody else", function()
	local owner, first, second = three()
	local friends = SocialNetwork()
	friends:add(first)
	friends:add(second)
	owner:addSocialNetwork(friends)
	equal({ #owner:getSocialNetwork(), first:getSocialNetwork() }, { 2 })
end)

test("connections are added and removed in networks with names", function()
	local owner, first, second = three()
	owner:addSocialNetwork(SocialNetwork(), "friends")
	owner:addSocialNetwork(SocialNetwork(), "rivals")
	owner:getSocialNetwork("friends"):add(first)
	owner:getSocialNetwork("friends"):add(second)
	owner:getSocialNetwork("friends"):remove(first)
	owner:getSocialNetwork("rivals"):add(first)

	local seen = {}
	forEachSocialNetwork(owner, function(name)
		forEachConnection(owner, name, function(other) seen[name] = other end)
	end)
	equal(seen, { friends = second, rivals = first })
end)

test("connections are recomputed by a second call, or each time when not in memory", function()
	local society = Society { instance = Agent { online = true }, quantity = 4 }
	local function isOnline(_, other) return other.online end
	society:createSocialNetwork { filter = isOnline }
	society:createSocialNetwork { filter = isOnline, name = "live", inmemory = false }
	society:get(4).online = false
	equal({ #society:get(1):getSocialNetwork(), #society:get(1):getSocialNetwork("live") }, { 4, 3 })
	society:createSocialNetwork { filter = isOnline }
	equal(#society:get(1):getSocialNetwork(), 3)
end)

test("a subject chooses the function that receives a message", function()
	local society = Society {
		quantity = 2,
		instance = Agent {
			on_join = function(self, message) self:addConnection(message.sender) end,
			on_part = function(self, message) self:removeConnection(message.sender) end,
			on_message = function() return "plain" end,
		},
	}
	local sender, receiver = society:get(1), society:get(2)
	sender:message { subject = "join", receiver = receiver }
	equal(receiver:getSocialNetwork():isConnection(sender), true)
	sender:message { subject = "part", receiver = receiver }
	equal(#receiver:getSocialNetwork(), 0)
	equal(sender:message { subject = "message", receiver = receiver }, "plain")
end)

test("synchronize lets one unit of time pass, or as many as it is given", function()
	local arrived
	local society = Society {
		quantity = 2,
		instance = Agent { on_message = function(_, message) table.insert(arrived, message.content) end },
	}
	for _, delay in ipairs { 1, 2, 2.5, 5 } do
		society:get(1):message { receiver = society:get(2), delay = delay, content = delay }
	end
	local function after(elapsed)
		arrived = {}
		society:synchronize(elapsed)
		return arrived
	end
	equal({ after(), after(1.6), after(), after(4) }, { { 1 }, { 2, 2.5 }, {}, { 5 } })
end)
