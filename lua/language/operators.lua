-- The operators of Lua 5.3 that LuaJIT lacks or treats differently, as the loader calls them.
--
-- After the operands come their names for an error message, such as "field 'a',variable 'b'".

local coerce = require("language.coerce")
local errors = require("base.errors")
local ffi = require("ffi")
local native = require("base.native")
local object = require("base.object")

local abs, floor, rawequal, type = math.abs, math.floor, rawequal, type
local isWhole, metafield, toNumber, toText = coerce.isWhole, coerce.metafield, coerce.toNumber, coerce.toText

local operators = {}

local signed, unsigned = ffi.typeof("int64_t"), ffi.typeof("uint64_t")

---@param action string
---@param value any
---@param names string
---@param at integer Which of the names is the value's.
local function refuse(action, value, names, at)
	local name, kind = names:match(("[^,]*,"):rep(at - 1) .. "([^,]*)"), "a " .. type(value) .. " value"
	errors.fail("attempt to " .. action .. " " .. (name ~= "" and name .. " (" .. kind .. ")" or kind))
end

---Makes an operator that converts strings and honours a metamethod, as Lua's do.
---@param event string
---@param action string What error messages call it.
---@param apply fun(a: number, b: number): number
---@return fun(a: any, b: any, names: string): any
local function operator(event, action, apply)
	return function(a, b, names)
		local x, y = toNumber(a), toNumber(b)
		if x and y then return (apply(x, y)) end
		local handler = metafield(a, event) or metafield(b, event)
		if handler then return (handler(a, b)) end
		if x then refuse(action, b, names, 2) end
		refuse(action, a, names, 1)
	end
end

local ARITHMETIC = "perform arithmetic on"

operators.idiv = operator("__idiv", ARITHMETIC, function(a, b) return floor(a / b) + 0 end)

local exactModulo = operator("__mod", ARITHMETIC, function(a, b)
	local rest = native.number_remainder(a, b)
	return rest * b < 0 and rest + b or rest + 0
end)

---LuaJIT computes `a - floor(a / b) * b`. That is exact for a whole `b` while nothing passes 2^53.
---@param a any
---@param b any
---@param names string
---@return any
function operators.mod(a, b, names)
	if type(a) == "number" and type(b) == "number" and floor(b) == b and abs(a) + abs(b) < 2 ^ 53 then
		return a % b
	end
	return (exactModulo(a, b, names))
end

---Makes an operator on 64-bit integers.
---@param event string
---@param apply fun(a: any, b: any): any
---@return fun(a: any, b: any, names: string): any
local function bitwise(event, apply)
	return operator(event, "perform bitwise operation on", function(a, b)
		if not (isWhole(a) and isWhole(b)) then errors.fail("number has no integer representation") end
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

operators.band = bitwise("__band", bit.band)
operators.bor = bitwise("__bor", bit.bor)
operators.bxor = bitwise("__bxor", bit.bxor)
operators.shl = bitwise("__shl", shift)
operators.shr = bitwise("__shr", function(bits, count) return shift(bits, -count) end)

local complement = bitwise("__bnot", bit.bnot)

---@param value any
---@param name string
---@return any
function operators.bnot(value, name) return (complement(value, value, name)) end

---LuaJIT's `==` calls `__eq` only if both tables have the same one.
---@param a any
---@param b any
---@return boolean
function operators.equal(a, b)
	if type(a) ~= "table" or type(b) ~= "table" or rawequal(a, b) then return a == b end
	local handler = metafield(a, "__eq") or metafield(b, "__eq")
	return handler and handler(a, b) and true or false
end

---A chain of `..` with any operands. It goes from right to left, and calls `__concat` for each pair
---that is not text.
---@param ... any The operands, and then their names.
---@return any
local function concatenate(...)
	local values, count = { ... }, select("#", ...) - 1
	local right = values[count]
	for at = count - 1, 1, -1 do
		local left = values[at]
		local head, tail = toText(left), toText(right)
		if head and tail then
			right = head .. tail
		else
			local handler = metafield(left, "__concat") or metafield(right, "__concat")
			if not handler and head then refuse("concatenate", right, values[count + 1], at + 1) end
			if not handler then refuse("concatenate", left, values[count + 1], at) end
			-- A File or a Directory gets a number as text, since it would otherwise write it as LuaJIT does.
			right = handler(object.is(right) and head or left, object.is(left) and tail or right)
		end
	end
	return right
end

---Longer chains would need more locals than a function can have.
local LONGEST_DIRECT = 40

local DIRECT = [[
local toText, concatenate = ...
return function(%s, names)
	local %s = %s
	if %s then return %s end
	return (concatenate(%s, names))
end]]

---For each length of a chain of `..`, a function that joins strings and numbers in one step.
---@type table<integer, function>
operators.concat = setmetatable({}, {
	__index = function(made, count)
		local function list(item, separator)
			local items = {}
			for at = 1, count do
				items[at] = item:format(at)
			end
			return table.concat(items, separator or ", ")
		end
		local values, texts = list("v%d"), list("t%d")
		local source = DIRECT:format(
			values,
			texts,
			list("toText(v%d)"),
			list("t%d", " and "),
			list("t%d", " .. "),
			values
		)
		made[count] = count > LONGEST_DIRECT and concatenate
			or assert(load(source, "=terrars:concat"))(toText, concatenate)
		return made[count]
	end,
})

return operators
