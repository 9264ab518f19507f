-- Lua 5.3's conversions between numbers and strings, and its checks of the library's arguments.
--
-- An argument is named by its position and its function, as in Lua's own messages.

local display = require("base.display")
local errors = require("base.errors")

local abs, byte, find, floor, max, min = math.abs, string.byte, string.find, math.floor, math.max, math.min
local getmetatable, rawget, tonumber, tostring, type = debug.getmetatable, rawget, tonumber, tostring, type

local coerce = {}

local ZERO = byte("0")

---A field of a value's metatable, even one that `__metatable` hides.
---@param value any
---@param event string
---@return any
function coerce.metafield(value, event)
	local meta = getmetatable(value)
	return meta and rawget(meta, event)
end

---Whether a text that LuaJIT reads as a number is one that Lua refuses: "inf", "nan" or "0b101".
---@param text string
---@param number number
---@return boolean
local function isForeignNumeral(text, number)
	if number - number ~= 0 then return find(text, "[nN]") ~= nil end
	local mayBeBinary = byte(text) <= ZERO and (find(text, "b", 1, true) or find(text, "B", 1, true))
	return mayBeBinary and find(text, "^%s*[-+]?0[bB]") ~= nil or false
end

---A number, or the number that a string spells.
---@param value any
---@return number?
local function toNumber(value)
	if type(value) == "number" then return value end
	local number = type(value) == "string" and tonumber(value)
	return number and not isForeignNumeral(value, number) and number or nil
end
coerce.toNumber = toNumber

---Whether a number is whole, and within the range of Lua's integers.
---@param number number
---@return boolean
local function isWhole(number) return floor(number) == number and abs(number) <= 2 ^ 63 and number ~= 2 ^ 63 end
coerce.isWhole = isWhole

---The texts of small whole numbers are kept. Models often join years and indices into names, and
---turning a number into text is slow.
local KEPT_TEXTS, numberTexts = 4096, require("table.new")(4096, 0)

---A string, or the text of a number. LuaJIT would write 10^15 as 1e+15, and a negated zero as -0.
---@param value any
---@return string?
local function toText(value)
	if type(value) == "string" then return value end
	if type(value) ~= "number" then return nil end
	if not (value >= 0 and value < KEPT_TEXTS and value % 1 == 0) then
		return (tostring(display.plain(value)))
	end
	numberTexts[value] = numberTexts[value] or tostring(value + 0)
	return numberTexts[value]
end
coerce.toText = toText

---Lua's `tostring`.
---@param value any
---@return string
function coerce.tostring(value)
	local text = toText(value)
	if text then return text end
	local describe, name = coerce.metafield(value, "__tostring"), coerce.metafield(value, "__name")
	if describe then
		text = toText((describe(value)))
		if not text then errors.fail("'__tostring' must return a string") end
		return text --[[@as string]]
	end
	return type(name) == "string" and string.format("%s: %p", name, value) or tostring(value)
end

---@param at integer
---@param name string
---@param reason string
function coerce.refuse(at, name, reason)
	errors.fail(string.format("bad argument #%d to '%s' (%s)", at, name, reason))
end

---@param value any
---@param at integer
---@param name string
---@param expected string
---@return any nothing
function coerce.refuseType(value, at, name, expected)
	coerce.refuse(at, name, expected .. " expected, got " .. type(value))
end

local refuseType = coerce.refuseType

---Requires a string or a number, and gives a string.
---@param value any
---@param at integer
---@param name string
---@return string
function coerce.text(value, at, name)
	if type(value) == "string" then return value end
	return toText(value) or refuseType(value, at, name, "string")
end

---Requires a number, or a string that spells one.
---@param value any
---@param at integer
---@param name string
---@return number
function coerce.number(value, at, name) return toNumber(value) or refuseType(value, at, name, "number") end

---Requires a whole number. LuaJIT would drop a fraction in silence.
---@param value any
---@param at integer
---@param name string
---@param default? integer What nil stands for, if it is allowed.
---@return integer
local function whole(value, at, name, default)
	if value == nil and default then return default end
	local number = toNumber(value) or refuseType(value, at, name, "number")
	if not isWhole(number) then coerce.refuse(at, name, "number has no integer representation") end
	return number
end
coerce.whole = whole

---Like `coerce.whole`, but brought within the 32 bits that LuaJIT reads of a position or a count.
---@param value any
---@param at integer
---@param name string
---@param default? integer
---@return integer
function coerce.position(value, at, name, default)
	if value == nil and default then return default end
	return (max(min(whole(value, at, name), 2 ^ 31 - 1), 1 - 2 ^ 31))
end

return coerce
