-- The members of a Society or Group as a Lua list, which a model may hold as `agents`.
--
-- A death is only written in a short log, so it takes constant time however many lists hold the
-- agent. Each list drops all its dead at once when it is next read. That would be too slow for a
-- list that is sampled between one death and the next, so such a list keeps an index of the living.

local native = require("base.native")
local tableNew = require("table.new")

local agentList = {}

---@class AgentList
---@field list Agent[] It may still hold agents that have gone: those that have died or been removed.
---@field seen integer How many of the run's departures it has taken into account.
---@field losses? integer How many agents in `list` have gone. Only a Society's list knows, since its agents report to it.
---@field lost? Agent|false The latest agent to have reported.
---@field removed? table<Agent, true> The living agents that have been removed, but are still in `list`.
---@field members? table<Agent, true> The agents as a set, made when the list is first searched.
---@field scans integer How often it has been compacted since the last loop over it.
---@field index? LivingIndex
---@field walk Cursor

---@class LivingIndex
---@field positions table<integer, integer> The position in the list for each serial number.
---@field living Handle Which positions hold an agent that has not gone.
---@field listed integer How much of the list it covers.
---@field holes integer How many of those agents have gone.

---What the loops over a list hold.
---@class Cursor
---@field list Agent[]
---@field open integer How many loops are under way.
---@field removed table<Agent, true>|false

local LOG_LENGTH = 1024

---A list gets an index if it is longer than this, and has been compacted several times without a loop.
local SHORT, SCANS_BEFORE_INDEX = 64, 2

---A list that is never read looks for its dead at this length, and whenever it doubles.
local LONG = 4096

---The serial numbers of the latest agents to die or be removed.
local log = tableNew(LOG_LENGTH, 0)

local departures = 0

---How many agents have died or been removed in the whole run.
---@return integer
function agentList.departures() return departures end

---Records that an agent has died or been removed.
---@param agent Agent
---@param home? AgentList|false The list of its Society, which counts its losses.
function agentList.depart(agent, home)
	if home and home.losses then
		home.losses, home.lost = home.losses + 1, agent
	end
	log[departures % LOG_LENGTH + 1] = agent.serial_
	departures = departures + 1
end

---@param self AgentList
---@param list Agent[]
local function restart(self, list)
	self.list, self.walk = list, { list = list, open = 0, removed = false }
	self.index, self.removed, self.members = nil, nil, nil
end

---@param list Agent[] All alive.
---@param isExact boolean Whether they are all the agents of a Society, and so will report when they go.
---@return AgentList
function agentList.new(list, isExact)
	local self = { seen = departures, losses = isExact and 0 or nil, scans = 0 }
	restart(self, list)
	return self
end

---Makes a list find out for itself, from now on, which of its agents have gone.
---@param self AgentList
function agentList.recount(self)
	self.seen, self.losses, self.scans = -LOG_LENGTH - 1, nil, 0
end

---Puts another list in place, which may hold dead agents.
---@param self AgentList
---@param list Agent[]
function agentList.replace(self, list)
	restart(self, list)
	agentList.recount(self)
end

---A list as a snapshot has it.
---@param list Agent[]
---@param removed? Agent[] Those in it that are no longer members.
---@return AgentList
function agentList.restore(list, removed)
	local self = agentList.new(list, false)
	agentList.recount(self)
	for _, agent in ipairs(removed or {}) do
		self.removed = self.removed or {}
		self.removed[agent], self.walk.removed = true, self.removed
	end
	return self
end

---Lets a list count its losses again, since it has all the agents of a Society and no others.
---@param self AgentList
function agentList.countLosses(self)
	self.losses = 0
	for _, agent in ipairs(self.list) do
		if agent.dead_ or self.removed and self.removed[agent] then
			self.losses, self.lost = self.losses + 1, agent
		end
	end
end

