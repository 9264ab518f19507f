-- Lua 5.3's `utf8` library, which LuaJIT lacks.

local coerce = require("language.coerce")
local errors = require("base.errors")

local utf8 = { charpattern = "[\0-\x7F\xC2-\xF4][\x80-\xBF]*" }

local MAX_CODE = 0x10FFFF

---The least code point of each length. A longer encoding of a smaller one is invalid.
local LEAST = { 0, 0x80, 0x800, 0x10000 }

---@param text string
---@param at integer
---@return boolean
local function continues(text, at)
	local byte = string.byte(text, at)
	return byte ~= nil and byte >= 0x80 and byte < 0xC0
end

---@param text string
---@param at integer
---@return integer? code Nil if the bytes are not UTF-8.
---@return integer after
local function decode(text, at)
	local lead = string.byte(text, at)
	if lead < 0x80 then return lead, at + 1 end
	if lead < 0xC0 or lead >= 0xF8 then return nil, at end

	local length = lead < 0xE0 and 2 or lead < 0xF0 and 3 or 4
	local code = lead % 2 ^ (7 - length)
	for next = at + 1, at + length - 1 do
		if not continues(text, next) then return nil, at end
		code = code * 64 + string.byte(text, next) % 64
	end
	return code >= LEAST[length] and code <= MAX_CODE and code or nil, at + length
end

---@param text string
---@param position integer Negative to count from the end.
---@return integer
local function absolute(text, position) return position >= 0 and position or math.max(#text + position + 1, 0) end

---@param ... integer
---@return string
function utf8.char(...)
	local pieces = { ... } ---@type any[]
	for at = 1, select("#", ...) do
		local code = coerce.whole(pieces[at], at, "char")
		if code < 0 or code > MAX_CODE then coerce.refuse(at, "char", "value out of range") end
		local length = code < LEAST[2] and 1 or code < LEAST[3] and 2 or code < LEAST[4] and 3 or 4
		local tail = ""
		for _ = 2, length do
			tail, code = string.char(0x80 + code % 64) .. tail, math.floor(code / 64)
		end
		pieces[at] = string.char(length == 1 and code or 256 - 2 ^ (8 - length) + code) .. tail
	end
	return table.concat(pieces)
end

---@param text string
---@param first? integer
---@param last? integer
---@return integer ...
function utf8.codepoint(text, first, last)
	text = coerce.text(text, 1, "codepoint")
	local at = absolute(text, coerce.whole(first, 2, "codepoint", 1))
	last = absolute(text, coerce.whole(last, 3, "codepoint", at))
	if at < 1 or last > #text then errors.fail("bad argument to 'codepoint' (out of range)") end
	local codes = {}
	while at <= last do
		local code, after = decode(text, at)
		if not code then errors.fail("invalid UTF-8 code") end
		codes[#codes + 1], at = code, after
	end
	return table.unpack(codes)
end

---@param text string
---@return fun(): integer?, integer?
function utf8.codes(text)
	text = coerce.text(text, 1, "codes")
	local at = 1
	return function()
		if at > #text then return nil end
		local position, code, after = at, decode(text, at)
		if not code or continues(text, after) then errors.fail("invalid UTF-8 code") end
		at = after
		return position, code
	end
end

---@param text string
---@param first? integer
---@param last? integer
---@return integer? count
---@return integer? firstInvalid
function utf8.len(text, first, last)
	text = coerce.text(text, 1, "len")
	local at, count = absolute(text, coerce.whole(first, 2, "len", 1)), 0
	last = absolute(text, coerce.whole(last, 3, "len", -1))
	if at < 1 or at > #text + 1 or last > #text then errors.fail("bad argument to 'len' (out of range)") end
	while at <= last do
		local code, after = decode(text, at)
		if not code then return nil, at end
		at, count = after, count + 1
	end
	return count
end

---@param text string
---@param count integer
---@param start? integer
---@return integer?
function utf8.offset(text, count, start)
	text, count = coerce.text(text, 1, "offset"), coerce.whole(count, 2, "offset")
	local at = absolute(text, coerce.whole(start, 3, "offset", count >= 0 and 1 or #text + 1))
	if at < 1 or at > #text + 1 then errors.fail("bad argument #3 to 'offset' (position out of range)") end
	if count ~= 0 and continues(text, at) then errors.fail("initial position is a continuation byte") end

	local direction = count > 0 and 1 or -1
	for _ = 1, count > 0 and count - 1 or -count do
		if at + direction < 1 or at + direction > #text + 1 then return nil end
		repeat
			at = at + direction
		until at == 1 or not continues(text, at)
	end
	while at > 1 and continues(text, at) do
		at = at - 1
	end
	return at
end

return utf8
