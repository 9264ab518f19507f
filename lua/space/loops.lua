-- Loops over cells and their neighbours.

local cell = require("space.cell")
local check = require("base.check")
local errors = require("base.errors")
local links = require("collections.links")
local loops = require("base.loops")
local object = require("base.object")
local topology = require("space.topology")

local is, maybe = check.is, check.maybe
local close, neighbors, weight = loops.close, topology.neighbors, links.weight

---Calls a function with each cell of a space, Trajectory or Agent, and its position.
---Like every `forEach`, it stops and gives false when the function returns false.
---
---    forEachCell(CellularSpace{xdim = 2}, function(cell) print(cell.x, cell.y) end)
---@type fun(cells: Cells|Agent, placementOrCallback: string|(fun(cell: Cell, position: integer): boolean?), callback?: function): boolean
forEachCell = loops.define(function(owner, name, rule)
	if object.kind(owner) == "Agent" then
		local cells = owner:getCells(name)
		return close, loops.item, cells, 1, #cells
	end
	is(1, owner, "CellularSpace|Trajectory|Agent")
	loops.unnamed(name)
	return owner:open_(rule)
end)

local openCells = loops.openers[forEachCell]

loops.ruleOpeners[forEachCell] = function(owner, start) return openCells(owner, nil, start) end

---@param first Cell[]
---@param k integer
---@param second Cell[]
---@return boolean, Cell, Cell, integer
local function pairAt(first, k, second) return true, first[k], second[k], k end

---Calls a function with the cells at each position of two spaces of one size.
---@type fun(a: CellularSpace, b: CellularSpace, callback: fun(a: Cell, b: Cell, position: integer): boolean?): boolean
forEachCellPair = loops.define(function(first, second)
	if #is(1, first, "CellularSpace") ~= #is(2, second, "CellularSpace") then
		errors.fail("the spaces must have the same size, not " .. #first .. " and " .. #second .. " cells")
	end
	return close, pairAt, first:memberList_(), 1, #first, second:memberList_()
end)

---@param cells Cell[]
---@param k integer
---@param weights Weights
---@param centre Cell
---@return Cell|false present
---@return Cell neighbor
---@return number weight
---@return Cell centre
local function neighborAt(cells, k, weights, centre) return cells[k], cells[k], weight(weights, k), centre end

---Calls a function with each neighbour of a cell, its weight, and the cell.
---@type fun(cell: Cell, nameOrCallback: string|(fun(neighbor: Cell, weight: number, cell: Cell): boolean?), callback?: function): boolean
forEachNeighbor = loops.define(function(centre, name)
	is(1, centre, "Cell")
	local cells, first, last, weights = neighbors(centre, maybe(2, name, "string", "1"))
	return close, neighborAt, cells, first, last, weights, centre
end)

---Calls a function with the name of each neighbourhood of a cell.
---@type fun(cell: Cell, callback: fun(name: string): boolean?): boolean
forEachNeighborhood = loops.define(function(owner, name)
	is(1, owner, "Cell")
	loops.unnamed(name)
	return loops.over(cell.neighborhoodNames(owner))
end)