---Gives the loops that are under way a copy of the list, so that it can change.
---@param self AgentList
local function detachLoops(self)
	local walk, list = self.walk, self.list
	if walk.open > 0 then
		walk.list = table.move(list, 1, #list, 1, tableNew(#list, 0))
		self.walk = { list = list, open = 0, removed = false }
	end
end

---@param self AgentList
local function compact(self)
	detachLoops(self)
	local list, removed, members = self.list, self.removed, self.members
	local count, first = #list, 1
	if self.losses == 1 then
		-- Finding the one that has gone needs no look at the others.
		first = count
		while first > 0 and list[first] ~= self.lost do
			first = first - 1
		end
		if first > 0 then table.remove(list, first) end
		if members then members[self.lost] = nil end
		count, first = #list, first > 0 and #list + 1 or 1
	end
	local kept = first - 1
	for at = first, count do
		local agent = list[at]
		if not (agent.dead_ or removed and removed[agent]) then
			kept = kept + 1
			list[kept] = agent
		elseif members then
			members[agent] = nil
		end
	end
	for at = count, kept + 1, -1 do
		list[at] = nil
	end
	self.seen, self.losses, self.index, self.removed = departures, self.losses and 0, nil, nil
	self.walk.removed, self.lost = false, false
end

agentList.compact = compact

---The agents, with none that have gone.
---@param self AgentList
---@return Agent[]
local function settle(self)
	if self.losses ~= 0 and (self.seen ~= departures or self.index) then compact(self) end
	self.scans = 0
	return self.list
end

agentList.settled = settle

---The agents, as a list that the caller may change.
---@param self AgentList
---@return Agent[]
function agentList.agents(self)
	settle(self)
	detachLoops(self)
	self.index, self.members = nil, nil
	return self.list
end

---Brings the index up to date, unless an agent is listed twice.
---@param self AgentList
---@return boolean usable
local function updateIndex(self)
	local index, list = assert(self.index), self.list
	for position = index.listed + 1, #list do
		if index.positions[list[position].serial_] then return false end
		index.positions[list[position].serial_] = position
		native.totals_push(index.living)
	end
	index.listed = #list

	for departure = self.seen, departures - 1 do
		local serial = log[departure % LOG_LENGTH + 1]
		local position = index.positions[serial]
		if position and (list[position].dead_ or self.removed and self.removed[list[position]]) then
			native.totals_strike(index.living, position)
			index.positions[serial], index.holes = nil, index.holes + 1
		end
	end
	self.seen = departures
	return true
end

---Finds out which agents have gone, and returns how many of them are still in the list.
---@param self AgentList
---@return integer
local function countHoles(self)
	local index = self.index
	if not index and (self.losses == 0 or self.seen == departures) then return 0 end
	if
		index
		and departures - self.seen <= LOG_LENGTH
		and updateIndex(self)
		and 2 * index.holes < #self.list
	then
		return index.holes
	end

	compact(self)
	self.scans = self.scans + 1
	if self.scans > SCANS_BEFORE_INDEX and #self.list > SHORT then
		self.index = { positions = {}, living = native.totals_new(), listed = 0, holes = 0 }
	end
	return 0
end

---@param self AgentList
---@return integer
function agentList.size(self)
	local gone = self.losses or countHoles(self)
	return #self.list - gone
end

---The agent at a position among the living.
---@param self AgentList
---@param position integer
---@return Agent?
function agentList.get(self, position)
	if countHoles(self) == 0 then return self.list[position] end
	return self.list[native.totals_find(self.index.living, math.min(position, 2 ^ 31 - 1))]
end

---Drops the dead of a list that is mostly dead. A model may be in a loop of its own over the old
---table, so that is left as it is.
---@param self AgentList
local function dropMostlyDead(self)
	local list, dead = self.list, 0
	for at = 1, self.losses ~= 0 and #list or 0 do
		dead = dead + (list[at].dead_ and 1 or 0)
	end
	if dead < 0.75 * #list then return end
	detachLoops(self)
	self.list = table.move(list, 1, #list, 1, tableNew(#list, 0))
	self.walk.list = self.list
	compact(self)
end

---@param self AgentList
---@param agent Agent
function agentList.append(self, agent)
	if self.removed and self.removed[agent] then compact(self) end
	local list = self.list
	local length = #list + 1
	list[length] = agent
	if self.members then self.members[agent] = true end
	if length % LONG == 0 and bit.band(length, length - 1) == 0 then dropMostlyDead(self) end
end

---Whether a living agent is in the list.
---@param self AgentList
---@param agent Agent
---@return boolean
function agentList.holds(self, agent)
	if not self.members then
		self.members = {}
		for _, member in ipairs(settle(self)) do
			self.members[member] = true
		end
	end
	return self.members[agent] == true
end

---Takes a living agent out of the list.
---@param self AgentList
---@param agent Agent
function agentList.remove(self, agent)
	self.removed = self.removed or {}
	if self.members then self.members[agent] = nil end
	self.removed[agent], self.walk.removed = true, self.removed
	agentList.depart(agent, self)
end

---@param walk Cursor
---@param result any
---@return boolean
local function close(walk, result)
	walk.open = walk.open - 1
	return result ~= false
end

---@param walk Cursor
---@param k integer
---@return boolean present
---@return Agent agent
---@return integer position
local function agentAt(walk, k)
	local agent, removed = walk.list[k], walk.removed
	return not (agent.dead_ or removed and removed[agent]), agent, k
end

---Opens a loop over the agents that are in the list now, and still are at their turn.
---@param self AgentList
---@return function, function, any, number, number
function agentList.open(self)
	local count = #settle(self)
	self.walk.open = self.walk.open + 1
	return close, agentAt, self.walk, 1, count
end

return agentList
