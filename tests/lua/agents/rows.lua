-- A large Society keeps its agents as rows, and no model can tell.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

local MANY, isForced = 30000, os.getenv("TERRARS_HOMES")

-- The bytes of Lua's memory that an action keeps for each of many agents. A table takes over 200.
local function kept(action)
	collectgarbage()
	local before = collectgarbage("count")
	local held = action()
	collectgarbage()
	return held and 1024 * (collectgarbage("count") - before) / MANY
end

local INSTANCES = {
	constants = function() return Agent { a = 1, b = "x" } end,
	Randoms = function() return Agent { a = Random { min = 0, max = 1 }, b = Random { "x", "y" } } end,
	init = function()
		return Agent {
			name = function(self, text) self.b = text end,
			init = function(self)
				self.a = tonumber(self.id)
				self:name("x")
			end,
		}
	end,
}

for source, instance in pairs(isForced and {} or INSTANCES) do
	test(
		"agents with attributes from " .. source .. " are placed, linked, summed and drawn without tables",
		function()
			local function use()
				local society, space =
					Society { instance = instance(), quantity = MANY }, CellularSpace { xdim = 300 }
				Environment { space, society, Agent {} }:createPlacement()
				society:createSocialNetwork { quantity = 2 }
				local group = Group { target = society, random = true }
				society:get("77"):die()
				society:remove(society:get(5))
				group:rebuild()
				equal(
					{ society:a() > 0, group:b().x > 0, #society, #group },
					{ true, true, MANY - 2, MANY - 2 }
				)
				equal(
					{ #group:sample():getSocialNetwork() > 0, society:sample().cell:isEmpty() },
					{ true, false }
				)
				return { group, Map { target = society, select = "b" } }
			end
			use()
			equal(kept(use) < 40, true)
		end
	)
end

-- What a script gives with rows, and with tables from the start.
local function bothWays(script, instance)
	local results = {}
	for way = 1, 2 do
		Random { seed = 3 }
		local society = Society {
			instance = instance and instance() or Agent { a = Random { 1, 2, 3 } },
			quantity = MANY,
		}
		if way == 2 then equal(#society.agents, #society) end
		results[way] = script(society)
	end
	equal(results[1], results[2])
	return results[1]
end

test("shuffles, placements and networks draw alike in rows and in tables", function()
	bothWays(function(society)
		local space, seen = CellularSpace { xdim = 120 }, {}
		society:get(9):die()
		local early, west =
			society:get(20), Trajectory { target = space, select = function(cell) return cell.x < 99 end }
		Environment { space, society }:createPlacement { strategy = "spread", max = 3 }
		Environment { west, society, early }:createPlacement { name = "work", max = 4 }
		society:createSocialNetwork { strategy = "erdos", quantity = MANY }
		society:createSocialNetwork { quantity = 3 }
		society:createSocialNetwork { probability = 1e-4, symmetric = true, name = "kin" }
		local group = Group { target = Group { target = society, random = true } }
		group:get(2):die()
		group:randomize()
		for at = 1, 40 do
			local agent = at == 1 and early or group:get(at)
			seen[at] = {
				t.point(agent.cell) .. " " .. t.point(agent:getCell()),
				t.ids(agent:getCell("work").work),
				agent:sample().id .. " " .. #agent.socialnetworks.kin,
				space:sampleEmpty("work").y,
			}
		end
		return seen
	end)
end)

test("a Society that is placed twice is in one cell for each agent", function()
	local total = bothWays(function(society)
		local space, count = CellularSpace { xdim = 9 }, 0
		Environment { space, society, again = society }:createPlacement { strategy = "uniform" }
		forEachCell(space, function(cell) count = count + cell:countAgents() end)
		return count
	end)
	equal(total, MANY)
end)

test("agents are keys in the order of their birth, whenever they got their tables", function()
	local society, ids = Society { instance = Agent {}, quantity = MANY }, {}
	for agent in pairs { [society:add()] = 1, [society:get(700)] = 1, [society:get(3)] = 1 } do
		table.insert(ids, agent.id)
	end
	equal(ids, { "3", "700", tostring(MANY + 1) })
end)

test("an agent that init hands to someone stays that table", function()
	local known
	local function keep(agent) known[agent] = true end
	local callable = setmetatable({}, { __call = function(_, agent) keep(agent) end })
	for _, init in ipairs {
		function(self) known[self] = true end,
		function(self) keep(self) end,
		function(self) self:join() end,
		function(self) known[self:itself()] = true end,
		function(...) keep(...) end,
		function(self)
			pcall(function() keep(self) end)
		end,
		function(self)
			self.box = { self }
			keep(self.box[1])
		end,
		function(self)
			self.nothing = keep
			self:nothing()
		end,
		function(self)
			self.nothing = callable
			self:nothing()
		end,
		function(self)
			local method, _, same = nil, nil, nil -- luacheck: ignore
			same = self
			method = self.nothing
			keep(same, method)
		end,
	} do
		known = setmetatable({}, { __mode = "k" })
		local instance = Agent {
			init = init,
			join = keep,
			itself = function(self) return self end,
			nothing = function() end,
		}
		local society = Society { instance = instance, quantity = 5000 }
		collectgarbage()
		equal({ known[society:get(2)], known[society:get(5000)] }, { true, true })
	end
end)

test("init can rename its agent, make objects, die, and look at its Society", function()
	for _, init in ipairs {
		function(self) self.id = self.id == "20" and "twenty" or self.id end,
		function(self) self.pet = self.id == "19" and Agent {} or nil end,
		function(self)
			self.secret_, self[1] = self.id == "20" and 1 or nil, self.id == "21" and 2 or nil
		end,
		function(self) return self.id == "7" and self:die() end,
		function(self) self.before = #self.parent > 0 and self.parent:get(#self.parent).id end,
	} do
		bothWays(function(society)
			local twentieth, next = society:get(20), society:get(21)
			return {
				#society,
				society:get(twentieth.id) == twentieth,
				tostring(twentieth),
				twentieth.secret_,
				next[1],
			}
		end, function() return Agent { init = init } end)
	end
	local renamed = Agent { init = function(self) self.id = "a" .. self.id end }
	equal(Society { instance = renamed, quantity = MANY }:get("a9000").id, "a9000")
end)

test("ids are found among rows as they are in a list", function()
	local society = Society { instance = Agent {}, quantity = MANY }
	society:get("8").id = "eight"
	society:get("9"):die()
	equal({ society:get("eight"), society:add({ id = "9" }).id }, { society:get(8), "9" })
	fails("already has", society.add, society, { id = 10 })
	for _, id in ipairs { "8", "010", "1e1", "0", "99999999999999999999" } do
		fails("no agent with the id", society.get, society, id)
	end
	equal({ society:get(MANY + 1), society:get(2 ^ 40) }, {})
end)

test("an agent keeps its attributes with a metatable of the model's, and in a ContinuousSpace", function()
	bothWays(function(society) return setmetatable(society:get(4), nil).a end)
	bothWays(function(society)
		local agent = society:get(4)
		agent.x = 2
		ContinuousSpace { xdim = 5 }:add(agent)
		agent.x = 7
		return { tostring(agent), rawget(agent, "x"), society:a() }
	end)
end)

test("endless births and deaths in a large Society take bounded memory", function()
	local society = Society { instance = Agent {}, quantity = 5000 }
	local last = society:add()
	local function churn()
		for _ = 1, MANY do
			local newborn = society:add()
			last:die()
			last = newborn
		end
		return #society
	end
	churn()
	equal({ kept(churn) < 40, #society }, { true, 5001 })
end)

test("the rows of a large file are agents, with or without ids", function()
	for _, first in ipairs { 1, 50 } do
		local lines = { "id,size" }
		for at = 1, 5000 do
			lines[at + 1] = first + at - 1 .. "," .. at % 2
		end
		local society = Society { instance = Agent {}, file = t.file("many.csv", table.concat(lines, "\n")) }
		equal({ society:size(), society:get("60").size }, { 2500, (61 - first) % 2 })
		equal(society:add().id, tostring(first + 5000))
	end
end)

test("the agents of a Society share one list of their placements", function()
	local society, space = Society { instance = Agent {}, quantity = MANY }, CellularSpace { xdim = 2 }
	equal(#society.agents, MANY)
	local function place()
		Environment { space, society }:createPlacement { strategy = "void" }
		return society
	end
	equal(kept(place) < 40, true)
end)

test("the collector runs for the columns that summaries leave behind", function()
	if isForced then return end
	local society = Society { instance = Agent { a = Random { min = 0, max = 1 } }, quantity = 1e5 }
	-- After a death, each sum copies the rows of the living. Lua cannot see those 800 kB.
	society:get(1):die()
	collectgarbage()
	local garbage = setmetatable({ {} }, { __mode = "v" })
	for _ = 1, 50 do
		society:a()
	end
	equal(garbage, {})
end)

test("a Group of a Group is rebuilt after the Society has lost its rows", function()
	local society = Society { instance = Agent {}, quantity = 5000 }
	local all = Group { target = society }
	local part = Group { target = all }
	society.agents[1]:die()
	part:rebuild()
	equal({ #part, part:get(1).id }, { 4999, "2" })
end)

test("init can call a method that calls itself, and one that it has just given its agent", function()
	local function grow(self, times)
		self.size = self.size + 1
		if times > 1 then self:grow(times - 1) end
	end
	for _, instance in ipairs {
		Agent { size = 0, grow = grow, init = function(self) self:grow(3) end },
		Agent {
			size = 0,
			init = function(self)
				self.grow = grow
				self:grow(3)
			end,
		},
	} do
		equal(Society({ instance = instance, quantity = 5000 }):size(), 15000)
	end
end)
