-- The strategies of `createNeighborhood`.

local check = require("base.check")
local errors = require("base.errors")
local layer = require("space.layer")
local memory = require("base.memory")
local native = require("base.native")
local object = require("base.object")
local specialize = require("base.specialize")

---@class NeighborhoodOptions
---@field strategy? "moore"|"vonneumann"|"diagonal"|"mxn"|"function"|"coord"|"borders" Default: `"moore"`, or `"borders"` for shapes without columns and rows.
---@field corners? boolean Whether, for `"borders"`, one shared point is enough. Default: true.
---@field name? string Default: `"1"`.
---@field self? boolean Whether a cell is its own neighbour. Moore, von Neumann and diagonal.
---@field wrap? boolean Whether opposite edges meet.
---@field m? integer The odd width of an `"mxn"` window. Default: 3.
---@field n? integer Its height. Default: `m`.
---@field filter? fun(cell: Cell, other: Cell): boolean For `"mxn"` and `"function"`.
---@field weight? fun(cell: Cell, other: Cell): number For `"mxn"` and `"function"`. Default: 1.
---@field target? CellularSpace Where the neighbours of `"mxn"` and `"coord"` are. It is linked back.
---@field inmemory? boolean False works the neighbours out again whenever they are needed.

---@class Rule
---@field stencil? Handle Nil considers every cell.
---@field corners? boolean Set if the candidates are the cells whose shapes touch.
---@field size? integer The most candidates of one cell, if that is over nine.
---@field shares? boolean Whether the weights of a cell's links add up to one.
---@field filter? function
---@field weight? function
---@field target? CellularSpace

local MAX_LINKS = 2 ^ 27

local BOX, CROSS, CORNERS = 0, 1, 2

---@param names string
---@return table<string, true>
local function keys(names) return check.set("strategy name inmemory " .. names) end

---@param options table
---@return boolean
local function wraps(options) return check.maybe("wrap", options.wrap, "boolean", false) end

---@param shape integer
---@return {keys: table, rule: fun(options: table): Rule}
local function adjacent(shape)
	return {
		keys = keys("self wrap"),
		rule = function(options)
			local centre = check.maybe("self", options.self, "boolean", false)
			return { stencil = native.stencil_new(shape, 1, 1, centre, wraps(options)), shares = true }
		end,
	}
end

---@param name string
---@param size any
---@return integer
local function reach(name, size)
	if check.integer(name, size, 1, 2 ^ 30) % 2 == 0 then check.refuse(name, "odd", size) end
	return (size - 1) / 2
end

local STRATEGIES = {
	moore = adjacent(BOX),
	vonneumann = adjacent(CROSS),
	diagonal = adjacent(CORNERS),
	mxn = {
		keys = keys("m n wrap filter weight target"),
		rule = function(options)
			local m = options.m or 3
			return {
				stencil = native.stencil_new(
					BOX,
					reach("m", m),
					reach("n", options.n or m),
					true,
					wraps(options)
				),
				size = m * (options.n or m),
				filter = check.maybe("filter", options.filter, "function"),
				weight = check.maybe("weight", options.weight, "function"),
				target = check.maybe("target", options.target, "CellularSpace"),
			}
		end,
	},
	["function"] = {
		keys = keys("filter weight"),
		rule = function(options)
			return {
				filter = check.required(options, "filter", "function"),
				weight = check.maybe("weight", options.weight, "function"),
			}
		end,
	},
	borders = {
		keys = keys("corners"),
		rule = function(options)
			return { corners = check.maybe("corners", options.corners, "boolean", true), shares = true }
		end,
	},
	coord = {
		keys = keys("target"),
		rule = function(options)
			local target = check.required(options, "target", "CellularSpace")
			return { stencil = native.stencil_new(BOX, 0, 0, true, false), target = target }
		end,
	},
}

local function refuseSize() errors.fail("a neighborhood cannot have more than 134 million links in all") end

---The links that the rule's stencil gives, before any filter.
---@param rule Rule
---@param source Locator
---@param target Locator
---@return Handle?
local function candidatesOf(rule, source, target)
	if rule.corners ~= nil then return require("data.geometry").borders(source, rule.corners) end
	if not rule.stencil then return nil end
	local links = #source.cells * math.min(rule.size or 9, #target.cells)
	memory.need(13 * math.min(links, MAX_LINKS))
	return (native.stencil_connect(rule.stencil, source.grid, target.grid) or refuseSize())
