-- The dead are let go, however they were linked and whether or not their lists are read.

local t = require("support")
local test = t.test

-- Replaces the oldest of 50 agents many times, and counts the dead that stay in memory.
local function keptDead(welcome)
	local people, living, dead =
		Society { instance = Agent {}, quantity = 0 }, {}, setmetatable({}, { __mode = "k" })
	local world = { people = people, club = Group { target = people }, elder = people:add() }
	for turn = 1, 40000 do
		local seat = turn % 50 + 1
		local oldest, newborn = living[seat], people:add()
		welcome(newborn, oldest or world.elder, world)
		if oldest then
			oldest:die()
			dead[oldest] = true
		end
		living[seat] = newborn
	end
	collectgarbage()
	local count = getn(dead)
	t.equal(#world.people, 51)
	return count
end

for name, welcome in pairs {
	["a Society that is never read"] = function() end,
	["a link to the one before"] = function(newborn, oldest) newborn:addConnection(oldest) end,
	["a network that only grows"] = function(newborn, _, world) world.elder:addConnection(newborn) end,
	["a Group that only grows"] = function(newborn, _, world) world.club:add(newborn) end,
	["a Group that is searched"] = function(newborn, oldest, world)
		world.club:add(newborn)
		if oldest.id == "2" then world.club:remove(oldest) end
		world.club:sample()
	end,
} do
	test(name .. " keeps few of the dead", function() t.equal(keptDead(welcome) < 8300, true) end)
end
