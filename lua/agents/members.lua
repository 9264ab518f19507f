-- The members of a Society or Group, in order.
--
-- The order has one of two homes. It is in the engine, as rows, while the Society has its rows and
-- nothing has needed the agents as a Lua list. A loop in Lua needs that list, and so does a model
-- that takes `agents`, which it may keep, sort or edit.

local agentList = require("agents.agent_list")
local column = require("store.column")
local native = require("base.native")
local object = require("base.object")
local rows = require("agents.rows")
local tableNew = require("table.new")

local members = {}

---@class Agents
---@field order_ Handle|false The order, in the engine.
---@field agentList_ AgentList|false Else the order as a list.
---@field rows_ AgentRows|false What `order_` counts. A Society may keep them after its order has moved.
---@field departuresSeen_ integer How many of the rows' departures `order_` has taken into account.

---Puts an order of the engine's in place.
---@param self Agents
---@param source AgentRows
---@param order Handle
function members.setOrder(self, source, order)
	self.order_, self.agentList_, self.rows_, self.departuresSeen_ = order, false, source, #source.departed
	self.ids_ = nil
end

---Puts a list in place, which may hold dead agents.
---@param self Agents
---@param list Agent[]
function members.setList(self, list)
	if self.order_ then
		local source = self.rows_ --[[@as AgentRows]]
		local isSociety = source.society == self
		self.order_, self.agentList_, self.rows_ = false, agentList.new({}, false), isSociety and source
		if isSociety then rows.makeAll(source) end
	end
	agentList.replace(self.agentList_ --[[@as AgentList]], list)
	self.ids_ = nil
end

---Takes the agents that have gone out of the engine's order.
---@param self Agents
---@return boolean isComplete False for a Group with a member that has left the Society, and so has no row.
local function catchUp(self)
	local source = self.rows_ --[[@as AgentRows]]
	for at = self.departuresSeen_ + 1, #source.departed do
		local row = source.departed[at]
		if source.society ~= self and not source.gone[row].dead_ then return false end
		native.order_remove(self.order_, row)
		self.departuresSeen_ = at
	end
	return true
end

---The order as a list, which is its home from now on.
---@param self Agents
---@return AgentList
local function listOf(self)
	local source = self.rows_ --[[@as AgentRows]]
	if self.order_ then rows.makeAll(source) end
	-- Dissolving the rows has made the list of their own Society.
	if not self.order_ then
		return self.agentList_ --[[@as AgentList]]
	end

	catchUp(self)
	local isSociety, picked = source.society == self, native.order_rows(self.order_)
	local list = tableNew(native.indices_count(picked), 0)
	for at = 1, native.indices_count(picked) do
		list[at] = rows.agent(source, native.indices_get(picked, at))
	end
	local made = agentList.new(list, isSociety)
	if not isSociety then agentList.recount(made) end
	self.order_, self.agentList_, self.rows_, self.ids_ = false, made, isSociety and source, nil
	return made
end

---@param self Agents
---@return AgentList
function members.list(self) return self.agentList_ or listOf(self) end

---The engine's order, with no agent that has gone, if that is its home.
---@param self Agents
---@return Handle|false order
local function orderOf(self)
	if self.order_ and (self.rows_.isDissolved or not catchUp(self)) then listOf(self) end
	return self.order_
end

---The rows of the members, if the order is in the engine.
---@param self Agents
---@return AgentRows? source
---@return Handle order
function members.order(self)
	local order = orderOf(self) --[[@as Handle]]
	return order and self.rows_ or nil, order
end

---The rows of a Society, unless they have been dissolved. Any other value has none.
---@param owner any
---@return AgentRows?
function members.rowsOf(owner) return object.is(owner) and owner.type_ == "Society" and owner.rows_ or nil end

---@param self Agents
---@return integer
function members.count(self)
	if self.order_ and orderOf(self) then return (native.order_count(self.order_)) end
	return (
		agentList.size(self.agentList_ --[[@as AgentList]])
	)
end

---The member at a position.
---@param self Agents
---@param position integer
---@return Agent?
function members.get(self, position)
	if self.order_ and orderOf(self) then
		local row = native.order_get(self.order_, math.min(position, 2 ^ 31 - 1))
		return row > 0 and rows.agent(self.rows_ --[[@as AgentRows]], row) or nil
	end
	return (
		agentList.get(self.agentList_ --[[@as AgentList]], position)
	)
end

---What each member gives for a name, if the columns can tell.
---@param self Agents
---@param name any
---@return Column?
function members.column(self, name)
	local source, order = members.order(self)
	local values = source and rows.column(source, name)
	if not (source and values) then return nil end
	if source.society == self and #source.departed == 0 then return values end
	local picked = native.order_rows(order)
	values = column.pick(values, picked)
	native.indices_clear(picked)
	return values
end

return members
