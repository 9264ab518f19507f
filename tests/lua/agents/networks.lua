-- SocialNetwork and createSocialNetwork.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

local function connected(size, options)
	local society = Society { instance = Agent {}, quantity = size }
	society:createSocialNetwork(options)
	local links, isSymmetric = 0, true
	forEachAgent(society, function(agent)
		forEachConnection(agent, function(other)
			links = links + 1
			isSymmetric = isSymmetric and other:getSocialNetwork():isConnection(agent)
		end)
	end)
	return links, isSymmetric
end

test("each strategy makes the links that it promises", function()
	equal({ connected(30, { strategy = "void" }) }, { 0, true })
	equal({ connected(30, { quantity = 3 }) }, { 90, false })
	equal(connected(30, { quantity = 3, inmemory = false }), 90)
	equal(select(2, connected(30, { quantity = 3, symmetric = true })), true)
	equal({ connected(30, { strategy = "erdos", quantity = 50 }) }, { 100, true })
	equal({ connected(30, { strategy = "barabasi", start = 5, quantity = 2 }) }, { 100, true })
	equal({ connected(30, { strategy = "watts", quantity = 2, probability = 0.2 }) }, { 120, true })
	t.near(connected(101, { probability = 0.1 }), 1010, 120)
	equal({ connected(5, { filter = function(a, b) return a.id < b.id end }) }, { 10, false })
end)

test("networks by cell and by neighbour follow the placement", function()
	local _, society = t.world(2, 6, nil, { strategy = "uniform" })
	society:createSocialNetwork { strategy = "cell", name = "flat" }
	society:createSocialNetwork { strategy = "cell", name = "all", self = true }
	society:createSocialNetwork { strategy = "neighbor", inmemory = false }
	local agent = society:get(1)
	equal(
		{ agent:sample("flat"), #agent:getSocialNetwork("all"), #agent:getSocialNetwork() },
		{ society:get(5), 2, 4 }
	)
end)

test("more links than can exist are refused at once", function()
	fails("at most 9", connected, 10, { quantity = 10 })
	fails("at most 45", connected, 10, { strategy = "erdos", quantity = 46 })
	fails("at most 4", connected, 10, { strategy = "watts", quantity = 5, probability = 0 })
	equal(connected(10, { quantity = 9 }), 90)
	fails("several strategies", connected, 10, { quantity = 1, probability = 0.5 })
end)

test("connections come in the string order of their ids, with their weights", function()
	local society = Society { instance = Agent {}, quantity = 20 }
	local owner = society:get(1)
	for _, at in ipairs { 9, 20, 2, 10 } do
		owner:addConnection(society:get(at), at / 10)
	end
	local visits = t.visits(
		forEachConnection,
		owner,
		function(other, weight) return other.id .. ":" .. weight end
	)
	equal(visits, { "10:1", "2:0.2", "20:2", "9:0.9" })
	local network = owner:getSocialNetwork()
	equal({ network.count, network.connections["2"], network.weights["9"] }, { 4, society:get(2), 0.9 })
end)

test("agents of two societies with one id are distinct", function()
	local a, b =
		Society { instance = Agent {}, quantity = 1 }:get(1),
		Society { instance = Agent {}, quantity = 1 }:get(1)
	local network = SocialNetwork()
	network:add(a, 1)
	equal(network:isConnection(b), false)
	network:add(b, 2)
	network:remove(a)
	equal({ #network, network:getWeight(b), network:sample() }, { 1, 2, b })
	fails("needs an id", network.add, network, Agent {})
end)
