-- `tonumber`, and the parts of Lua 5.3's `math` library that LuaJIT lacks or treats differently.

local check = require("base.check")
local coerce = require("language.coerce")
local errors = require("base.errors")
local stream = require("random.stream")

local log, max, min, select, type = math.log, math.max, math.min, select, type
local number, toNumber = coerce.number, coerce.toNumber

-- Every number is a double, so integers are the whole numbers that it holds exactly.
---@type table<string, any>
local library = { maxinteger = 2 ^ 53, mininteger = -2 ^ 53 }
local numbers = { library = library }

---@param value any
---@param base? integer
---@return number?
function numbers.tonumber(value, base)
	if base == nil then return (toNumber(value)) end
	base = coerce.whole(base, 2, "tonumber")
	if type(value) ~= "string" then coerce.refuseType(value, 1, "tonumber", "string") end
	if base < 2 or base > 36 then coerce.refuse(2, "tonumber", "base out of range") end

	local sign, digits = string.match(value, "^%s*([-+]?)(%w+)%s*$")
	if not digits then return nil end
	local total = 0
	for at = 1, #digits do
		local digit = tonumber(string.sub(digits, at, at), 36)
		if digit >= base then return nil end
		total = total * base + digit
	end
	return sign == "-" and 0 - total or total
end

---@param value any
---@return integer?
function library.tointeger(value)
	value = toNumber(value)
	return value and value % 1 == 0 and math.abs(value) <= 2 ^ 53 and value + 0 or nil
end

---@param value any
---@return "integer"|"float"|nil
function library.type(value)
	if type(value) ~= "number" then return nil end
	return library.tointeger(value) and "integer" or "float"
end

---@param a integer
---@param b integer
---@return boolean
function library.ult(a, b)
	a, b = coerce.whole(a, 1, "ult"), coerce.whole(b, 2, "ult")
	if (a < 0) == (b < 0) then return a < b end
	return b < 0
end

---@param y number
---@param x? number
---@return number
function library.atan(y, x) return (math.atan2(number(y, 1, "atan"), x == nil and 1 or number(x, 2, "atan"))) end

---LuaJIT's own `log` computes through base 2, which makes `log(1000, 10)` a little less than 3.
---@param value number
---@param base? number
---@return number
function library.log(value, base)
	if type(value) ~= "number" then value = number(value, 1, "log") end
	if base == nil then return (log(value)) end
	base = number(base, 2, "log")
	if base == 2 then return (log(value, 2)) end
	if base == 10 then return (math.log10(value)) end
	return log(value) / log(base)
end

---The greatest or the least of any values that `<` can compare. Of equal ones, it is the first.
---@param name "max"|"min"
---@param ... any
---@return any
local function extreme(name, ...)
	local values, best = { ... }, ...
	for at = 1, max(select("#", ...), 1) do
		local value = values[at]
		local isComparable = type(value) == type(best) and type(value) == "string"
			or coerce.metafield(value, "__lt")
		if type(value) ~= "number" and not isComparable then coerce.refuseType(value, at, name, "number") end
		if at > 1 and (name == "max" and best < value or name == "min" and value < best) then best = value end
	end
	return best
end

-- Where one of two numbers is NaN, Lua gives the first and LuaJIT the second, so they swap places.
for name, choose in pairs({ max = max, min = min }) do
	library[name] = function(...)
		local count, a, b, c, d = select("#", ...), ...
		if type(a) == "number" and type(b) == "number" then
			if count == 2 then return (choose(b, a)) end
			if count == 3 and type(c) == "number" then return (choose(c, choose(b, a))) end
			if count == 4 and type(c) == "number" and type(d) == "number" then
				return (choose(d, choose(c, choose(b, a))))
			end
		end
		return (extreme(name, ...))
	end
end

---@param low? integer
---@param high? integer
---@return number
function library.random(low, high)
	if low == nil then return (stream.unit()) end
	if high == nil then
		low, high = 1, low
	end
	low, high = check.integer(1, toNumber(low) or low), check.integer(2, toNumber(high) or high)
	if low > high then errors.fail("bad argument to 'random' (interval is empty)") end
	return (stream.integer(low, high))
end

---@param seed number
function library.randomseed(seed) stream.reseed(math.floor(check.finite(1, toNumber(seed) or seed))) end

return numbers
