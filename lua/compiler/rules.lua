-- Decides which loops over cells run as machine code, and runs them in turns with Lua.
--
-- Machine code needs the attributes in columns, and LuaJIT needs them in tables. A move costs as much
-- as several loops. So a space moves back to columns only after much work that could have been compiled,
-- and waits longer each time that it has had to leave them again.

local World = require("compiler.world")
local column = require("store.column")
local homes = require("store.homes")
local layout = require("space.layout")
local past = require("space.past")
local places = require("compiler.places")
local service = require("base.service")
local standIns = require("compiler.stand_ins")
local store = require("store.store")
local util = require("jit.util") ---@type any

local isForced = require("space.compiled").isForced

local rules = {}

---@class Obstacle
---@field file string
---@field line integer
---@field reason string The end of a sentence about that line.

---@class RuleRequest
---@field callee function|[integer]
---@field arguments? table What follows the cell, as `table.pack` gives it. Default: the cell's position.
---@field first? integer Without it, the rule is only tried.
---@field last? integer
---@field count? integer The number of rows.
---@field rows? Handle The row of each turn, unless that is its own number.

---@class RuleOutcome
---@field reached? integer The first turn that has not run. Nil if the rule was not compiled.
---@field obstacle? Obstacle
---@field isParallel? boolean
---@field effort? integer How much work it was to prepare the loop.
---@field isNew? boolean Whether it needed new machine code.
---@field hasLanes? boolean
---@field changes? [Place, integer, number][] Each place with its new code and number.

---What has become of one rule so far.
---@class RuleRecord
---@field place? {source: string, line: integer} Where it is written.
---@field compiled integer How many turns have run as machine code.
---@field turns integer How many there have been in all.
---@field latest? RuleOutcome That of the latest loop that was compiled.
---@field obstacle? Obstacle The latest.
---@field effort integer That of the latest loop that was prepared.
---@field versions integer For how many loops new machine code was made.
---@field pause integer How many loops Lua runs before the next try.
---@field failures integer How many tries in a row have failed.

---By the prototype of the function that the rule is, or is written in; and by its start there, or zero.
---@type table<any, table<integer, RuleRecord>>
rules.records = setmetatable({}, { __mode = "k" })

---How many cells of one loop Lua may take over. Each costs a copy of the columns that the rule writes.
local MAX_EXITS = 12

---New machine code takes as long to make as Lua needs for this many turns. A rule may get a few versions
---before it has run that many for each.
local TURNS_FOR_A_VERSION, FREE_VERSIONS = 100000, 16

---@type Obstacle
local CHANGES_TOO_OFTEN = { file = "", line = 0, reason = "needs new code at almost every step" }

---Each unit of effort takes about as long as machine code saves on this many turns.
local TURNS_FOR_EFFORT = 50

---@type Obstacle
local TOO_FEW_CELLS =
	{ file = "", line = 0, reason = "takes longer to prepare than it gains on so few cells" }

---How many turns Lua runs on a space before its attributes first move to columns.
local FIRST_PATIENCE = 150000

---How many it takes for a store that has moved before.
---@type table<CellStore, number>
local patiences = setmetatable({}, { __mode = "k" })

---One loop of a rule over a space or a Trajectory.
---@class RuleLoop: CompiledLoop
---@field home CellStore
---@field request RuleRequest
---@field method? string
---@field record RuleRecord
---@field exits integer
local Loop = {}
Loop.__index = Loop

---@param self RuleLoop
---@param isTrial boolean
---@return RuleOutcome
local function ask(self, isTrial)
	local world = World.new(self.home, type(self.request.callee) == "table", isTrial)
	standIns.home = self.home
	local outcome = service.runRule(world, self.request)
	standIns.home = nil
	for _, change in ipairs(outcome.changes or {}) do
		places.set(change[1], column.decode(world.dictionary, change[2], change[3]))
	end
	self.record.obstacle = outcome.obstacle or self.record.obstacle
	self.record.effort = outcome.effort or self.record.effort
	return outcome
end

---Whether the attributes are in columns, as far as they can be.
---@param home CellStore
---@return boolean
local function isInColumns(home)
	return not home.isPinned and (not home.isWhole or home.isPastInColumns == true)
end

---The function that every cell has under a name.
---@param home CellStore
---@param name string
---@return function?
local function methodOf(home, name)
	local method = not (home.known[name] or home.privates[name]) and home.class[name]
	return type(method) == "function" and method or nil
end

