-- Whether a method can let its `self` out of the call, read from its bytecode.
--
-- An `init` that cannot leaves nothing that refers to the newborn, so the newborn needs no table
-- afterwards. Whatever is not understood here counts as letting it out.

local util = require("jit.util") ---@type any

local band, rshift = bit.band, bit.rshift

---What LuaJIT says that an operand is, and which metamethod an instruction may call.
local OPERAND = { destination = 1, base = 2, readBase = 4, text = 10, prototype = 12 }
local METAMETHOD = { index = 0, newindex = 1 }

---`self` is in this slot.
local SELF = 0

---@class Instruction
---@field a integer
---@field b? integer
---@field c integer The operand that LuaJIT calls D, if there is no B.
---@field kindOfA integer
---@field kindOfB integer
---@field kindOfC integer
---@field metamethod integer

---@param method function
---@param at integer
---@return Instruction?
local function instructionAt(method, at)
	local code, modes = util.funcbc(method, at)
	if not code then return nil end
	local kindOfB = band(rshift(modes, 3), 15)
	return {
		a = band(rshift(code, 8), 255),
		b = kindOfB ~= 0 and rshift(code, 24) or nil,
		c = band(rshift(code, 16), kindOfB ~= 0 and 255 or 65535),
		kindOfA = band(modes, 7),
		kindOfB = kindOfB,
		kindOfC = band(rshift(modes, 7), 15),
		metamethod = rshift(modes, 11),
	}
end

---@param kind integer
---@return boolean
local function isSlot(kind) return kind >= OPERAND.destination and kind <= OPERAND.readBase end

---Whether an instruction does more with a slot than to read or write a field of the table in it.
---@param step Instruction
---@param slot integer
---@return boolean
local function uses(step, slot)
	local isField = step.metamethod == METAMETHOD.index or step.metamethod == METAMETHOD.newindex
	local returnsNothing = step.kindOfA == OPERAND.readBase and step.c == 1
	return step.a == slot and isSlot(step.kindOfA) and not returnsNothing
		or step.b == slot and isSlot(step.kindOfB) and not isField
		or step.c == slot and isSlot(step.kindOfC)
end

---The name in `self:name(...)`, which copies `self` and then finds the method two slots below the copy.
---@param method function
---@param at integer
---@return string?
local function calledAt(method, at)
	local copy, lookup = assert(instructionAt(method, at)), instructionAt(method, at + 1)
	if not (lookup and lookup.metamethod == METAMETHOD.index and lookup.b == SELF) then return nil end
	if lookup.kindOfC ~= OPERAND.text or lookup.a ~= copy.a - 2 then return nil end

	-- The copy must go into the call and nowhere else.
	for later = at + 2, math.huge do
		local step = instructionAt(method, later)
		if not step or uses(step, copy.a) then break end
		if step.kindOfA == OPERAND.base and step.a == lookup.a then
			return (util.funck(method, -lookup.c - 1))
		end
	end
	return nil
end

---@param method any
---@param class table Where its own methods are found.
---@param seen? table<function, true>
---@return boolean
local function canEscape(method, class, seen)
	seen = seen or {}
	if type(method) ~= "function" then return true end
	if seen[method] then return false end
	seen[method] = true

	local info = util.funcinfo(method)
	if not info.bytecodes then return true end
	if info.params == 0 then return info.isvararg end
	for at = 1, info.bytecodes - 1 do
		local step = assert(instructionAt(method, at))
		if step.kindOfC == OPERAND.prototype then return true end
		if uses(step, SELF) then
			local name = calledAt(method, at)
			if not name or canEscape(class[name], class, seen) then return true end
		end
	end
	return false
end

return canEscape
