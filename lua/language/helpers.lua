-- What translated source calls: Lua 5.3's operators, and the openers of inlined loops.

local display = require("base.display")
local ffi = require("ffi")
local loops = require("base.loops")
local report = require("base.report")
local session = require("base.session")

local helpers = { open = loops.openers, anyKey = next }

local signed, unsigned = ffi.typeof("int64_t"), ffi.typeof("uint64_t")

---@param value any
---@param event string
---@return function?
local function metamethod(value, event)
	local meta = getmetatable(value)
	return type(meta) == "table" and meta[event] or nil
end

---Makes an operator that converts strings and honours a metamethod, as Lua's do.
---@param event string
---@param action string What error messages call it.
---@param apply fun(a: number, b: number): number
---@return fun(a: any, b: any): any
local function operator(event, action, apply)
	return function(a, b)
		local x, y = tonumber(a or false), tonumber(b or false)
		if x and y then return (apply(x, y)) end
		local handler = metamethod(a, event) or metamethod(b, event)
		if handler then return (handler(a, b)) end
		report.fail("attempt to perform " .. action .. " on a " .. (x and type(b) or type(a)) .. " value")
	end
end

---Makes an operator on 64-bit integers.
---@param event string
---@param apply fun(a: any, b: any): any
---@return fun(a: any, b: any): any
local function bitwise(event, apply)
	return operator(event, "bitwise operation", function(a, b)
		if a % 1 ~= 0 or b % 1 ~= 0 then report.fail("number has no integer representation") end
		return (tonumber(signed(apply(signed(a), signed(b))))) --[[@as number]]
	end)
end

---@param bits any
---@param count any Negative to shift right.
---@return any
local function shift(bits, count)
	if count <= -64 or count >= 64 then return 0 end
	return count < 0 and bit.rshift(unsigned(bits) --[[@as any]], -count) or bit.lshift(bits, count)
end

helpers.idiv = operator("__idiv", "arithmetic", function(a, b) return math.floor(a / b) + 0 end)
helpers.band = bitwise("__band", bit.band)
helpers.bor = bitwise("__bor", bit.bor)
helpers.bxor = bitwise("__bxor", bit.bxor)
helpers.shl = bitwise("__shl", shift)
helpers.shr = bitwise("__shr", function(bits, count) return shift(bits, -count) end)

local complement = bitwise("__bnot", bit.bnot)

---@param value any
---@return any
function helpers.bnot(value) return (complement(value, value)) end

---Years and indices go into names again and again, and writing a number is slow.
local SPELT, spellings = 4096, require("table.new")(4096, 0)

---Prepares one side of `..`. Lua cannot name a nil that a call gave, so the name is kept here.
---@param value any
---@param name? string
---@return any
function helpers.operand(value, name)
	if value == nil then session.nilOperand = name end
	if
		type(value) == "number"
		and value >= 0
		and value < SPELT
		and value % 1 == 0
		and not session.hasConcat
	then
		spellings[value] = spellings[value] or tostring(value + 0)
		return spellings[value]
	end
	return (display.plain(value))
end

---Gives its arguments back. Around a call, it keeps the caller's line on the stack.
---@return any ...
function helpers.pass(...) return ... end

---The globals of the calling chunk.
---@return table
function helpers.environment() return (getfenv(2)) end

return helpers