---The rows of a list of cells. Comparing it with the latest list touches no cell, and so is many times
---quicker than finding them again.
---@param home CellStore
---@param cells Cell[]
---@return Handle? rows
---@return boolean hasOthers
local function rowsOf(home, cells)
	local order = home.latestOrder
	if not (order and layout.areSame(order.cells, cells)) then
		order = { cells = table.move(cells, 1, #cells, 1, {}) }
		home.latestOrder, order.rows, order.hasOthers = order, layout.rowsIn(home, cells)
	end
	return order.rows, order.hasOthers
end

---Runs turns as machine code, from one on, and notes the first that is left.
---@param self RuleLoop
---@param first integer
---@return boolean isCompiled
local function advance(self, first)
	local home, request, rows = self.home, self.request, nil
	self.next = first
	if self.cells then
		local hasOthers
		rows, hasOthers = rowsOf(home, self.cells)
		if hasOthers or #self.cells < self.last then return false end
	end
	if isForced and not home.isPinned and not isInColumns(home) then past.moveToColumns(home) end
	if not isInColumns(home) or self.method and methodOf(home, self.method) ~= request.callee then
		return false
	end

	homes.toColumns(home)
	request.first, request.last, request.count, request.rows = first, self.last, home.count, rows
	local outcome, record = ask(self, false), self.record
	self.next = outcome.reached or first
	record.compiled, record.latest =
		record.compiled + self.next - first, outcome.reached and outcome or record.latest
	record.versions = record.versions + (outcome.isNew and 1 or 0)
	if record.versions > FREE_VERSIONS + record.turns / TURNS_FOR_A_VERSION and not isForced then
		record.obstacle, record.pause = CHANGES_TOO_OFTEN, math.huge
	end
	if self.next > self.last then
		record.failures = 0
		homes.renewCredit(home)
	end
	return outcome.reached ~= nil
end

---Leaves a rule to Lua, for four times as many loops as the last time.
---@param self RuleLoop
local function giveUp(self)
	self.record.failures = self.record.failures + 1
	self.record.pause, self.isOver = isForced and 0 or 4 ^ self.record.failures, true
	self.home.compilableTurns = 0
end

---Whether Lua has to run a turn. Ask of each turn from `next` on, in order.
---@param turn integer
---@return boolean
function Loop:isLeft(turn)
	if self.isOver or turn <= self.next then return turn >= self.next end
	-- The rule may only have lacked an attribute, which Lua's turn has now made.
	local mayGoOn = (self.isCompiled or #self.home.names > self.names) and self.exits < MAX_EXITS
	self.exits, self.names = self.exits + 1, #self.home.names
	self.isCompiled = mayGoOn and advance(self, turn)
	if not mayGoOn then
		giveUp(self)
		if self.needsCells then store.handles(self.home) end
		return true
	end
	return self.next == turn
end

---Whether the loop is too short to repay preparing it, by what that took the last time.
---@param self RuleLoop
---@return boolean
local function isTooShort(self)
	if isForced or self.last >= TURNS_FOR_EFFORT * self.record.effort then return false end
	self.record.obstacle, self.home.compilableTurns = TOO_FEW_CELLS, 0
	return true
end

---Moves the attributes from the tables to columns, if the time has come and the rule can be compiled.
---@param self RuleLoop
---@return boolean isMoved
local function moveToColumns(self)
	local home = self.home
	if home.isPinned or home.hasSharedPast then return false end
	local patience = patiences[home] or math.max(FIRST_PATIENCE, 2 * home.count)
	home.compilableTurns = (home.compilableTurns or 0) + self.last
	if home.compilableTurns <= patience and not isForced then return false end

	if ask(self, true).obstacle then
		giveUp(self)
		return false
	end
	if isTooShort(self) then return false end
	home.compilableTurns, patiences[home] = 0, 8 * patience
	return past.moveToColumns(home)
end

---@param owner function
---@param start integer
---@return RuleRecord
local function recordOf(owner, start)
	local key = util.funcinfo(owner).proto or owner
	rules.records[key] = rules.records[key] or {}
	local record = rules.records[key][start]
	if not record then
		local info = debug.getinfo(start > 0 and select(2, places.modelFrame()) or owner, "Sl")
		local place = { source = info.source, line = start > 0 and info.currentline or info.linedefined }
		record = { place = place, compiled = 0, turns = 0, effort = 0, versions = 0, pause = 0, failures = 0 }
		rules.records[key][start] = record
	end
	return record
end

---Starts a loop, and runs as much of it as machine code as can be.
---@param space CellularSpace
---@param cells Cell[]? The cells in their order, unless those are the rows of the space.
---@param rule CellRule
---@return CompiledLoop? loop Nil if all of it is left to Lua.
function rules.start(space, cells, rule)
	local home, given = space.store_, rule.action
	local method, start = type(given) == "string" and given or nil, type(given) == "number" and given or 0
	local callee = method and methodOf(home, method) or start > 0 and { start } or given
	if type(callee) == "string" then return nil end

	local owner = rule.source or start > 0 and places.modelFrame() or callee
	local record = recordOf(owner --[[@as function]], start)
	local self = setmetatable({
		home = home,
		cells = cells,
		last = cells and #cells or home.count,
		request = { callee = callee, arguments = rule.arguments },
		method = method,
		record = record,
		exits = 0,
		names = #home.names,
		needsCells = not rule.needsNoCells,
	}, Loop)
	record.turns = record.turns + self.last
	-- Agents are run by Lua, and read the cells at every step.
	if next(home.placements) and not isForced then return nil end
	if record.pause > 0 then
		record.pause = record.pause - 1
		home.compilableTurns = 0
		return nil
	end
	if isTooShort(self) or not (isInColumns(home) or moveToColumns(self)) then return nil end
	self.isCompiled = advance(self, 1)
	return self
end

return rules
