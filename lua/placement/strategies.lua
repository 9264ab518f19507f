-- The strategies of `createPlacement`.

local check = require("base.check")
local errors = require("base.errors")
local native = require("base.native")
local object = require("base.object")
local order = require("base.order")
local placement = require("placement.placement")
local showAsAttribute = require("placement.views")
local stream = require("random.stream")

---@class PlacementOptions
---@field strategy? "random"|"spread"|"uniform"|"void" Default: `"random"`.
---@field max? integer The most agents in one cell, for `"random"` and `"spread"`. Default: 1.
---@field name? string Default: `"placement"`.

local LIMITED, UNLIMITED, CONTINUOUS =
	check.set("strategy name max"), check.set("strategy name"), check.set("strategy")

---@type table<string, {keys: table, seats?: fun(agents: integer, cells: integer, max: integer): Handle?}>
local STRATEGIES = {
	random = { keys = LIMITED, seats = function(...) return native.place_random(stream.main, ...) end },
	spread = { keys = LIMITED, seats = function(...) return native.place_spread(stream.main, ...) end },
	uniform = {
		keys = UNLIMITED,
		seats = function(agents, cells) return native.place_uniform(agents, cells) end,
	},
	void = { keys = UNLIMITED },
}

---@param cell Cell
---@return Trajectory
local function alone(cell)
	if object.kind(cell.parent) ~= "CellularSpace" then
		errors.fail("the Cell must belong to a CellularSpace")
	end
	local only = Trajectory({ target = cell.parent, build = false })
	only:add(cell)
	return only
end

---@param environment Environment
---@return Cells space
---@return Society[] societies
---@return Agent[] agents Those of the societies, and those on their own.
local function contents(environment)
	local space, societies, agents, hasAgents = nil, {}, {}, false
	for _, key in ipairs(order.keys(environment)) do
		local element = environment[key]
		local kind = object.kind(element)
		if kind == "CellularSpace" or kind == "ContinuousSpace" or kind == "Trajectory" or kind == "Cell" then
			if space then
				errors.fail("a placement needs an Environment with only one space, Trajectory or Cell")
			end
			space = kind == "Cell" and alone(element) or element
		elseif kind == "Society" then
			societies[#societies + 1], hasAgents = element, true
			table.move(element.agents, 1, #element, #agents + 1, agents)
		elseif kind == "Agent" then
			agents[#agents + 1], hasAgents = element, true
		elseif kind == "Group" then
			errors.fail("a Group cannot be placed", "put its Society in the Environment")
		end
	end
	if not space then errors.fail("a placement needs a CellularSpace in the Environment") end
	if not hasAgents then errors.fail("a placement needs a Society or an Agent in the Environment") end
	return space, --[[@as Cells]]
		societies,
		agents
end

---Links the agents of an Environment to its cells, and puts each in one unless it is `"void"`.
---In a ContinuousSpace, each goes to its own `x` and `y`, or else to a random point.
---
---    local herd = Society{instance = Agent{}, quantity = 20}
---    Environment{CellularSpace{xdim = 10}, herd}:createPlacement{max = 2}
---@param self Environment
---@param options? PlacementOptions
return function(self, options)
	options = check.named(options)
	local strategy = check.choose("strategy", options.strategy or "random", STRATEGIES)
	check.variant(options, STRATEGIES, options.strategy or "random", "strategy", errors.fail)
	check.options(options, strategy.keys)
	local name = check.maybe("name", options.name, "string", "placement")
	local max = math.min(math.ceil(check.positive("max", options.max or 1)), 2 ^ 31 - 1)

	local space, societies, agents = contents(self)
	if object.kind(space) == "ContinuousSpace" then
		check.options(options, CONTINUOUS)
		local isPlaced =
			check.choose("strategy", options.strategy or "random", { random = true, void = false })
		for _, agent in ipairs(isPlaced and agents or {}) do
			space:add(agent)
		end
		return
	end
	for _, society in ipairs(societies) do
		if society.placements[name] then
			errors.fail("a Society of this Environment already has the placement '" .. name .. "'")
		end
	end
	local seats = strategy.seats and strategy.seats(#agents, #space, max)
	if strategy.seats and not seats then
		local text = "%d agents do not fit in %d cells, with at most %d in each"
		errors.fail(text:format(#agents, #space, max), "raise 'max', or use more cells")
	end

	local whole = space
	while not whole.store_ do
		whole = whole.parent
	end
	placement.open(whole.store_, name)
	showAsAttribute(name)
	for _, society in ipairs(societies) do
		society.placements[name] = space
		placement.admit(society.instance, name, space)
	end
	for _, agent in ipairs(agents) do
		placement.admit(agent, name, space)
	end
	for at = 1, seats and 2 * #agents or 0, 2 do
		placement.enter(
			agents[native.indices_get(seats, at)],
			space.cells[native.indices_get(seats, at + 1)],
			name
		)
	end
end
