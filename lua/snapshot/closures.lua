-- Looks into compiled functions, and makes new closures of them without running their source.

local helpers = require("language.helpers")
local util = require("jit.util") ---@type any

local dump = string.dump

local closures = {}

---@param code any A function or a prototype.
---@return string[]
function closures.upvalues(code)
	local names = {}
	for at = 1, util.funcinfo(code).upvalues do
		names[at] = util.funcuvname(code, at - 1)
	end
	return names
end

---Calls `visit` with each constant of a function, and of the functions in it.
---@param code any
---@param visit fun(constant: any, parent: any)
function closures.eachConstant(code, visit)
	for at = 1, util.funcinfo(code).gcconsts do
		local constant = util.funck(code, -at)
		visit(constant, code)
		if type(constant) == "proto" then closures.eachConstant(constant, visit) end
	end
end

---@param name string
---@return any helper What an upvalue holds, if the loader introduced it.
function closures.helperFor(name) return helpers[name:match("^terrars_(.*)") or false] end

---For each prototype that a resume has made, the one in the source that it is a copy of.
---@type table<any, any>
local originals = setmetatable({}, { __mode = "k" })

---@param copy any
---@param original any
local function noteCopy(copy, original)
	originals[copy] = original
	for at = 1, util.funcinfo(original).gcconsts do
		local inner = util.funck(original, -at)
		if type(inner) == "proto" then noteCopy(util.funck(copy, -at), inner) end
	end
end

---The prototype in a compiled source that a closure was made from.
---@param proto any The closure's own.
---@return any
function closures.originalOf(proto) return originals[proto] or proto end

---Splits a dump of bytecode into its header and its prototypes, innermost first.
---@param bytes string
---@return string
---@return string[]
local function split(bytes)
	---@param at integer Where a length starts, in ULEB128.
	local function skip(at)
		local length, scale = 0, 1
		repeat
			local byte = bytes:byte(at)
			length, scale, at = length + byte % 128 * scale, scale * 128, at + 1
		until byte < 128
		return at + length
	end
	local at, protos = skip(6), {}
	local header = bytes:sub(1, at - 1)
	while bytes:byte(at) ~= 0 do
		protos[#protos + 1], at = bytes:sub(at, skip(at) - 1), skip(at)
	end
	return header, protos
end

---The bytecode of a function that returns a closure of its one child. It has as many locals
---and upvalues as Lua allows, so any function can take that child's place.
local PARENT = (function()
	local function list(prefix, count)
		local names = {}
		for at = 1, count do
			names[at] = prefix .. at
		end
		return table.concat(names, ", ")
	end
	local source =
		"local %s return function() if u1 then return %s end local %s return function() return v1 end end"
	local parent = assert(load(source:format(list("u", 60), list("u", 60), list("v", 200))))()
	return select(2, split(dump(parent)))[2]
end)()

---A function that makes closures of one prototype, which they share as the originals did.
---Their upvalues are not yet their own, except for the loader's helpers.
---@param proto any
---@return fun(): function
function closures.factory(proto)
	local header, protos = split(dump(proto))
	local make, given = assert(load(header .. table.concat(protos) .. PARENT .. "\0", nil, "b")), {}
	noteCopy(util.funcinfo(make()).proto, proto)
	for at, name in ipairs(closures.upvalues(proto)) do
		local helper = closures.helperFor(name)
		given[at] = helper and function() return helper end
	end
	return function()
		local closure = make()
		for at, holder in pairs(given) do
			debug.upvaluejoin(closure, at, holder, 1)
		end
		return closure
	end
end

---A closure with one upvalue of its own. Compiled code would take one that is never set for a constant.
---@return function
function closures.newVariable()
	local value
	return function(new)
		value = new
		return value
	end
end

return closures
