-- The strategies of `createSocialNetwork`.

local check = require("base.check")
local errors = require("base.errors")
local forms = require("base.forms")
local members = require("agents.members")
local memory = require("base.memory")
local native = require("base.native")
local network = require("agents.social_network")
local rows = require("agents.rows")
local stream = require("random.stream")

local networks = {}

local BYTES_PER_LINK = 24

---@class NetworkOptions
---@field strategy? "probability"|"quantity"|"function"|"cell"|"neighbor"|"erdos"|"barabasi"|"watts"|"void" Default: inferred from `probability`, `quantity`, `filter` or `neighborhood`.
---@field name? string Default: `"1"`.
---@field probability? number Of each link, or, for `"watts"`, of rewiring it.
---@field quantity? integer Links for each agent, or, for `"erdos"`, in all.
---@field start? integer How many agents `"barabasi"` starts with.
---@field filter? fun(agent: Agent, other: Agent): boolean
---@field symmetric? boolean Whether every link is returned, for `"probability"` and `"quantity"`.
---@field self? boolean Whether `"cell"` links an agent to itself.
---@field neighborhood? string For `"neighbor"`. Default: `"1"`.
---@field placement? string For `"cell"` and `"neighbor"`. Default: `"placement"`.
---@field inmemory? boolean False makes an agent's network anew whenever it is needed.

---The arguments of a strategy that chooses for one agent at a time.
---@class NetworkRule: NetworkOptions
---@field society Agents

---A strategy has `whole`, `draw` or `choose`.
---@class NetworkStrategy
---@field keys table<string, true> Its arguments.
---@field check? fun(options: table, society: Agents)
---@field whole? fun(options: table, size: integer): Handle Makes all the links at once.
---@field draw? fun(rule: NetworkRule, size: integer, position: integer): Handle The positions of one agent's connections.
---@field choose? fun(rule: NetworkRule, agent: Agent): Agent[] One agent's connections.

---@param options table
---@param most number
---@param why string
---@return integer
local function quantityOf(options, most, why)
	local quantity = check.integer("quantity", check.required(options, "quantity", "number"), 1)
	if quantity > most then
		check.refuse("quantity", "at most " .. math.floor(most) .. ", " .. why, quantity)
	end
	return quantity
end

---Fails unless there is room for a network.
---@param links number
local function reserve(links)
	if links > 2 ^ 27 then errors.fail("a network cannot have more than 134 million links in all") end
	memory.need(BYTES_PER_LINK * links)
end

---@param names string
---@return table<string, true>
local function keys(names) return check.set("strategy name " .. names) end
networks.keys = keys

---`lua/placement` adds "cell" and "neighbor".
---@type table<string, NetworkStrategy>
local STRATEGIES = {}
networks.STRATEGIES = STRATEGIES

STRATEGIES.void = { keys = keys(""), whole = function() return native.adjacency_new() end }

