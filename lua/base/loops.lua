-- The protocol behind every `forEach` function.
--
-- A loop is described once, by a function that opens it. The plain call and the
-- `for` loop that `src/host/loader/inline.rs` writes in its place both use that:
--
--     close, at, state, first, last, a, b = open(target, name)
--     present, ... = at(state, k, a, b)     -- for k = first, last
--     result = close(state, lastResult)
--
-- `present` is true for an item, false for one to skip, and nil to end early.

local check = require("base.check")
local errors = require("base.errors")
local loopCopies = require("base.loop_copies")

local loops = {}

---@alias Opener fun(target: any, name: any, ...: any): function, function, any, number, number, any, any

---Loops with at least this many items get compiled code for their own callback.
local LONG = 32

---The `close` of a loop that has nothing to clean up. A `forEach` gives false if its callback stopped it.
---@param _ any
---@param result any
---@return boolean
function loops.close(_, result) return result ~= false end

---An `at` that gives the item at `k` and its position, and ends the loop at the first nil.
---@param list any[]
---@param k integer
---@return boolean? present
---@return any item
---@return integer? position
function loops.item(list, k)
	local item = list[k]
	if item == nil then return nil end
	return true, item, k
end

---An `at` that gives only the item at `k`.
---@param list any[]
---@param k integer
---@return boolean present
---@return any item
local function itemOnly(list, k) return true, list[k] end

---Opens a loop that gives the callback each item of a list, and no other argument.
---@param list any[]
---@return function, function, any, number, number
function loops.over(list) return loops.close, itemOnly, list, 1, #list end

---Calls the callback with what `at` has given, if that is an item.
---@param callback function
---@param present boolean?
---@return boolean? present
---@return any result
local function visit(callback, present, ...)
	if present then return true, (callback(...)) end
	return present
end

---The loop for a `forEach` call that the loader has not inlined. Each callback or opener gets its own copy.
local runnerFor = loopCopies(function()
	return function(callback, close, at, state, first, last, a, b)
		for k = first, last do
			local present, result = visit(callback, at(state, k, a, b))
			if result == false then return close(state, false) end
			if present == nil then break end
		end
		return close(state)
	end
end)

---An opener for a function that the model has put in the place of a `forEach`. The loader may have
---turned its call into a loop already, if the replacement is in another file. The replacement then
---runs as a coroutine, and each call of its callback becomes one turn of that loop.
---@param replacement any
---@return Opener
local function openerOfReplacement(replacement)
	return function(...)
		local arguments = table.pack(...)
		local finished, outcome = false, nil
		arguments[arguments.n] = function(...)
			if finished then
				errors.fail(
					"a replaced forEach function called its callback too late",
					"run with --no-inline"
				)
			end
			return coroutine.yield(true, ...)
		end
		local resume = coroutine.wrap(function()
			outcome = replacement(table.unpack(arguments, 1, arguments.n))
			finished = true
		end)

		local function close(_, result)
			if not finished then
				finished = true
				resume(result)
			end
			return outcome
		end
		local function at(_, _, _, _, result) return resume(result) end
		return close, at, nil, 1, math.huge
	end
end

---The opener of each `forEach` function, for inlined code.
---@type table<function, Opener>
loops.openers = setmetatable({}, {
	__index = function(_, replacement) return openerOfReplacement(replacement) end,
})

---The same for a call without a name whose callback may be compiled. These get the byte at which that
---callback starts in its source, where the others get nil.
---@type table<function, Opener>
loops.ruleOpeners = setmetatable({}, getmetatable(loops.openers))

---Makes a `forEach` function. It takes a target, perhaps a name, and a callback.
---@param open Opener It also gets the callback of a plain call without a name.
---@return fun(target: any, name: any, callback?: function): boolean
function loops.define(open)
	local runShort = runnerFor(open)

	local function run(callback, close, at, state, first, last, a, b)
		local runner = last - first < LONG and runShort or runnerFor(callback)
		return runner(callback, close, at, state, first, last, a, b)
	end

	local function forEach(target, name, callback)
		if type(name) == "function" then return run(name, open(target, nil, name)) end
		if callback == nil then check.refuse(2, "a function", name) end
		return run(check.is(3, callback, "function"), open(target, name))
	end

	loops.openers[forEach] = open
	return forEach
end

---Refuses a name in a loop that takes none.
---@param name any
function loops.unnamed(name)
	if name ~= nil then check.refuse(2, "a function", name) end
end

return loops
