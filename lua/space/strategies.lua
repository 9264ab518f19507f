-- The strategies of `createNeighborhood`.

local check = require("base.check")
local errors = require("base.errors")
local linking = require("space.linking")
local topology = require("space.topology")

local needs = ... ---@type SpaceNeeds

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

local BOX, CROSS, CORNERS = 0, 1, 2

---@param names string
---@return table<string, true>
local function keys(names) return check.set("strategy name inmemory " .. names) end

---@param options table
---@return boolean
local function wraps(options) return check.maybe("wrap", options.wrap, "boolean", false) end

---@param shape integer
---@return {keys: table, rule: fun(options: table): LinkRule}
local function adjacent(shape)
	return {
		keys = keys("self wrap"),
		rule = function(options)
			local centre = check.maybe("self", options.self, "boolean", false)
			return { window = { shape, 1, 1, centre, wraps(options) }, shares = true }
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
				window = { BOX, reach("m", m), reach("n", options.n or m), true, wraps(options) },
				filter = check.maybe("filter", options.filter, "function"),
				weight = check.maybe("weight", options.weight, "function"),
				space = check.maybe("target", options.target, "CellularSpace"),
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
			return { window = { BOX, 0, 0, true, false }, space = target }
		end,
	},
}

---The store of a collection's first cell, and that cell's row.
---@param cells CellularSpace|Trajectory
---@return CellStore? home
---@return integer row
local function firstOf(cells)
	if not rawget(cells, "cells") then return cells.store_, 1 end
	local first = cells.cells[1]
	return first and first.store_, first and first.index_
end

---Gives every cell a neighbourhood.
---
---    local space = CellularSpace{xdim = 10}
---    space:createNeighborhood{strategy = "vonneumann", wrap = true}
---@param self CellularSpace|Trajectory
---@param options? NeighborhoodOptions
return function(self, options)
	options = check.named(options)
	local home, firstRow = firstOf(self)
	local origin = home and home.origin
	local isScattered = origin and origin.isScattered
	local chosen = options.strategy or isScattered and "borders" or "moore"
	local strategy = check.choose("strategy", chosen, STRATEGIES)
	-- TerraME's models count on such an argument being ignored, as `self` is with "mxn".
	local own = check.variant(options, STRATEGIES, chosen, "strategy", errors.warn)
	local rule = strategy.rule(check.options(own, strategy.keys))
	if isScattered and rule.window then
		errors.fail(
			"the file gives these cells no columns and rows",
			"use strategy = \"borders\", or give the space an 'xy'"
		)
	end
	local name = check.maybe("name", options.name, "string", "1")
	local inMemory = check.maybe("inmemory", options.inmemory, "boolean", true)
	if home and topology.has(home, firstRow, name) then
		errors.fail(
			"the cells already have a neighborhood named '" .. name .. "'",
			"give this one another 'name'"
		)
	end

	local target = rule.space or self
	local other = target ~= self and firstOf(target)
	if origin and other and other.origin then needs.checkSystems(origin, other.origin) end
	linking.connect(rule, self, target, name, inMemory)
	if target ~= self then linking.connect(rule, target, self, name, inMemory) end
end