STRATEGIES.probability = {
	keys = keys("probability inmemory symmetric"),
	check = function(options, society)
		check.positive("probability", check.probability("probability", options.probability))
		if options.inmemory ~= false then reserve(options.probability * #society * #society) end
	end,
	draw = function(rule, size, position)
		return native.network_by_probability(stream.main, size, position, rule.probability)
	end,
}

STRATEGIES.quantity = {
	keys = keys("quantity inmemory symmetric"),
	check = function(options, society)
		local quantity = quantityOf(options, #society - 1, "the number of other agents")
		if options.inmemory ~= false then reserve(quantity * #society) end
	end,
	draw = function(rule, size, position)
		return native.network_by_quantity(stream.main, size, position, rule.quantity)
	end,
}

STRATEGIES["function"] = {
	keys = keys("filter inmemory"),
	check = function(options) check.required(options, "filter", "function") end,
	choose = function(rule, agent)
		local chosen, filter = {}, assert(rule.filter)
		for _, other in ipairs(rule.society.agents) do
			if filter(agent, other) then chosen[#chosen + 1] = other end
		end
		return chosen
	end,
}

STRATEGIES.erdos = {
	keys = keys("quantity"),
	whole = function(options, size)
		local possible = math.min(size * (size - 1) / 2, 2 ^ 26)
		local quantity = quantityOf(options, possible, "the links that can be made")
		reserve(2 * quantity)
		return native.network_erdos(stream.main, size, quantity)
	end,
}

STRATEGIES.barabasi = {
	keys = keys("quantity start"),
	whole = function(options, size)
		local start = check.integer("start", check.required(options, "start", "number"), 1, size - 1)
		local quantity = quantityOf(options, start - 1, "one less than 'start'")
		reserve(2 * quantity * size)
		return native.network_barabasi(stream.main, size, start, quantity)
	end,
}

STRATEGIES.watts = {
	keys = keys("quantity probability"),
	whole = function(options, size)
		local quantity = quantityOf(options, (size - 1) / 2, "half the number of other agents")
		reserve(2 * quantity * size)
		return native.network_watts(
			stream.main,
			size,
			quantity,
			check.probability("probability", options.probability)
		)
	end,
}

local IMPLIED =
	{ probability = "probability", quantity = "quantity", filter = "function", neighborhood = "neighbor" }

---@param options table
---@return string
local function infer(options)
	local found
	for key, strategy in pairs(IMPLIED) do
		if options[key] ~= nil and found then
			errors.fail("these arguments fit several strategies", "give a 'strategy'")
		end
		found = options[key] ~= nil and strategy or found
	end
	if not found then
		check.options(options, keys("probability quantity filter neighborhood inmemory symmetric placement"))
		check.choose("strategy", nil, STRATEGIES)
	end
	return found
end

---Draws an agent's connections among those who are alive now.
---@param rule NetworkRule
---@param agent Agent
---@param positions table<Agent, integer> Where the agents were when it last looked.
---@return Agent[]
local function drawNow(rule, agent, positions)
	local society = rule.society
	if not positions[agent] or society:get(positions[agent]) ~= agent then
		for position, other in ipairs(society.agents) do
			positions[other] = position
		end
	end
	local drawn, chosen = STRATEGIES[rule.strategy].draw(rule, #society, positions[agent]), {}
	for at = 1, native.indices_count(drawn) do
		chosen[at] = society:get(native.indices_get(drawn, at))
	end
	return chosen
end

---The function that makes an agent's network by a rule.
---@param fields table Those of the rule.
---@return fun(agent: Agent): SocialNetwork
function networks.maker(fields)
	local rule = forms.recipe("NetworkRule", fields)
	local positions = setmetatable({}, { __mode = "k" })
	return function(agent)
		local choose = STRATEGIES[rule.strategy].choose or drawNow
		return network.of(choose(rule, agent, positions))
	end
end

---@param rule NetworkRule
---@param symmetric boolean
---@return Handle
local function drawAll(rule, symmetric)
	local links, size, draw = native.adjacency_new(), #rule.society, assert(STRATEGIES[rule.strategy].draw)
	for position = 1, size do
		native.network_add_row(links, draw(rule, size, position))
	end
	return symmetric and native.network_symmetric(links) or links
end

---Gives the agents their networks, which leave the links packed until they are used.
---@param society Agents
---@param links Handle Among the positions of the agents.
---@param name string
local function share(society, links, name)
	local packed = setmetatable({ name = name, links = links }, network.packedMetatable)
	local source, order = members.order(society)
	if not source or source.society ~= society then
		packed.agents = table.move(society.agents, 1, #society, 1, {})
		for position, agent in ipairs(packed.agents) do
			packed:give(agent, position)
		end
		return
	end

	packed.rows = source
	if source.departed[1] then packed.links = native.network_by_rows(links, native.order_rows(order)) end
	for _, agent in ipairs(rows.made(source)) do
		packed:give(agent, agent.index_)
	end
	for at, older in ipairs(source.pending) do
		if getmetatable(older) == network.packedMetatable and older.name == name then
			table.remove(source.pending, at)
			break
		end
	end
	table.insert(source.pending, packed)
end

---Gives every agent a SocialNetwork, in place of any with the same name.
---
---    local people = Society{instance = Agent{}, quantity = 100}
---    people:createSocialNetwork{strategy = "watts", quantity = 2, probability = 0.1}
---@param self Society
---@param options NetworkOptions
function networks.create(self, options)
	local chosen = check.named(options).strategy or infer(options or {})
	local strategy = check.choose("strategy", chosen, STRATEGIES)
	check.variant(options, STRATEGIES, chosen, "strategy", errors.fail)
	check.options(options, strategy.keys)
	local name = check.maybe("name", options.name, "string", "1")
	local inMemory = check.maybe("inmemory", options.inmemory, "boolean", true)
	local symmetric = check.maybe("symmetric", options.symmetric, "boolean", false)
	if symmetric and not inMemory then
		errors.fail("a network that is not in memory cannot be 'symmetric'")
	end

	if strategy.whole then return share(self, strategy.whole(options, #self), name) end
	assert(strategy.check)(options, self)
	local rule = { strategy = chosen, society = self }
	for _, key in ipairs({ "probability", "quantity", "filter", "self", "placement", "neighborhood" }) do
		rule[key] = options[key]
	end
	if strategy.draw and inMemory then return share(self, drawAll(rule, symmetric), name) end

	local make = networks.maker(rule)
	for _, agent in ipairs(table.move(self.agents, 1, #self, 1, {})) do
		agent.socialnetworks[name] = inMemory and make(agent) or make
	end
end

return networks
