-- Lua 5.3's `table` library, which honours metamethods and checks positions. LuaJIT's does neither.

local coerce = require("language.coerce")
local display = require("base.display")
local errors = require("base.errors")

local getmetatable, select, type = debug.getmetatable, select, type
local concat, insert, remove, sort, unpack =
	table.concat, table.insert, table.remove, table.sort, table.unpack
local whole = coerce.whole

local tables = {}

---@param list any
---@param at integer
---@param name string
local function requireTable(list, at, name)
	if type(list) ~= "table" then coerce.refuseType(list, at, name, "table") end
end

---The length of the table that is a function's first argument.
---@param list any
---@param name string
---@return integer
local function lengthOf(list, name)
	requireTable(list, 1, name)
	if getmetatable(list) == nil then return #list end
	local length = coerce.toNumber(#list)
	if not (length and coerce.isWhole(length)) then errors.fail("object length is not an integer") end
	return length --[[@as integer]]
end

---Copies a range, in the direction that loses nothing where it overlaps its target.
---@param from table
---@param first integer
---@param last integer
---@param start integer
---@param to table
---@return table to
local function copy(from, first, last, start, to)
	if start > last or start <= first or from ~= to then
		for at = first, last do
			to[at - first + start] = from[at]
		end
	else
		for at = last, first, -1 do
			to[at - first + start] = from[at]
		end
	end
	return to
end

---@param list table
---@param ... any A value, or a position and a value.
function tables.insert(list, ...)
	local length, count, first, second = lengthOf(list, "insert"), select("#", ...), ...
	if count == 1 then
		list[length + 1] = first
		return
	end
	if count ~= 2 then errors.fail("wrong number of arguments to 'insert'") end
	local at = whole(first, 2, "insert")
	if at < 1 or at > length + 1 then coerce.refuse(2, "insert", "position out of bounds") end
	if getmetatable(list) == nil then
		insert(list, at, second)
	else
		copy(list, at, length, at + 1, list)[at] = second
	end
end

---@param list table
---@param at? integer
---@return any
function tables.remove(list, at)
	local length = lengthOf(list, "remove")
	at = whole(at, 2, "remove", length)
	if at ~= length and (at < 1 or at > length + 1) then
		coerce.refuse(2, "remove", "position out of bounds")
	end
	if at < length and getmetatable(list) == nil then return (remove(list, at)) end
	local value = list[at]
	if at < length then copy(list, at + 1, length, at, list) end
	list[math.max(at, length)] = nil
	return value
end

---@param from table
---@param first integer
---@param last integer
---@param start integer
---@param to? table
---@return table to
function tables.move(from, first, last, start, to)
	if to == nil then to = from end
	first, last, start = whole(first, 2, "move"), whole(last, 3, "move"), whole(start, 4, "move")
	requireTable(from, 1, "move")
	requireTable(to, 5, "move")
	return (copy(from, first, last, start, to))
end

---Whether LuaJIT joins a value as Lua 5.3 does.
---@param value any
---@return boolean
local function joinsAsItIs(value)
	if type(value) ~= "number" then return type(value) == "string" end
	return display.plain(value) == value and 1 / value ~= -math.huge
end

---@param list table
---@param separator? string
---@param first? integer
---@param last? integer
---@return string
function tables.concat(list, separator, first, last)
	local length = lengthOf(list, "concat")
	separator = separator == nil and "" or coerce.text(separator, 2, "concat")
	first, last = whole(first, 3, "concat", 1), whole(last, 4, "concat", length)
	if last < first then return "" end

	local isPlain = getmetatable(list) == nil and first >= 0 and last < 2 ^ 31
	for at = first, last do
		isPlain = isPlain and joinsAsItIs(list[at])
		if not isPlain then break end
	end
	if isPlain then return (concat(list, separator, first, last)) end

	local texts = {}
	for at = first, last do
		local value = list[at]
		texts[at - first + 1] = coerce.toText(value)
			or errors.fail(
				string.format("invalid value (%s) at index %d in table for 'concat'", type(value), at)
			)
	end
	return (concat(texts, separator))
end

---LuaJIT's stack has no room for more results than this.
local MOST_RESULTS = 7997

---@param list table
---@param first? integer
---@param last? integer
---@return any ...
function tables.unpack(list, first, last)
	first = whole(first, 2, "unpack", 1)
	last = last == nil and lengthOf(list, "unpack") or whole(last, 3, "unpack")
	if last < first then return end
	if last - first >= MOST_RESULTS then errors.fail("too many results to unpack") end
	requireTable(list, 1, "unpack")
	if getmetatable(list) == nil and first >= 0 and last < 2 ^ 31 then return unpack(list, first, last) end
	return unpack(copy(list, first, last, 1, {}), 1, last - first + 1)
end

---@param list table
---@param precedes? fun(a: any, b: any): boolean
function tables.sort(list, precedes)
	local length = lengthOf(list, "sort")
	if length <= 1 then return end
	if precedes ~= nil and type(precedes) ~= "function" then
		coerce.refuseType(precedes, 2, "sort", "function")
	end
	if getmetatable(list) == nil then return sort(list, precedes) end

	-- Positions are sorted, since a nil among the items would shorten a list of them.
	local items, positions = copy(list, 1, length, 1, {}), {}
	for at = 1, length do
		positions[at] = at
	end
	sort(positions, function(a, b)
		if precedes then return precedes(items[a], items[b]) end
		return items[a] < items[b]
	end)
	for at = 1, length do
		list[at] = items[positions[at]]
	end
end

return tables
