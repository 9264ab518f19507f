-- What a run is doing at the moment of a sample of `--profile`, read from its stack.

local inspect = require("explore.inspect")
local agentList = require("agents.agent_list")
local schedule = require("time.schedule")
local stream = require("random.stream")

local whereabouts = {}

---Of a deeper stack, only this many calls at each end are read.
local ENDS = 60

---What some functions of the API do, where their module does other things too.
local BY_FUNCTION = { [agentList.compact] = "dropping the dead", [stream.shuffle] = "shuffling" }

---What the API is doing in each of some modules. The innermost call that is listed counts.
local BY_MODULE = {
	past = "synchronize",
	["agents.messages"] = "delivering messages",
	["collections.selection"] = "rebuilding a Group or Trajectory",
	["base.sort"] = "sorting",
	["collections.summaries"] = "going through cells or agents",
	["space.past"] = "synchronize",
	["space.cellular_space"] = "making cells",
	["agents.society"] = "making agents",
}

---All the work that these modules ask for is theirs.
local OBSERVERS = {
	["observe.chart"] = "updating a Chart",
	["observe.log"] = "writing a Log",
	["observe.map"] = "updating a Map",
	["observe.sheets"] = "updating a table observer",
}

---@class Whereabouts
---@field event? string Nil outside events.
---@field inner? debuginfo The innermost of the model's calls within that event.
---@field outer? debuginfo The outermost.
---@field chore? string What the API was doing.
---@field isScheduling? boolean Whether all the calls that have been read are the schedule's own.

---A line of a file, without its folder.
---@param info debuginfo
---@param line integer
---@return string
function whereabouts.place(info, line) return info.source:match("[^@/\\]*$") .. ":" .. line end

---The level from which the outermost calls of a deep stack are read.
---@param thread thread
---@return integer
local function nearBottom(thread)
	local level, stride = ENDS, 2 ^ 16
	while stride >= 1 do
		if debug.getinfo(thread, level + stride + ENDS, "") then level = level + stride end
		stride = stride / 2
	end
	return level + 1
end

---Reads a thread's calls from the innermost, as far as the event that they are part of.
---@param self Whereabouts
---@param thread thread
local function read(self, thread)
	local level, info = 0, debug.getinfo(thread, 0, "Slf")
	while info do
		local module, event = info.source:match("^=terrars:(.*)"), schedule.firingAt(thread, level, info.func)
		self.isScheduling = self.isScheduling ~= false and module == "time.schedule"
		if info.source:find("^@") then
			self.inner, self.outer = self.inner or info, info
		elseif event then
			local isWrapped = not debug.getinfo(event.action, "S").source:find("^@")
			local rule = isWrapped and self.outer and whereabouts.place(self.outer, self.outer.linedefined)
			self.event = inspect.action(event) .. (rule and ", in " .. rule or "")
			self.chore = self.chore or self.isScheduling and "the queue of events" or nil
			return
		elseif info.func == schedule.fireUntil then
			self.event, self.chore = "between events", "the queue of events"
			return
		end
		self.chore = OBSERVERS[module] or self.chore or BY_FUNCTION[info.func] or BY_MODULE[module]
		level = level == ENDS and nearBottom(thread) or level + 1
		info = debug.getinfo(thread, level, "Slf")
	end
end

---@param thread thread The one that is running.
---@param main thread The script's, which fires the event that a coroutine works for.
---@return Whereabouts
function whereabouts.of(thread, main)
	local self = {}
	read(self, thread)
	if not self.event and thread ~= main then read(self, main) end
	return self
end

return whereabouts
