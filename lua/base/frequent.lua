-- Checks of named arguments, for the functions that run for every event.
--
-- Looking through a table forces compiled code to build it. The loader lists the names that
-- a source writes in its calls, so that is needed only where one of them is unknown.

local check = require("base.check")
local object = require("base.object")

local kind = object.kind

local frequent = {}

---@class Frequent
---@field allowed table<string, any>
---@field names table<string, string|true> What it is called as; with the argument that tells it from others, if any.
---@field left number How many more calls are checked.

---@type Frequent[]
local frequents = {}

---Tables that a model builds are checked in this many calls. Those written in a call always are.
local CHECKED_CALLS = 1000

---Like `check.options`, for one such function.
---@param allowed table<string, any>
---@param names table<string, string|true>
---@return fun(value: any): table
function frequent.checker(allowed, names)
	local self = { allowed = allowed, names = names, left = CHECKED_CALLS }
	table.insert(frequents, self)
	return function(value)
		if self.left == 0 and kind(value) == "table" then return value end
		self.left = math.max(self.left - 1, 0)
		return (check.options(value, allowed))
	end
end

---Keeps checking each frequent function to which a source gives an unknown argument.
---@param calls string[][]
function frequent.learn(calls)
	for _, call in ipairs(calls) do
		for _, self in ipairs(frequents) do
			local mark, isUnknown = self.names[call[1]], false
			for at = 2, #call do
				mark, isUnknown = mark == call[at] or mark, isUnknown or self.allowed[call[at]] == nil
			end
			if mark == true and isUnknown then self.left = math.huge end
		end
	end
end

return frequent
