-- The members of one CellularSpace or Society: their attributes, and the tables that stand for them.
--
-- A member is a row. Its handle, the table that a model sees, is made when Lua first asks for it,
-- and is the same table ever after. `store.homes` decides where each attribute is kept.

local column = require("store.column")
local gathering = require("store.gathering")
local homes = require("store.homes")
local object = require("base.object")

local rawget, rawset, spend = rawget, rawset, homes.spend

local store = {}

---What a store needs to know of cells, or of agents.
---@class MemberKind
---@field fields fun(self: Store): string[] What a handle needs room for, besides the attributes.
---@field finish fun(self: Store, handle: table, row: integer) Completes a new handle, and sets its metatable.
---@field moved? fun(self: Store) Called when every attribute has moved to the tables.

---@class Store
---@field count integer The number of rows.
---@field kind MemberKind
---@field handles table<integer, table> By row.
---@field isWhole boolean Whether every row has its handle.
---@field isPinned? boolean Whether the attributes must stay in the tables.
---@field privates table<any, true> The fields that some handle has been given, and that are no attributes.
---@field columns table<any, Column> The attributes that are in columns.
---@field names any[] Every attribute that a member has had, in the order of their arrival.
---@field known table<any, true> The same, as a set.
---@field isSuspended? boolean Whether nothing may move, since a snapshot is still being loaded.
---@field credit number How much more slow access it takes to move the attributes to the tables.
---@field blank? fun(row: integer): table Makes an empty handle.
---@field blankSize? integer For how many fields that has room.
---@field indexers table<metatable, any> The metatables of the handles, each with its own `__index`.

---What a handle costs, where one access through a metatable costs one.
local HANDLE_COST = 8

---@param count integer
---@param kind MemberKind
---@return Store
function store.new(count, kind)
	return {
		count = count,
		kind = kind,
		handles = {},
		isWhole = count == 0 and not homes.isForced,
		columns = {},
		names = {},
		known = {},
		privates = {},
		credit = homes.credit(count),
		indexers = {},
	}
end

---Records that some member has an attribute.
---@param self Store
---@param name any
function store.note(self, name)
	if self.known[name] then return end
	self.known[name], self.names[#self.names + 1] = true, name
end

---Gives every member an attribute that none has yet.
---@param self Store
---@param name any
---@param values Column A row for each member. The store takes it over.
function store.define(self, name, values)
	store.note(self, name)
	self.columns[name] = values
	if self.isWhole or type(name) ~= "string" and not self.isSuspended then
		return homes.toTables(self, name)
	end
	homes.route(self)
end

---@param self Store
---@param row integer
---@return table?
local function makeHandle(self, row)
	if row < 1 then return nil end
	spend(self, HANDLE_COST)
	if not self.isWhole then store.adopt(self, row, homes.blankFor(self)(row)) end
	return self.handles[row]
end

---The member in a row; nil if there is no such row.
---@param self Store
---@param row integer
---@return any
function store.handle(self, row) return self.handles[row] or makeHandle(self, row) end

store.handles = homes.allHandles

---The handles that exist, in the order of their rows. Do not change the list.
---@param self Store
---@return any[]
function store.made(self)
	if self.isWhole then return self.handles end
	local made = {}
	for row in pairs(self.handles) do
		made[#made + 1] = row
	end
	table.sort(made)
	for at, row in ipairs(made) do
		made[at] = self.handles[row]
	end
	return made
end

---Adds a row at the end.
---@param self Store
---@param handle? table Its handle, if it has one already. Its fields become attributes.
---@return integer row
function store.append(self, handle)
	local row = self.count + 1
	self.count, self.credit = row, self.credit + 1
	for name, values in pairs(self.columns) do
		column.grow(values, row, handle and rawget(handle, name))
		if handle then rawset(handle, name, nil) end
	end
	if handle then
		rawset(handle, "index_", row)
	elseif self.isWhole then
		handle = { index_ = row }
		self.kind.finish(self, handle, row)
	end
	self.handles[row] = handle
	return row
end

---Keeps every attribute in its column, while a snapshot's members are still to be adopted.
---@param self Store
function store.suspend(self) self.isSuspended = true end

---@param self Store
function store.resume(self)
	self.isSuspended = nil
	for _, name in ipairs(self.names) do
		if type(name) ~= "string" then homes.toTables(self, name) end
	end
end

---Makes an empty table the handle of a row.
---@param self Store
---@param row any
---@param handle table
---@return boolean isDone False if there is no such row, or it has a handle.
function store.adopt(self, row, handle)
	if type(row) ~= "number" or row < 1 or row > self.count or self.handles[row] then return false end
	self.handles[row], handle.index_ = handle, row
	self.kind.finish(self, handle, row)
	return true
end

---A member's own value of an attribute, whatever it may inherit.
---@param self Store
---@param row integer
---@param name any
---@return any
function store.get(self, row, name)
	local values, handle = self.columns[name], self.handles[row]
	if values then return (column.get(values, row)) end
	return handle and rawget(handle, name)
end

---@param self Store
---@param row integer
---@param name any
---@param value any
function store.set(self, row, name, value)
	if not self.known[name] then
		store.note(self, name)
		if not self.isWhole then store.define(self, name, column.new(self.count)) end
	end
	local values = self.columns[name]
	if values then return column.set(values, row, value) end
	rawset(self.handles[row], name, value)
end

---The members' own values of an attribute, by row. Do not write to it, and copy it to keep it.
---@param self Store
---@param name any
---@param later? Gathering One over the handles, which will fill the column if the attribute is in the tables.
---@return Column
function store.column(self, name, later)
	if self.columns[name] then return self.columns[name] end
	if not self.isWhole then return column.new(self.count) end
	return later and gathering.add(later, name, rawget) or gathering.column(self.handles, name, rawget)
end

---Sets a field that a handle lacks. A private field is no attribute, unless a file has given it.
---@param self Store
---@param handle Member
---@param name any
---@param value any
function store.assign(self, handle, name, value)
	if self.columns[name] then
		column.set(self.columns[name], handle.index_, value)
		spend(self, 1)
	elseif self.known[name] or name == nil or name ~= name then
		rawset(handle, name, value)
	elseif object.isPrivate(name) then
		self.privates[name] = true
		rawset(handle, name, value)
	else
		store.set(self, handle.index_, name, value)
	end
end

---The names of a member's attributes that are in columns, and so not among the fields of its handle.
---@param self Store
---@param row integer
---@return any[]
function store.hiddenKeys(self, row)
	local names = {}
	for name, values in pairs(self.columns) do
		if column.get(values, row) ~= nil then names[#names + 1] = name end
	end
	return names
end

return store
