-- `--profile`: where a run's time goes, and what keeps its lines from being compiled.

local describeRules = require("explore.profile_rules")
local errors = require("base.errors")
local host = require("base.host")
local order = require("base.order")
local sampler = require("jit.profile") ---@type any
local sort = require("base.sort")
local stackSample = require("explore.stack_sample")
local util = require("jit.util") ---@type any

local placeOf = stackSample.place

local MAX_ROWS = 12

---A line with fewer samples than this gets no advice, since they may be chance.
local ENOUGH_SAMPLES = 5

local CLOSURE =
	"makes a function each time that it runs. Write a forEach's function inside its call, and move any other out of the loop"
local VARARGS = "uses '...' in a way that cannot be compiled. Name the arguments"
local TOO_MUCH = "is part of a path that is too long to compile in one piece. Split it with a loop"
local BRANCHES = "goes too many different ways. Give each attribute one type, and the same attributes to all"

---Advice for the reasons for which LuaJIT gives up compiling a path, by their numbers in
---`lj_traceerr.h`. The other reasons are routine, and nothing that a modeller can mend.
local REASONS =
	{ [2] = TOO_MUCH, [3] = TOO_MUCH, [4] = BRANCHES, [13] = "calls itself too deeply. Write a loop instead" }

---The number of the reason "this bytecode is not supported", and advice by the bytecode's number.
local UNSUPPORTED, OPCODES = 7, { [50] = CLOSURE, [51] = CLOSURE, [71] = VARARGS }

---@class Cost
---@field name string
---@field samples integer
---@field [string] any The samples by LuaJIT's state: N compiled, I interpreted, C library, G collector, J compiler.

---Adds samples to the cost of a line or an event.
---@param costs table<string, Cost>
---@param name string
---@param samples integer
---@param state string
---@return Cost
local function charge(costs, name, samples, state)
	local cost = costs[name] or { name = name, samples = 0, N = 0, I = 0, C = 0, G = 0, J = 0 }
	costs[name], cost.samples, cost[state] = cost, cost.samples + samples, cost[state] + samples
	return cost
end

---The highest costs, from the highest down.
---@param costs table<string, Cost>
---@return Cost[]
local function ranked(costs)
	local list = {}
	for at, name in ipairs(order.keys(costs)) do
		list[at] = costs[name]
	end
	sort(list, function(a, b) return a.samples > b.samples end)
	return { table.unpack(list, 1, math.min(#list, MAX_ROWS)) }
end

---@param whole Cost
---@param events table<string, Cost>
---@param lines table<string, Cost>
---@param obstacles table<string, string> Why each function was not compiled, by the line that it starts on.
---@param seconds number
---@return string
local function describe(whole, events, lines, obstacles, seconds)
	local function share(samples) return 100 * samples / whole.samples end
	local opening =
		"%.2f s: %.0f%% compiled, %.0f%% interpreted, %.0f%% in libraries, %.0f%% freeing memory, %.0f%% compiling"
	local text = {
		opening:format(
			seconds,
			share(whole.N),
			share(whole.I),
			share(whole.C),
			share(whole.G),
			share(whole.J)
		),
		"\n time  event",
	}
	for _, cost in ipairs(ranked(events)) do
		text[#text + 1] = string.format("%4.0f%%  %s", share(cost.samples), cost.name)
	end

	text[#text + 1] = "\n time  compiled  line, with the API that it calls"
	local advice, given = {}, {}
	for _, cost in ipairs(ranked(lines)) do
		local source = (cost.path and host.sourceLine(cost.path, cost.line) or ""):match("^%s*(.-)%s*$")
		text[#text + 1] = string
			.format(
				"%4.0f%%  %7.0f%%  %-22s %s",
				share(cost.samples),
				100 * cost.N / cost.samples,
				cost.name,
				source:sub(1, 70)
			)
			:gsub(" +$", "")
		local why = cost.I > 0.25 * cost.samples and (obstacles[cost.owner] or obstacles.any)
			or cost.C > 0.5 * cost.samples
				and cost.path
				and cost.name .. " spends its time in a library function that is not compiled, such as table.sort, a pattern or a file"
		if why and share(cost.samples) >= 2 and cost.samples >= ENOUGH_SAMPLES and not given[why] then
			advice[#advice + 1], given[why] = "  " .. why .. ".", true
		end
	end
	text[#text + 1] = advice[1] and "\nnot compiled:\n" .. table.concat(advice, "\n")
		or "\nnothing that matters is kept from being compiled"
	return table.concat(text, "\n")
end

---Calls `run` while sampling its stack, and then prints the profile.
---@param run fun()
return function(run)
	local totals, events, lines, obstacles, started = {}, {}, {}, {}, os.clock()
	local function noteTrace(what, _, called, at, code, detail)
		local reason = what == "abort" and (code == UNSUPPORTED and OPCODES[detail] or REASONS[code])
		local info = reason and util.funcinfo(called, at)
		if
			not (info and info.source and info.source:find("^@"))
			or info.linedefined == 0 and reason == CLOSURE
		then
			return
		end
		local owner = placeOf(info, info.linedefined)
		obstacles[owner] = obstacles[owner] or placeOf(info, info.currentline) .. " " .. reason
		obstacles.any = obstacles[owner]
	end
	local main ---@type thread
	local function noteSample(thread, samples, state)
		local found = stackSample.of(thread, main or thread)
		local info, event, task = found.inner, found.event or "outside events", found.task
		-- LuaJIT takes a compiled rule for a call of a library.
		if found.isInMachineCode and state == "C" then state = "N" end
		local cost = charge(
			lines,
			info and placeOf(info, info.currentline) or "(" .. (task or "terrars itself") .. ")",
			samples,
			state
		)
		if info then
			cost.path, cost.line, cost.owner =
				info.source:sub(2), info.currentline, placeOf(info, info.linedefined)
		end
		charge(events, event, samples, state)
		charge(totals, "all", samples, state)
	end

	rawget(jit, "attach")(noteTrace, "trace")
	sampler.start("li1", noteSample)
	local done, result = errors.attempt(function()
		main = coroutine.running()
		run()
	end)
	sampler.stop()
	host.say(
		totals.all and describe(totals.all, events, lines, obstacles, os.clock() - started) .. describeRules()
			or "the run was too short to profile"
	)
	if not done then error(result) end
end
