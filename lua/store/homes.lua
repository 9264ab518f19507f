-- Where the attributes of a store are kept. Each has one home at a time:
--
-- - In its column, it costs at most eight bytes a row, and the engine reads it without touching a
--   handle. A handle reaches it through its metatable, which is slow.
-- - In the tables, it is an ordinary field of each handle, which is what LuaJIT runs fastest.
--   Then all handles exist.
--
-- Attributes start in columns. They move to the tables when Lua loops over all members, or has
-- spent as much on the slow way as the move would cost. They move back for compiled rules.

local column = require("store.column")
local gathering = require("store.gathering")
local memory = require("base.memory")
local tableNew = require("table.new")

local rawget, rawset = rawget, rawset

local homes = {}

---In a store this small, the tables are always worth their cost.
local SMALL = 4096

---What a handle with few attributes takes.
local HANDLE_BYTES = 176

---Tests set this to "columns", "tables" or "random", to show that no model can tell the homes apart.
local FORCED = os.getenv("TERRARS_HOMES")
homes.isForced = FORCED ~= nil

---How much slow access a new store allows before its attributes move. Below zero, they move at once.
---@param count integer
---@return number
function homes.credit(count) return FORCED and 0 or count - SMALL end

---@type fun(self: Store, cost: number)
local spend

---@param index table|function An `__index`.
---@param handle? table
---@param name any
---@return any
local function lookUp(index, handle, name)
	if type(index) == "table" then return index[name] end
	return (index(handle, name))
end

---Makes the handles look in the columns first, for as long as there are any.
---@param self Store
local function route(self)
	local columns = self.columns
	for meta, inherited in pairs(self.indexers) do
		meta.__index = next(columns) == nil and inherited
			or function(handle, name)
				if columns[name] then
					local value = column.get(columns[name], handle.index_)
					spend(self, 1)
					if value ~= nil then return value end
				end
				return (lookUp(inherited, handle, name))
			end
	end
end
homes.route = route

---Lets the handles with a metatable read the columns. The caller's `__newindex` must call `store.assign`.
---@param self Store
---@param meta metatable
function homes.serve(self, meta)
	self.indexers[meta] = meta.__index
	route(self)
end

---What the handles with a metatable give for a name that they lack. It must not be that of a getter.
---@param self Store
---@param meta metatable
---@param name any
---@return any
function homes.inherited(self, meta, name) return (lookUp(self.indexers[meta], nil, name)) end

local BLANK = "local nothing return function(row) return {index_ = row, %s} end"

---A function that makes an empty handle, with room for all that it will hold in the tables. Handles that
---are made one by one get that room too, since LuaJIT's code is slow for tables of several shapes.
---@param self Store
---@return fun(row: integer): table
local function blankFor(self)
	local own = self.kind.fields(self)
	if self.blank and self.blankSize == #own + #self.names then return self.blank end
	local fields = {}
	for _, names in ipairs({ own, self.names }) do
		for _, name in ipairs(names) do
			if type(name) == "string" then fields[#fields + 1] = string.format("[%q] = nothing", name) end
		end
	end
	self.blank = assert(load(BLANK:format(table.concat(fields, ", ")), "=terrars:handle"))()
	self.blankSize = #own + #self.names
	return self.blank
end
homes.blankFor = blankFor

---Makes the handles that are missing.
---@param self Store
local function complete(self)
	if self.isWhole then return end
	memory.need(HANDLE_BYTES * self.count)
	local made, handles, blank, finish =
		self.handles, tableNew(self.count, 0), blankFor(self), self.kind.finish
	for row = 1, self.count do
		local handle = made[row]
		if not handle then
			handle = blank(row)
			finish(self, handle, row)
		end
		handles[row] = handle
	end
	self.handles, self.isWhole = handles, true
end

---Moves an attribute to the tables, unless it is there.
---@param self Store
---@param name any
function homes.toTables(self, name)
	local values = self.columns[name]
	if not values then return end
	complete(self)
	column.scatter(values, self.handles, name)
	self.columns[name] = nil
	route(self)
end

---Moves an attribute to its column, unless it is there.
---@param self Store
---@param name string
local function toColumn(self, name)
	if self.columns[name] or self.isPinned then return end
	self.columns[name] = self.isWhole and gathering.column(self.handles, name, rawget)
		or column.new(self.count)
	for _, handle in pairs(self.handles) do
		rawset(handle, name, nil)
	end
	route(self)
end

---Moves every attribute to its column.
---@param self Store
function homes.toColumns(self)
	for _, name in ipairs(self.names) do
		if type(name) == "string" then toColumn(self, name) end
	end
end

---Allows as much slow access as at the start, since a loop has just gained from the columns.
---@param self Store
function homes.renewCredit(self) self.credit = homes.credit(self.count) end

---@param self Store
local function moveAll(self)
	complete(self)
	for _, name in ipairs(self.names) do
		homes.toTables(self, name)
	end
	if self.kind.moved then self.kind.moved(self) end
end

---Moves every attribute to the tables for good, since some handle can no longer read a column.
---@param self Store
function homes.pin(self)
	if not self.isPinned then moveAll(self) end
	self.isPinned = true
end

---A simple generator of its own, since the run's must not be disturbed.
local chance = 1

---Puts the attributes where a test wants them.
---@param self Store
local function force(self)
	if FORCED == "tables" then return moveAll(self) end
	chance = chance * 16807 % 2147483647
	local name = self.names[chance % (#self.names + 1)]
	-- Rarely enough that all the moves of a loop cost about as much as the loop.
	if FORCED ~= "random" or type(name) ~= "string" or chance / 2147483647 > 8 / (self.count + 24) then
		return
	end
	if self.columns[name] then return homes.toTables(self, name) end
	toColumn(self, name)
end

---Pays for some slow access. Call it where no column is about to be written.
function spend(self, cost)
	if self.isSuspended then return end
	if FORCED then return force(self) end
	self.credit = self.credit - cost
	if self.credit >= 0 then return end
	if not memory.hasRoom(2 * HANDLE_BYTES * self.count) then
		self.credit = self.count
		return
	end
	moveAll(self)
	-- Code that was compiled for the slow way would stay in front of the fast one.
	if self.count > SMALL then jit.flush() end
end
homes.spend = spend

---All the members by row, for a loop in Lua. Do not change the list.
---@param self Store
---@return any[]
function homes.allHandles(self)
	if FORCED then
		complete(self)
		force(self)
	elseif not self.isWhole or next(self.columns) ~= nil then
		moveAll(self)
	end
	return self.handles
end

return homes
