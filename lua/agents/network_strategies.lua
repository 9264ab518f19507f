-- The strategies of `createSocialNetwork`.

local check = require("base.check")
local errors = require("base.errors")
local memory = require("base.memory")
local native = require("base.native")
local network = require("agents.social_network")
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

---A strategy gives one of three things.
---@class NetworkStrategy
---@field keys table<string, true>
---@field whole? fun(options: table, size: integer): Handle All the links at once.
---@field row? fun(options: table, size: integer): (fun(size: integer, position: integer): Handle) One agent's, by position.
---@field list? fun(options: table, society: Society): (fun(agent: Agent): Agent[]) One agent's.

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

STRATEGIES.void = {
	keys = keys(""),
	list = function()
		return function() return {} end
	end,
}

STRATEGIES.probability = {
	keys = keys("probability inmemory symmetric"),
	row = function(options, agents)
		local probability =
			check.positive("probability", check.probability("probability", options.probability))
		if options.inmemory ~= false then reserve(probability * agents * agents) end
		return function(size, position)
			return native.network_by_probability(stream.main, size, position, probability)
		end
	end,
}

STRATEGIES.quantity = {
	keys = keys("quantity inmemory symmetric"),
	row = function(options, agents)
		local quantity = quantityOf(options, agents - 1, "the number of other agents")
		if options.inmemory ~= false then reserve(quantity * agents) end
		return function(size, position)
			return native.network_by_quantity(stream.main, size, position, quantity)
		end
	end,
}

STRATEGIES["function"] = {
	keys = keys("filter inmemory"),
	list = function(options, society)
		local filter = check.required(options, "filter", "function")
		return function(agent)
			local chosen = {}
			for _, other in ipairs(society.agents) do
				if filter(agent, other) then chosen[#chosen + 1] = other end
			end
			return chosen
		end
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

---Draws an agent's connections among those who are alive then.
---@param society Society
---@param draw fun(size: integer, position: integer): Handle
---@return fun(agent: Agent): Agent[]
local function drawOnDemand(society, draw)
	local positions = setmetatable({}, { __mode = "k" })
	return function(agent)
		if not positions[agent] or society:get(positions[agent]) ~= agent then
			for position, other in ipairs(society.agents) do
				positions[other] = position
			end
		end
		local row, chosen = draw(#society, positions[agent]), {}
		for at = 1, native.indices_count(row) do
			chosen[at] = society:get(native.indices_get(row, at))
		end
		return chosen
	end
end

---@param size integer
---@param draw fun(size: integer, position: integer): Handle
---@param symmetric boolean
---@return Handle
local function drawAll(size, draw, symmetric)
	local links = native.adjacency_new()
	for position = 1, size do
		native.network_add_row(links, draw(size, position))
	end
	return symmetric and native.network_symmetric(links) or links
end

---@param agents Agent[]
---@param links Handle
---@param name string
local function share(agents, links, name)
	for position, agent in ipairs(agents) do
		local before, chosen = native.adjacency_start(links, position) - 1, {}
		for at = 1, native.adjacency_start(links, position + 1) - 1 - before do
			chosen[at] = agents[native.adjacency_target(links, before + at)]
		end
		agent.socialnetworks[name] = network.of(chosen)
	end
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

	local agents = table.move(self.agents, 1, #self, 1, {})
	if strategy.whole then return share(agents, strategy.whole(options, #agents), name) end
	local draw = strategy.row and strategy.row(options, #agents)
	if draw and inMemory then return share(agents, drawAll(#agents, draw, symmetric), name) end

	local list = draw and drawOnDemand(self, draw) or strategy.list(options, self)
	local function make(agent) return network.of(list(agent)) end
	for _, agent in ipairs(agents) do
		agent.socialnetworks[name] = inMemory and make(agent) or make
	end
end

return networks
