-- Offers each long loop over cells to the compiler.

local host = require("base.host")
local layout = require("space.layout")
local loops = require("base.loops")
local store = require("store.store")

local needs = ... ---@type SpaceNeeds

local compiled = {}

---What a loop does with each cell.
---@class CellRule
---@field action function|string|integer A callback, the name of a method, or where an inlined callback starts.
---@field arguments? table What a method gets, as `table.pack` gives it.
---@field source? function The model's own function, if `action` is the API's.
---@field needsNoCells? boolean Whether Lua can run it without the cells' tables.

---A loop of which machine code has run the start.
---@class CompiledLoop
---@field next integer The first turn that has not been run.
---@field last integer
---@field home CellStore
---@field cells? Cell[]
---@field isLeft fun(self: CompiledLoop, turn: integer): boolean Whether Lua has to run a turn. It may run later ones.
---@field [string] any

---Tests set this, to compile every loop that can be, whatever it costs.
compiled.isForced = os.getenv("TERRARS_COMPILE") == "always"

---Lua runs a shorter loop in about the time that it takes to prepare it.
local SHORTEST = not host.canCompile and math.huge or compiled.isForced and 1 or 4096

---A smaller space starts in Lua, and is compiled only if its run turns out to be long.
local LARGE = compiled.isForced and 1 or 20000

---@param collection Cells
---@return integer
local function sizeOf(collection)
	local cells = rawget(collection, "cells")
	return cells and #cells or collection.store_.count
end

---@param collection Cells
---@param rule CellRule
---@return CompiledLoop?
function compiled.start(collection, rule)
	local cells, size = rawget(collection, "cells"), sizeOf(collection)
	local space = size >= SHORTEST and layout.spaceOf(collection)
	if not space or space.store_.count < LARGE and not space.store_.isWhole then return nil end
	-- A run may have to copy whole columns.
	if 16 * size < space.store_.count and not compiled.isForced then return nil end
	return (needs.startRule(space, cells, rule))
end

---Says that Lua has just looped over some cells, and so will need their tables again.
---@param collection Cells
function compiled.noteLuaLoop(collection)
	local space = layout.spaceOf(collection)
	if space then space.store_.compilableTurns = 0 end
end

---@param loop CompiledLoop
---@param turn integer
---@return boolean? present
---@return Cell? cell
---@return integer? position
local function leftAt(loop, turn)
	if not loop:isLeft(turn) then return false end
	if loop.cells then return loops.item(loop.cells, turn) end
	return true, store.handle(loop.home, turn), turn
end

---Opens a loop over the cells that machine code leaves to Lua.
---@param collection Cells
---@param action? function|string|integer As in a `CellRule`.
---@param ... any What a method gets.
---@return function, function, any, number, number
function compiled.open(collection, action, ...)
	if action and sizeOf(collection) >= SHORTEST then
		local arguments = type(action) == "string" and table.pack(...) or nil
		local loop = compiled.start(collection, { action = action, arguments = arguments })
		if loop then return loops.close, leftAt, loop, loop.next, loop.last end
	end
	local cells = collection:memberList_()
	return loops.close, loops.item, cells, 1, #cells
end

return compiled
