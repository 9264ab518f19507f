-- Random calls on a Society agree with a reference of plain tables, wherever the attributes live.
--
-- A small Society has tables from the start, unless TERRARS_HOMES says otherwise. A large one has
-- rows until a loop or `agents` ends them.

local t = require("support")
local test, equal = t.test, t.equal

local random, SIDE = Random(), 7

local function without(list, item)
	for at = #list, 1, -1 do
		if list[at] == item then return table.remove(list, at) end
	end
end

local function pick(list) return list[random:integer(1, #list)] end

local function idsOf(list)
	local ids = {}
	for at, item in ipairs(list) do
		ids[at] = item.id
	end
	return table.concat(ids, " ")
end

-- A world has the real objects, and for each agent a record with `id`, `own`, `cell`, `links` and `home`.
local function start(size, hasInit)
	local instance = Agent { age = 1, coin = Random { 7 } }
	if hasInit then instance.init = function(self) self.rank = self.id % 5 end end
	local real = Society { instance = instance, quantity = size }
	local space, other = CellularSpace { xdim = SIDE }, Society { instance = Agent {}, quantity = 0 }
	Environment { space, real, other }:createPlacement { strategy = "uniform" }
	real:createSocialNetwork { strategy = "watts", quantity = 1, probability = 0 }

	local world =
		{ real = real, other = other, space = space, group = Group { target = real }, hasInit = hasInit }
	world.members, world.grouped, world.cells, world.outside, world.age, world.born = {}, {}, {}, {}, 1, size
	for cell = 1, SIDE * SIDE do
		world.cells[cell] = {}
	end
	for at = 1, size do
		local own = { coin = 7, rank = hasInit and at % 5 or nil }
		local record = { id = tostring(at), own = own, cell = (at - 1) % (SIDE * SIDE) + 1, home = real }
		world.members[at], world.grouped[at] = record, record
		table.insert(world.cells[record.cell], record)
	end
	for at, record in ipairs(world.members) do
		record.links = { world.members[at % size + 1], world.members[(at - 2) % size + 1] }
	end
	return world
end

local function cellAt(world, cell) return world.space:get((cell - 1) // SIDE, (cell - 1) % SIDE) end

-- A member, which must be the same table each time.
local function anyMember(world)
	local at = random:integer(1, #world.members)
	local record = world.members[at]
	local agent = world.real:get(random:number() < 0.5 and at or record.id)
	equal({ agent.id, agent }, { record.id, record.agent or agent })
	record.agent = agent
	return agent, record
end

local function seat(world, record, cell)
	if record.cell then without(world.cells[record.cell], record) end
	record.cell = cell
	if cell then table.insert(world.cells[cell], record) end
end

local function welcome(world, agent, own)
	world.born = world.born + 1
	own.coin, own.rank = own.coin or 7, world.hasInit and world.born % 5 or nil
	local record = { id = tostring(world.born), agent = agent, own = own, links = {}, home = world.real }
	table.insert(world.members, record)
	return record
end

local function bury(world, record)
	record.agent:die()
	record.isDead = true
	seat(world, record, nil)
	without(world.members, record)
	without(world.grouped, record)
end

local function checkAttributes(world, record)
	local agent, listed, seen = record.agent, {}, {}
	for name, value in next, agent do
		listed[name] = value
	end
	listed.cell, listed.socialnetworks, listed.parent, listed.id =
		nil, nil, nil, listed.id ~= record.id or nil
	equal({ listed, rawget(agent, "age"), rawget(agent, "id") }, { record.own, record.own.age, record.id })
	if record.isDead then return equal(agent.coin, record.own.coin) end
	forEachAttribute(agent, function(name, value) seen[name] = value end)
	equal(seen, record.own)
	equal(
		{ agent.age, agent:getCell() },
		{ record.own.age or world.age, record.cell and cellAt(world, record.cell) }
	)
end

-- Calls that need no list of all the agents.
local LOCAL = {
	add = function(world) welcome(world, world.real:add { coin = 2, tag = "new" }, { coin = 2, tag = "new" }) end,
	reproduce = function(world)
		local agent, record = anyMember(world)
		if record.home == world.real then seat(world, welcome(world, agent:reproduce(), {}), record.cell) end
	end,
	die = function(world)
		local _, record = anyMember(world)
		bury(world, record)
		table.insert(world.outside, record)
	end,
	remove = function(world)
		local agent, record = anyMember(world)
		if record.home ~= world.real then return end
		world.real:remove(agent)
		seat(world, without(world.members, record), nil)
		record.home = nil
		table.insert(world.outside, record)
	end,
	move = function(world)
		local agent, record = anyMember(world)
		local cell = random:integer(1, SIDE * SIDE)
		agent[record.cell and "move" or "enter"](agent, cellAt(world, cell))
		seat(world, record, cell)
	end,
	write = function(world)
		local agent, record = anyMember(world)
		local name, value = pick { "age", "coin", "tag", "late" }, random:integer(1, 400)
		if name ~= "coin" and value < 100 then value = nil end
		if random:number() < 0.5 then
			agent[name] = value
		else
			rawset(agent, name, value)
		end
		record.own[name] = value
	end,
	inherit = function(world)
		world.age = random:integer(1, 9)
		world.real.instance.age = world.age
	end,
	read = function(world) checkAttributes(world, (select(2, anyMember(world)))) end,
	outsider = function(world)
		local record = world.outside[1] and pick(world.outside)
		if not record then return end
		record.agent.coin, record.own.coin = #world.members, #world.members
		checkAttributes(world, record)
		if not record.isDead and random:number() < 0.3 then bury(world, record) end
	end,
	sample = function(world)
		for collection, list in pairs { [world.real] = world.members, [world.group] = world.grouped } do
			local seed = random:integer(1, 1e9)
			Random { seed = seed }
			local expected = list[1] and pick(list).id
			Random { seed = seed }
			equal(list[1] and collection:sample().id, expected)
		end
	end,
	summarize = function(world)
		for collection, list in pairs { [world.real] = world.members, [world.group] = world.grouped } do
			local ages, coins = 0, 0
			for _, record in ipairs(list) do
				ages, coins = ages + (record.own.age or world.age), coins + record.own.coin
			end
			equal({ collection:age(), collection:coin() }, { ages, coins })
		end
	end,
	occupants = function(world)
		local at, own = random:integer(1, SIDE * SIDE), 0
		local cell, records = cellAt(world, at), world.cells[at]
		for _, record in ipairs(records) do
			own = own + (record.home == world.real and 1 or 0)
		end
		equal(
			{ cell:countAgents(), cell:countAgents(world.real), cell:isEmpty() },
			{ #records, own, #records == 0 }
		)
		equal(records[1] and cell:getAgent().id, records[1] and records[1].id)
		if #records < 20 or random:number() < 0.1 then equal(t.ids(cell), idsOf(records)) end
	end,
	links = function(world)
		local agent, record = anyMember(world)
		local friend, its = anyMember(world)
		if not belong(its, record.links) then
			agent:addConnection(friend)
			table.insert(record.links, its)
		end
		local living = {}
		for _, link in ipairs(record.links) do
			if not link.isDead then table.insert(living, link) end
		end
		table.sort(living, function(a, b) return a.id < b.id end)
		equal(idsOf(t.visits(forEachConnection, agent)), idsOf(living))
	end,
	rebuild = function(world)
		world.group:rebuild()
		world.grouped = table.move(world.members, 1, #world.members, 1, {})
	end,
}

-- Calls that do.
local GLOBAL = {
	loop = function(world)
		equal({ t.ids(world.real), t.ids(world.group) }, { idsOf(world.members), idsOf(world.grouped) })
	end,
	swap = function(world)
		local a, b = random:integer(1, #world.members), random:integer(1, #world.members)
		for _, list in ipairs { world.real.agents, world.members } do
			list[a], list[b] = list[b], list[a]
		end
	end,
	regroup = function(world)
		local agent, record = anyMember(world)
		if without(world.grouped, record) then world.group:remove(agent) end
		world.group:add(agent)
		table.insert(world.grouped, record)
	end,
	readmit = function(world)
		local record = world.outside[#world.outside]
		if not record or record.isDead then return end
		world.real:add(table.remove(world.outside).agent)
		record.home, world.born = world.real, world.born + 1
		table.insert(world.members, record)
	end,
	-- Its first Society goes on listing it.
	emigrate = function(world)
		local agent, record = anyMember(world)
		if record.home == world.real then record.home = world.other:add(agent).parent end
	end,
}

local function run(size, hasInit, steps, share)
	local world, calls = start(size, hasInit), { [LOCAL] = {}, [GLOBAL] = {} }
	for set, list in pairs(calls) do
		for _, call in pairs(set) do
			table.insert(list, call)
		end
	end
	for _ = 1, steps do
		if #world.members < 3 then LOCAL.add(world) end
		pick(calls[random:number() < share and GLOBAL or LOCAL])(world)
		equal({ #world.real, #world.group }, { #world.members, #world.grouped })
	end
	GLOBAL.loop(world)
	for at, agent in ipairs(world.real.agents) do
		world.members[at].agent = world.members[at].agent or agent
		if at % (size // 50 + 1) == 0 then checkAttributes(world, world.members[at]) end
	end
end

test("small Societies agree with the reference", function()
	for round = 1, 40 do
		run(random:integer(3, 90), round % 2 == 0, 200, round % 4 * 0.03)
	end
end)

test("large Societies agree with the reference", function()
	for round = 1, 6 do
		run(round < 3 and 5000 or 12000, round % 2 == 0, 250, round > 4 and 0.01 or 0)
	end
end)