end

---Applies a rule's filter and weight to the candidates of some rows.
local refinerFor = specialize(function()
	return function(rule, candidates, cells, targets, firstRow, lastRow)
		local filter, weigh = rule.filter, rule.weight
		local links, weights, count = native.adjacency_new(), weigh and {}, 0
		for row = firstRow, lastRow do
			local cell = cells[row]
			local first = candidates and native.adjacency_start(candidates, row) or 1
			local last = candidates and native.adjacency_start(candidates, row + 1) - 1 or #targets
			for link = first, last do
				local target = candidates and native.adjacency_target(candidates, link) or link
				if not filter or filter(cell, targets[target]) then
					count = count + 1
					if not native.adjacency_push(links, target) then refuseSize() end
					if weigh then
						weights[count] = check.maybe("weight", weigh(cell, targets[target]), "number", 1)
					end
				end
			end
			native.adjacency_end_row(links)
		end
		return { rows = lastRow - firstRow + 1, links = links, targets = targets, weights = weights }
	end
end)

---@param rule Rule
---@param candidates Handle?
---@param source Locator
---@param target Locator
---@param row? integer Only this cell.
---@return Layer
local function pack(rule, candidates, source, target, row)
	local packed = { rows = #source.cells, links = candidates, targets = target.cells }
	if row or rule.filter or rule.weight then
		local refine = refinerFor(rule.filter or rule.weight or "none")
		packed = refine(rule, candidates, source.cells, target.cells, row or 1, row or packed.rows)
	end
	if not rule.shares then packed.weights = packed.weights or 1 end
	return packed
end

---@param rule Rule
---@param source Locator
---@param target Locator
---@param name string
local function connectOnDemand(rule, source, target, name)
	local candidates, size
	for row, cell in ipairs(source.cells) do
		layer.assign(cell, name, function()
			if size ~= #target.cells then
				candidates, size = candidatesOf(rule, source, target), #target.cells
			end
			return layer.copy(pack(rule, candidates, source, target, row), 1)
		end)
	end
end

---@param rule Rule
---@param from CellularSpace|Trajectory
---@param to CellularSpace|Trajectory
---@param name string
---@param inMemory boolean
local function connect(rule, from, to, name, inMemory)
	local source, target = from:locator_(), to:locator_()
	if not inMemory then return connectOnDemand(rule, source, target, name) end

	local packed = pack(rule, candidatesOf(rule, source, target), source, target)
	if object.kind(from) == "CellularSpace" then
		packed.site = to.site_
		from.site_.layers[name] = packed
	else
		for row, cell in ipairs(source.cells) do
			layer.assign(cell, name, layer.copy(packed, row))
		end
	end
end

---Gives every cell a neighbourhood.
---
---    local space = CellularSpace{xdim = 10}
---    space:createNeighborhood{strategy = "vonneumann", wrap = true}
---@param self CellularSpace|Trajectory
---@param options? NeighborhoodOptions
return function(self, options)
	options = check.named(options)
	local origin = self.cells[1] and self.cells[1].site_.origin
	local isScattered = origin and origin.isScattered
	local chosen = options.strategy or isScattered and "borders" or "moore"
	local strategy = check.choose("strategy", chosen, STRATEGIES)
	-- TerraME's models count on such an argument being ignored, as `self` is with "mxn".
	local own = check.variant(options, STRATEGIES, chosen, "strategy", errors.warn)
	local rule = strategy.rule(check.options(own, strategy.keys))
	if isScattered and rule.stencil then
		errors.fail(
			"the file gives these cells no columns and rows",
			"use strategy = \"borders\", or give the space an 'xy'"
		)
	end
	local name = check.maybe("name", options.name, "string", "1")
	local inMemory = check.maybe("inmemory", options.inmemory, "boolean", true)
	if self.cells[1] and layer.has(self.cells[1], name) then
		errors.fail(
			"the cells already have a neighborhood named '" .. name .. "'",
			"give this one another 'name'"
		)
	end

	local target = rule.target or self
	if target ~= self then require("data.geometry").checkSystems(self.cells[1], target.cells[1]) end
	connect(rule, self, target, name, inMemory)
	if target ~= self then connect(rule, target, self, name, inMemory) end
end
