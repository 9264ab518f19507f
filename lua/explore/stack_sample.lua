-- Reads the stack at each sample of `--profile`, to find the event, the line of the model and the
-- task of the API that the time belongs to.

local agentList = require("agents.agent_list")
local inspect = require("explore.inspect")
local schedule = require("time.schedule")
local stream = require("random.stream")

local stackSample = {}

---Only this many calls are read at each end of a deep stack, to keep a sample cheap.
local ENDS = 60

---The tasks of some functions of the API, whose modules also have other tasks.
local BY_FUNCTION = { [agentList.compact] = "dropping the dead", [stream.shuffle] = "shuffling" }

---The task of each of some modules. If several are on the stack, the innermost one counts.
local BY_MODULE = {
	["agents.messages"] = "delivering messages",
	["collections.selection"] = "rebuilding a Group or Trajectory",
	["compiler.rules"] = "a rule in machine code",
	["base.sort"] = "sorting",
	["collections.summaries"] = "going through cells or agents",
	["space.past"] = "synchronize",
	["space.cellular_space"] = "making cells",
	["agents.society"] = "making agents",
}

---The tasks of observers. They count even when one of the modules above is further in.
local OBSERVERS = {
	["observe.chart"] = "updating a Chart",
	["observe.log"] = "writing a Log",
	["observe.map"] = "updating a Map",
	["observe.text_tables"] = "updating a table observer",
}

---@class StackSample
---@field event? string Nil outside events.
---@field inner? debuginfo The innermost of the model's calls within that event.
---@field outer? debuginfo The outermost of them.
---@field task? string What the API was doing.
---@field isInMachineCode? boolean Whether the compiler is running a rule.
---@field isScheduling? boolean Whether every call that has been read so far is in `time.schedule`.

---A line of a file, without its folder.
---@param info {source: string}
---@param line integer
---@return string
function stackSample.place(info, line) return info.source:match("[^@/\\]*$") .. ":" .. line end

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
---@param self StackSample
---@param thread thread
local function read(self, thread)
	local level, info = 0, debug.getinfo(thread, 0, "Slf")
	while info do
		local module, event = info.source:match("^=terrars:(.*)"), schedule.firingAt(thread, level, info.func)
		self.isScheduling = self.isScheduling ~= false and module == "time.schedule"
		self.isInMachineCode = self.isInMachineCode or module == "compiler.rules"
		if info.source:find("^@") then
			self.inner, self.outer = self.inner or info, info
		elseif event then
			local isWrapped = not debug.getinfo(event.action, "S").source:find("^@")
			local rule = isWrapped and self.outer and stackSample.place(self.outer, self.outer.linedefined)
			self.event = inspect.action(event) .. (rule and ", in " .. rule or "")
			self.task = self.task or self.isScheduling and "the queue of events" or nil
			return
		elseif info.func == schedule.fireUntil then
			self.event, self.task = "between events", "the queue of events"
			return
		end
		self.task = OBSERVERS[module] or self.task or BY_FUNCTION[info.func] or BY_MODULE[module]
		level = level == ENDS and nearBottom(thread) or level + 1
		info = debug.getinfo(thread, level, "Slf")
	end
end

---@param thread thread The one that is running.
---@param main thread The script's thread. If `thread` is a coroutine of the model, the event is found here.
---@return StackSample
function stackSample.of(thread, main)
	local self = {}
	read(self, thread)
	if not self.event and thread ~= main then read(self, main) end
	return self
end

return stackSample
