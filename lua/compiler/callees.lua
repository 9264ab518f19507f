-- Says what a function is: one that the compiler knows, one of the engine's, or one with a source.

local check = require("base.check")
local errors = require("base.errors")
local loading = require("language.loading")
local native = require("base.native")
local order = require("base.order")
local places = require("compiler.places")
local standIns = require("compiler.stand_ins")

local callees = {}

---@class Callee
---@field builtin? string
---@field native? string
---@field name? string The model's file, or the API's module.
---@field source? string The text of the model's file.
---@field mark? table What tells the function from the others there.
---@field scope? function|table What `places.variable` takes.

---@type table<any, string>
local nativeNames = {}
for name, call in pairs(native) do
	if type(call) == "cdata" then nativeNames[call] = name end
end

---@param value any
---@return boolean
function callees.isNative(value) return nativeNames[value] ~= nil end

local COMPLAINTS = { [check.refuse] = true, [error] = true, [errors.fail] = true, [errors.warn] = true }

---@param chunkName string
---@param mark table
---@param scope function|table
---@return Callee?
local function locate(chunkName, mark, scope)
	local module, loaded = chunkName:match("^=terrars:(.*)"), loading.chunks[chunkName]
	if module then return { name = module, mark = mark, scope = scope } end
	if not loaded or loaded.hasChanged then return nil end
	return { name = chunkName:sub(2), source = loaded.source, mark = mark, scope = scope }
end

---@type table<function, table>
local marks = setmetatable({}, { __mode = "k" })

---@param closure function
---@return Callee?
local function ofClosure(closure)
	local info, names = debug.getinfo(closure, "Su"), {}
	for at = 1, marks[closure] and 0 or info.nparams do
		names[at] = debug.getlocal(closure --[[@as any]], at)
	end
	marks[closure] = marks[closure]
		or { first = info.linedefined, last = info.lastlinedefined, parameters = table.concat(names, ",") }
	return locate(info.source, marks[closure], closure)
end

---@param called any A function, a function of the engine, or the byte at which an inlined callback starts in a list.
---@return boolean isKnown
---@return Callee|string calleeOrReason
function callees.describe(called)
	called = standIns.functions[called] or called
	if COMPLAINTS[called] then return false, "raises an error or a warning" end
	if called == order.pairs then return false, "uses pairs" end
	if standIns.builtins[called] then return true, { builtin = standIns.builtins[called] } end
	if nativeNames[called] then return true, { native = nativeNames[called] } end

	local found
	if type(called) == "table" then
		found = locate(debug.getinfo((places.modelFrame()), "S").source, { start = called[1] }, places.FRAME)
	else
		found = ofClosure(called)
	end
	return found ~= nil, found or "calls a function that is not compiled"
end

return callees
