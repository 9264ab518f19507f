-- The strategies of `createPlacement`.

local check = require("base.check")
local errors = require("base.errors")
local native = require("base.native")
local object = require("base.object")
local order = require("base.order")
local placement = require("placement.placement")
local seating = require("placement.seating")
local stream = require("random.stream")
local views = require("placement.views")

---@class PlacementOptions
---@field strategy? "random"|"spread"|"uniform"|"void" Default: `"random"`.
---@field max? integer The most agents in one cell, for `"random"` and `"spread"`. Default: 1.
---@field name? string Default: `"placement"`.

local LIMITED, UNLIMITED, CONTINUOUS =
	check.set("strategy name max"), check.set("strategy name"), check.set("strategy")

---`choose` gives the position of an agent and that of its cell, in turn, or nil if the agents do not fit.
---@type table<string, {keys: table, choose?: fun(agents: integer, cells: integer, max: integer): Handle?}>
local STRATEGIES = {
	random = { keys = LIMITED, choose = function(...) return native.place_random(stream.main, ...) end },
	spread = { keys = LIMITED, choose = function(...) return native.place_spread(stream.main, ...) end },
	uniform = {
		keys = UNLIMITED,
		choose = function(agents, cells) return native.place_uniform(agents, cells) end,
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
---@return (Society|Agent)[] elements Its Societies, and its agents that are on their own.
local function contents(environment)
	local space, elements = nil, {}
	for _, key in ipairs(order.keys(environment)) do
		local element = environment[key]
		local kind = object.kind(element)
		if kind == "CellularSpace" or kind == "ContinuousSpace" or kind == "Trajectory" or kind == "Cell" then
			if space then
				errors.fail("a placement needs an Environment with only one space, Trajectory or Cell")
			end
			space = kind == "Cell" and alone(element) or element
		elseif kind == "Society" or kind == "Agent" then
			elements[#elements + 1] = element
		elseif kind == "Group" then
			errors.fail("a Group cannot be placed", "put its Society in the Environment")
		end
	end
	if not space then errors.fail("a placement needs a CellularSpace in the Environment") end
	if not elements[1] then errors.fail("a placement needs a Society or an Agent in the Environment") end
	return space, --[[@as Cells]]
		elements
end

---@param space ContinuousSpace
---@param elements (Society|Agent)[]
---@param options PlacementOptions
local function placeAtPoints(space, elements, options)
	check.options(options, CONTINUOUS)
	if not check.choose("strategy", options.strategy or "random", { random = true, void = false }) then
		return
	end
	for _, element in ipairs(elements) do
		for _, agent in ipairs(element.type_ == "Society" and element.agents or { element }) do
			---@cast agent Agent
			space:add(agent)
		end
	end
end

---Lets the agents of an Environment take part in a placement.
---@param elements (Society|Agent)[]
---@param parties Party[]
---@param name string
---@param space Cells
local function admitAll(elements, parties, name, space)
	for at, element in ipairs(elements) do
		if element.type_ == "Society" then
			element.placements[name] = space
			placement.admit(element.instance, name, space)
		end
		for _, agent in ipairs(parties[at].agents) do
			placement.admit(agent, name, space)
		end
	end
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

	local space, elements = contents(self)
	if object.kind(space) == "ContinuousSpace" then
		return placeAtPoints(space --[[@as ContinuousSpace]], elements, options)
	end
	for _, element in ipairs(elements) do
		if element.type_ == "Society" and element.placements[name] then
			errors.fail("a Society of this Environment already has the placement '" .. name .. "'")
		end
	end
	local parties, count = seating.parties(elements, name)
	local chosen = strategy.choose and strategy.choose(count, #space, max)
	if strategy.choose and not chosen then
		local text = "%d agents do not fit in %d cells, with at most %d in each"
		errors.fail(text:format(count, #space, max), "raise 'max', or use more cells")
	end

	local whole = space
	while not whole.store_ do
		whole = whole.parent
	end
	local cells = whole.store_
	cells.placements[name] = cells.placements[name] or placement.start({}, name, cells.count)
	views.offer(name)
	admitAll(elements, parties, name, space)
	if chosen then seating.fill(parties, cells.placements[name], cells, rawget(space, "cells"), chosen) end
end
