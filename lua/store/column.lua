-- The values of one attribute, with a row for each cell or agent.
--
-- The engine holds numbers as they are, and a code for every other value. The list of what the
-- codes stand for stays here, so a column can hold anything.

local loopCopies = require("base.loop_copies")
local native = require("base.native")

local type = type
local codeAt, numberAt, write = native.column_code, native.column_number, native.column_set

local column = {}

---@class Column
---@field handle Handle
---@field values any[] What each code stands for: nil, false, true, and then others. It only grows, so copies share it.
---@field codes table<any, integer> The inverse of `values`.

local NIL, FALSE, TRUE = 1, 2, 3

---Lets the collector count a column's rows, which it cannot see, towards its next run.
---@param self Column
---@return Column
local function weighed(self)
	local kilobytes = native.column_bytes(self.handle) / 1024
	if kilobytes >= 64 then collectgarbage("step", kilobytes) end
	return self
end

---Makes a column of the engine's rows.
---@param handle? Handle Without one, the caller must set the column's `handle`.
---@param others? any[] What the codes from four on stand for.
---@return Column
function column.wrap(handle, others)
	-- The first place stands for nil. It is filled so that the list has a length.
	local values, codes = { false, false, true }, { [false] = FALSE, [true] = TRUE }
	for at, value in ipairs(others or {}) do
		values[TRUE + at], codes[value] = value, TRUE + at
	end
	local self = { handle = handle, values = values, codes = codes }
	return handle and weighed(self) or self
end

---What the codes from four on stand for.
---@param self Column
---@return any[]
function column.others(self) return table.move(self.values, TRUE + 1, #self.values, 1, {}) end

---A value as the engine takes it.
---@param self Column
---@param value any
---@return integer code Zero for a number.
---@return number number
local function encode(self, value)
	if type(value) == "number" then return 0, value end
	if value == nil then return NIL, 0 end
	local code = self.codes[value]
	if not code then
		code = #self.values + 1
		self.values[code], self.codes[value] = value, code
	end
	return code, 0
end
column.encode = encode

---The inverse of `encode`.
---@param self Column
---@param code integer
---@param number number
---@return any
function column.decode(self, code, number)
	if code == 0 then return number end
	if code ~= NIL then return self.values[code] end
	return nil
end

---@param self Column
---@return integer
function column.highestCode(self) return #self.values end

---Whether all the codes above one stand for texts.
---@param self Column
---@param code integer
---@return boolean
function column.hasOnlyTexts(self, code)
	for at = math.max(code, TRUE) + 1, #self.values do
		if type(self.values[at]) ~= "string" then return false end
	end
	return true
end

---Makes a column share the codes of another, so that the engine can compare their rows.
---@param self Column
---@param other Column
---@return boolean isDone False if a row has something other than nil, a boolean, a number or a text.
function column.adoptCodes(self, other)
	if self.values == other.values then return true end
	local codes = native.buffer(#self.values)
	for code, value in ipairs(self.values) do
		codes[code] = code <= TRUE and code or type(value) == "string" and encode(other, value) or 0
	end
	if not native.column_recode(self.handle, codes) then return false end
	self.values, self.codes = other.values, other.codes
	return true
end

---A column with other rows and the same codes.
---@param self Column
---@param handle Handle
---@return Column
local function sibling(self, handle) return { handle = handle, values = self.values, codes = self.codes } end

---@param length integer
---@param value? any What every row holds.
---@return Column
function column.new(length, value)
	local self = column.wrap()
	self.handle = native.column_new(length, encode(self, value))
	return self
end

---@param self Column
---@return integer
function column.length(self) return (native.column_length(self.handle)) end

---@param self Column
---@param row integer
---@return any value Nil past the end.
local function get(self, row)
	local code = codeAt(self.handle, row)
	if code == 0 then return (numberAt(self.handle, row)) end
	if code == NIL then return nil end
	return self.values[code]
end
column.get = get

---@param self Column
---@param row integer One that the column has.
---@param value any
local function set(self, row, value) write(self.handle, row, encode(self, value)) end
column.set = set

---Adds rows, up to a length.
---@param self Column
---@param length integer
---@param value? any What the new rows hold.
function column.grow(self, length, value) native.column_resize(self.handle, length, encode(self, value)) end

---A copy, which takes no memory until one of the two is written.
---@param self Column
---@return Column
function column.copy(self) return sibling(self, native.column_copy(self.handle)) end

---The column itself if it has no nil, and else a copy with a value in place of each.
---@param self Column
---@param default any
---@return Column
function column.withDefault(self, default)
	if not native.column_may_have_nil(self.handle) then return self end
	return sibling(self, native.column_with_default(self.handle, encode(self, default)))
end

---Some of the rows, in a new order.
---@param self Column
---@param rows Handle A list of the engine's.
---@return Column
function column.pick(self, rows) return weighed(sibling(self, native.column_pick(self.handle, rows))) end

---Frees the rows now, rather than at the collector's next run.
---@param self Column
function column.clear(self) native.column_clear(self.handle) end

---An empty column with room for some rows.
---@param capacity integer
---@return Column
function column.reserve(capacity)
	local self = column.wrap()
	self.handle = native.column_with_capacity(capacity)
	return self
end

column.weigh = weighed

local scattererFor = loopCopies(function(name)
	return function(self, objects)
		for row = 1, column.length(self) do
			local value = get(self, row)
			if value ~= nil then rawset(objects[row], name, value) end
		end
	end
end)

---Gives each object of a list the value of its row, as a field that it does not have yet.
---@param self Column
---@param objects table[]
---@param name any
function column.scatter(self, objects, name) scattererFor(name)(self, objects) end

---The total of the rows, in their order.
---@param self Column
---@return number? total
---@return any culprit The first value that is not a number, if there is no total.
function column.sum(self)
	local total = native.column_sum(self.handle)
	local row = total ~= total and native.column_first_code(self.handle) or 0
	if row > 0 then return nil, get(self, row) end
	return total
end

---How many rows are neither nil nor false.
---@param self Column
---@return integer
function column.countTrue(self) return (native.column_count_true(self.handle)) end

---How many rows have each value, other than nil.
---@param self Column
---@return table<any, integer>
function column.counts(self)
	local counts, listed = {}, sibling(self, native.column_counts(self.handle))
	for at = 1, column.length(listed), 2 do
		local value = get(listed, at)
		if value ~= nil then counts[value] = (counts[value] or 0) + get(listed, at + 1) end
	end
	return counts
end

return column
