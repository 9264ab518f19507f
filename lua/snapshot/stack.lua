-- The variables of the script that is waiting for a run to end.
--
-- A checkpoint cannot hold the script's calls. The script is run again up to the same
-- point, and then its variables are given their stored values.

local order = require("base.order")
local search = require("snapshot.search")

local stack = {}

---@class Variable
---@field key string The same in every run of the script.
---@field name string
---@field value any
---@field isWalk boolean Whether it is the hidden state of a loop with `pairs`.
---@field set fun(value: any)

---The script's active functions, outermost first.
---@param thread thread
---@return {level: integer, func: function, line: integer}[]
---@return string? obstacle A function among them that is not the script's, and so has state of its own.
function stack.frames(thread)
	local frames, between, obstacle = {}, nil, nil
	for level = 0, math.huge do
		local info = debug.getinfo(thread, level, "Slfn")
		if not info then break end
		if info.source:find("^@") then
			table.insert(frames, 1, { level = level, func = info.func, line = info.currentline })
			obstacle = obstacle or between
			for slot = 1, math.huge do
				local name = debug.getlocal(thread, level, slot)
				if not name then break end
				if name == "terrars_close" then obstacle = "a callback" end -- One that the loader has inlined.
			end
		elseif frames[1] then
			between = "a callback"
		end
	end
	return frames, obstacle
end

---@param thread thread
---@return Variable[]
function stack.variables(thread)
	local variables = {}
	for depth, frame in ipairs((stack.frames(thread))) do
		local counts, previous = {}, nil
		local function add(name, value, set)
			local isWalk = name == "(for state)" and previous == order.step
			previous = value
			-- A slot with no name may be the machine's own, unless it holds a table.
			if name:find("^terrars_") or name:find("^%(") and type(value) ~= "table" then return end
			counts[name] = (counts[name] or 0) + 1
			local key = depth .. " " .. name .. " " .. counts[name]
			variables[#variables + 1] = { key = key, name = name, value = value, isWalk = isWalk, set = set }
		end
		for slot = 1, math.huge do
			local name, value = debug.getlocal(thread, frame.level, slot)
			if not name then break end
			add(name, value, function(new) debug.setlocal(thread, frame.level, slot, new) end)
		end
		for index = 1, debug.getinfo(frame.func, "u").nups do
			local name, value = debug.getupvalue(frame.func, index)
			add(name, value, function(new) debug.setupvalue(frame.func, index, new) end)
		end
	end
	return variables
end

---Calls `action` while each variable holds a table that stands for it. A closure that
---shares a variable then shows that table in its upvalue.
---@param variables Variable[]
---@param action fun(standIns: table<table, Variable>)
function stack.withStandIns(variables, action)
	local standIns = {}
	for at = #variables, 1, -1 do
		local standIn = {}
		standIns[standIn] = variables[at]
		variables[at].set(standIn)
	end
	local done, problem = pcall(action, standIns)
	for _, variable in ipairs(variables) do
		variable.set(variable.value)
	end
	if not done then error(problem, 0) end
end

---For each node that stood for a variable, a closure that shares that variable now.
---@param variables Variable[]
---@param shared table<string, integer> The node for each key.
---@param roots table<string, any> Where else such closures may be.
---@param known table<any, any>
---@return table<integer, [function, integer]>
function stack.holders(variables, shared, roots, known)
	local holders, left = {}, 0
	for _, variable in ipairs(variables) do
		roots[variable.key], left = variable.value, left + (shared[variable.key] and 1 or 0)
	end
	if left == 0 then return holders end
	stack.withStandIns(variables, function(standIns)
		search(roots, known, function(value, closure, index)
			local node = closure and standIns[value] and shared[standIns[value].key]
			if node and not holders[node] then
				holders[node], left = { closure, index }, left - 1
			end
			return left == 0
		end)
	end)
	return holders
end

return stack
