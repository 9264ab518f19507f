-- Lua 5.3's functions on patterns.
--
-- LuaJIT's differ in two ways. A zero byte ends its patterns. And after a match, its `gmatch`
-- and `gsub` accept an empty one at the same place, so "a,b" has four matches of "[^,]*", not two.

local coerce = require("language.coerce")
local errors = require("base.errors")

local find, gmatch, gsub, match, sub = string.find, string.gmatch, string.gsub, string.match, string.sub
local position, text, type = coerce.position, coerce.text, type

local patterns = {}

---Requires a pattern, and writes its zero bytes as LuaJIT's `%z`.
---@param value any
---@param name string
---@return string
local function patternOf(value, name)
	local pattern = text(value, 2, name)
	if not find(pattern, "\0", 1, true) then return pattern end
	local pieces, at, setStart = {}, 1, nil
	while at <= #pattern do
		local piece = match(pattern, setStart and "^%%." or "^%%b..", at)
			or match(pattern, setStart and "^[^]]%-[^]]" or "^%[%^?", at)
			or match(pattern, "^%%?.", at)
		at = at + #piece
		if not setStart and find(piece, "^%[") then
			setStart = at
		elseif setStart and piece == "]" and at > setStart + 1 then
			setStart = nil
		elseif setStart and find(piece, "^%z%-%Z") then
			piece = "%z\1" .. sub(piece, 2)
		elseif setStart and find(piece, "^.%-%z") then
			piece = piece == "\0-\0" and "%z" or "\2-\1" -- A range that runs backwards is empty.
		elseif piece == "\0" or piece == "%\0" then
			piece = "%z"
		end
		pieces[#pieces + 1] = piece
	end
	return (table.concat(pieces))
end

---Whether a match of a pattern may be empty. Such a pattern either matches "" or has a `%f`.
---@param pattern string
---@return boolean
local function mayBeEmpty(pattern)
	local isValid, start = pcall(find, "", pattern)
	return isValid and start ~= nil or find(pattern, "%f", 1, true) ~= nil
end

---The next match. An empty one at the very end of the last match is passed over.
---@param subject string
---@param pattern string
---@param ended? integer The last position of the last match.
---@return any[]? found Its first and last positions, and then its captures, or else its text.
local function nextMatch(subject, pattern, ended)
	local found = { find(subject, pattern, (ended or 0) + 1) }
	if ended and found[2] == ended then found = { find(subject, pattern, ended + 2) } end
	if not found[1] then return nil end
	found[3] = found[3] or sub(subject, found[1], found[2])
	return found
end

---@param subject string
---@param pattern string
---@param start? integer
---@param isPlain? boolean
---@return any ...
function patterns.find(subject, pattern, start, isPlain)
	subject, start = text(subject, 1, "find"), position(start, 3, "find", 1)
	return find(subject, isPlain and text(pattern, 2, "find") or patternOf(pattern, "find"), start, isPlain)
end

---@param subject string
---@param pattern string
---@param start? integer
---@return any ...
function patterns.match(subject, pattern, start)
	return match(text(subject, 1, "match"), patternOf(pattern, "match"), position(start, 3, "match", 1))
end

---@param subject string
---@param pattern string
---@return fun(): ...
local function matches(subject, pattern)
	local ended
	return function()
		local found = nextMatch(subject, pattern, ended)
		if not found then return end
		ended = found[2]
		return table.unpack(found, 3)
	end
end

---@param subject string
---@param pattern string
---@return fun(): ...
function patterns.gmatch(subject, pattern)
	subject, pattern = text(subject, 1, "gmatch"), patternOf(pattern, "gmatch")
	if sub(pattern, 1, 1) == "^" then pattern = "%" .. pattern end
	if mayBeEmpty(pattern) then return (matches(subject, pattern)) end
	return (gmatch(subject, pattern))
end

---Wraps the function or the table that `gsub` is given, so that a number from it is written as Lua 5.3 does.
---@param replacement function|table
---@return fun(...): string|false|nil
local function checkedReplacement(replacement)
	return function(...)
		local value
		if type(replacement) == "table" then
			value = replacement[...]
		else
			value = replacement(...)
		end
		return value
			and (coerce.toText(value) or errors.fail("invalid replacement value (a " .. type(value) .. ")"))
	end
end

---A replacement string with the captures of a match in it.
---@param template string
---@param whole string
---@param found any[]
---@return string
local function expand(template, whole, found)
	return (
		gsub(template, "%%(.?)", function(mark)
			if mark == "%" then return mark end
			if mark == "0" then return whole end
			if not find(mark, "%d") then errors.fail("invalid use of '%' in replacement string") end
			return found[mark + 2]
				or errors.fail("invalid capture index %" .. mark .. " in replacement string")
		end)
	)
end

---`gsub` written in Lua, for the cases in which LuaJIT's own differs.
---@param subject string
---@param pattern string
---@param replacement string|function
---@param limit integer
---@return string
---@return integer count
local function substitute(subject, pattern, replacement, limit)
	if sub(pattern, 1, 1) == "^" then limit = math.min(limit, 1) end
	local pieces, count, ended = {}, 0, nil
	while count < limit do
		local found = nextMatch(subject, pattern, ended)
		if not found then break end
		local whole = sub(subject, found[1], found[2])
		pieces[2 * count + 1] = sub(subject, (ended or 0) + 1, found[1] - 1)
		pieces[2 * count + 2] = type(replacement) == "string" and expand(replacement, whole, found)
			or replacement(table.unpack(found, 3))
			or whole
		count, ended = count + 1, found[2]
	end
	return table.concat(pieces) .. sub(subject, (ended or 0) + 1), count
end

---@param subject string
---@param pattern string
---@param replacement string|number|table|function
---@param limit? integer
---@return string
---@return integer count
function patterns.gsub(subject, pattern, replacement, limit)
	subject, pattern = text(subject, 1, "gsub"), patternOf(pattern, "gsub")
	limit = position(limit, 4, "gsub", #subject + 1)
	local template, kind = coerce.toText(replacement), type(replacement)
	if not (template or kind == "table" or kind == "function") then
		coerce.refuseType(replacement, 3, "gsub", "string/function/table")
	end
	local given = template or checkedReplacement(replacement --[[@as table]])
	-- LuaJIT takes a stray `%` for an escape, where Lua refuses it.
	local hasStray = template
		and find(template, "%", 1, true)
		and find(gsub(template, "%%[%d%%]", ""), "%", 1, true)
	if hasStray or mayBeEmpty(pattern) then return substitute(subject, pattern, given, limit) end
	return gsub(subject, pattern, given, limit)
end

return patterns
