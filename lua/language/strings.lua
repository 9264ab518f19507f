-- Lua 5.3's `string` library, around LuaJIT's. See also `language.patterns` and `language.packing`.

local coerce = require("language.coerce")
local errors = require("base.errors")

local byte, char, format, rep, sub = string.byte, string.char, string.format, string.rep, string.sub
local position, select, text = coerce.position, select, coerce.text

local strings = {}

for _, name in ipairs({ "len", "lower", "reverse", "upper" }) do
	local original = string[name]
	strings[name] = function(value) return (original(text(value, 1, name))) end
end

for _, name in ipairs({ "pack", "packsize", "unpack" }) do
	strings[name] = function(...) return require("language.packing")[name](...) end
end

---@param value string
---@param first integer
---@param last? integer
---@return string
function strings.sub(value, first, last)
	return (sub(text(value, 1, "sub"), position(first, 2, "sub"), position(last, 3, "sub", -1)))
end

---@param value string
---@param first? integer
---@param last? integer
---@return integer? ...
function strings.byte(value, first, last)
	value, first = text(value, 1, "byte"), position(first, 2, "byte", 1)
	if last ~= nil then return byte(value, first, position(last, 3, "byte")) end
	local code = byte(value, first)
	if code then return code end
end

---@param value any
---@param at integer
---@return string
local function character(value, at)
	local code = coerce.whole(value, at, "char")
	if code < 0 or code > 255 then coerce.refuse(at, "char", "value out of range") end
	return (char(code))
end

---@param ... integer
---@return string
function strings.char(...)
	if select("#", ...) == 1 then return (character(..., 1)) end
	local pieces = { ... } ---@type any[]
	for at = 1, select("#", ...) do
		pieces[at] = character(pieces[at], at)
	end
	return (table.concat(pieces))
end

---@param value string
---@param count integer
---@param separator? string
---@return string
function strings.rep(value, count, separator)
	value, count = text(value, 1, "rep"), position(count, 2, "rep")
	separator = separator == nil and "" or text(separator, 3, "rep")
	if (#value + #separator) * count >= 2 ^ 31 - 1 then errors.fail("resulting string too large") end
	return (rep(value, count, separator))
end

---@alias Converter fun(value: any, at: integer): any

---@type Converter
local function asWhole(value, at) return (coerce.whole(value, at, "format")) end

---@type Converter
local function asNumber(value, at) return coerce.number(value, at, "format") + 0 end

---LuaJIT's `%f` writes wrong digits for numbers below about 1e-152. A format has at most 99 decimals,
---so such a number can be written as zero.
---@type Converter
local function asFixed(value, at)
	local number = asNumber(value, at)
	return math.abs(number) < 1e-120 and number * 0 or number
end

---@type Converter
local function asLiteral(value, at)
	local kind = type(value)
	if kind == "string" then return (format("%q", value)) end
	if kind == "number" then return (format(coerce.isWhole(value) and "%d" or "%a", value)) end
	if kind ~= "nil" and kind ~= "boolean" then coerce.refuse(at, "format", "value has no literal form") end
	return (tostring(value))
end

---@type Converter
local function asPadded(value, at)
	local shown = coerce.tostring(value)
	if string.find(shown, "\0", 1, true) then coerce.refuse(at, "format", "string contains zeros") end
	return shown
end

---@type table<string, Converter>
local CONVERTERS = { s = coerce.tostring, q = asLiteral, f = asFixed }
for letter in string.gmatch("cdiouxX", ".") do
	CONVERTERS[letter] = asWhole
end
for letter in string.gmatch("aAeEgG", ".") do
	CONVERTERS[letter] = asNumber
end

---A format that has been parsed, with the conversion that each of its arguments needs.
---@class FormatPlan
---@field [integer] Converter One for each argument.
---@field pattern string The format for LuaJIT.

---@type table<string, FormatPlan>
local plans = setmetatable({}, { __mode = "v" })

---@param pattern string
---@return FormatPlan
local function planFor(pattern)
	local plan = { pattern = "" }
	plan.pattern = string.gsub(pattern, "%%([-+ #0]*%d?%d?%.?%d?%d?)(.?)", function(modifiers, letter)
		if modifiers == "" and letter == "%" then return nil end
		plan[#plan + 1] = letter == "s" and modifiers ~= "" and asPadded
			or CONVERTERS[letter]
			or errors.fail("invalid option '%" .. modifiers .. letter .. "' to 'format'")
		return letter == "q" and "%s" or nil
	end)
	plans[pattern] = plan
	return plan
end

---Up to this many arguments are converted by recursion, which makes no garbage. More go through a
---table, since the recursion's stack grows with the square of their number.
local FEW = 16

---@param plan FormatPlan
---@param at integer
---@param value any
---@return any ...
local function converted(plan, at, value, ...)
	if plan[at + 1] then return plan[at](value, at + 1), converted(plan, at + 1, ...) end
	return (plan[at](value, at + 1))
end

---@param pattern string
---@param ... any
---@return string
function strings.format(pattern, ...)
	pattern = text(pattern, 1, "format")
	local plan, count = plans[pattern] or planFor(pattern), select("#", ...)
	if plan[count + 1] then coerce.refuse(count + 2, "format", "no value") end
	if not plan[1] then return (format(plan.pattern)) end
	if #plan <= FEW then return (format(plan.pattern, converted(plan, 1, ...))) end
	local values = { ... }
	for at, convert in ipairs(plan) do
		values[at] = convert(values[at], at + 1)
	end
	return (format(plan.pattern, table.unpack(values, 1, #plan)))
end

---Whether a string ends with another.
---@param value string
---@param ending string
---@return boolean
function strings.endswith(value, ending) return ending == "" or value:sub(-#ending) == ending end

return strings
