-- The stored forms of Societies and Groups. See `docs/snapshots/agents.md`.
--
-- Saving must move nothing from one home to the other, since records that depend on it may
-- have been written already.

local agentList = require("agents.agent_list")
local column = require("store.column")
local forms = require("base.forms")
local group = require("agents.group")
local members = require("agents.members")
local messages = require("agents.messages")
local native = require("base.native")
local object = require("base.object")
local order = require("base.order")
local rows = require("agents.rows")
local society = require("agents.society")
local store = require("store.store")

local MEMBER_KEYS = "agentList_ order_ rows_ departuresSeen_ ids_"

---@param self Agents
---@return table fields
local function saveMembers(self)
	if self.order_ and not self.rows_.isDissolved then return { order = native.order_rows(self.order_) } end
	local list = members.list(self)
	return {
		agents = list.list,
		removed = list.removed and object.extend({}, order.keys(list.removed)),
	}
end

---@param self Agents
---@param fields table
---@param loading Loading
---@param source? AgentRows|false
local function loadMembers(self, fields, loading, source)
	if fields.agents then
		self.order_, self.agentList_ = false, agentList.restore(fields.agents, fields.removed)
		return
	end
	---@type any
	local picked = source and fields.order and native.order_of(fields.order, source.count)
	loading.check(picked, "the order of some agents does not fit their rows")
	members.setOrder(self, source --[[@as AgentRows]], picked)
	-- Some of the agents in the order may have gone since it was last read.
	self.departuresSeen_ = 0
end

forms.define({
	tag = "Group",
	version = 1,
	metatable = group.groupMetatable,
	own = MEMBER_KEYS,
	fields = { agents = "table?", removed = "Agent[]?", order = "indices?", society = "Society?" },
	save = function(self)
		local fields = saveMembers(self)
		fields.society = fields.order and self.rows_.society
		return fields
	end,
	load = function(self, fields, loading)
		self.rows_ = false
		loadMembers(self, fields, loading, fields.society and loading.need(fields.society).rows_)
	end,
})

---@param self AgentRows
---@param saving Saving
---@return table fields
local function saveRows(self, saving)
	local columns = {}
	for name, values in pairs(self.columns) do
		columns[name] = saving.as("Column", values)
	end
	return {
		rowCount = self.count,
		rowSerial = self.serial,
		names = object.extend({}, self.names),
		columns = columns,
		objects = rows.made(self),
		gone = object.extend({}, self.gone),
		pending = object.extend({}, self.pending),
	}
end

---@param owner Society
---@param fields table
---@param loading Loading
local function loadRows(owner, fields, loading)
	loading.check(fields.rowCount >= 0 and fields.rowCount <= 2 ^ 28, "a Society has too many rows")
	local self = rows.attach({}, owner, fields.rowCount, assert(fields.rowSerial))
	store.suspend(self)
	for _, name in ipairs(fields.names) do
		local values = loading.need(fields.columns[name])
		if values then
			loading.check(
				loading.tagOf(values) == "Column" and column.length(values) == self.count,
				"a column lacks rows"
			)
			store.define(self, name, values)
		end
		store.note(self, name)
	end
	for _, row in ipairs(order.keys(fields.gone)) do
		loading.check(
			row >= 1 and row <= self.count and loading.tagOf(fields.gone[row]) == "Agent",
			"an agent has no row"
		)
		self.handles[row], self.gone[row], self.departed[#self.departed + 1] = {}, fields.gone[row], row
	end
	for at, part in ipairs(fields.pending) do
		local tag = loading.tagOf(part)
		loading.check(
			tag == "PackedLinks" or tag == "PackedPlaces",
			"some rows have neither links nor places"
		)
		self.pending[at] = part
	end
end

---@param self AgentRows
---@param loading Loading
local function finishRows(self, loading)
	self.isWhole = #rows.made(self) + #self.departed == self.count
	for _, name in ipairs(self.names) do
		loading.check(self.isWhole or self.columns[name], "a Society lacks a column")
	end
	store.resume(self)
end

---@param self Society
---@param saving Saving
---@return table
local function saveSociety(self, saving)
	local fields = saveMembers(self)
	fields.isExact = fields.agents and members.list(self).losses and true
	fields.instance, fields.isSummarized = self.class_, self.summarized_
	fields.randomNames, fields.randomSources = {}, {}
	for at, random in ipairs(self.randoms_) do
		fields.randomNames[at], fields.randomSources[at] = random.name, random.source
	end
	fields.messageTime, fields.messages, fields.messageTimes =
		self.mailbox_.now, messages.waiting(self.mailbox_)
	return object.extend(fields, self.rows_ and saveRows(self.rows_, saving) or {})
end

---@param self Society
---@param fields table
---@param loading Loading
local function loadSociety(self, fields, loading)
	society.setClass(self, loading.need(fields.instance))
	self.summarized_, self.randoms_, self.rows_ = fields.isSummarized, {}, false
	for at, source in ipairs(fields.randomSources) do
		loading.check(fields.randomNames[at] ~= nil, "a random attribute has no name")
		self.randoms_[at] = { name = fields.randomNames[at], source = source }
	end

	self.mailbox_ = messages.box()
	self.mailbox_.now = fields.messageTime
	for at, message in ipairs(fields.messages) do
		loading.check(fields.messageTimes[at] >= -math.huge, "a message has no time")
		messages.post(self.mailbox_, message, fields.messageTimes[at])
	end

	if fields.rowCount then loadRows(self, fields, loading) end
	loadMembers(self, fields, loading, self.rows_)
end

forms.define({
	tag = "Society",
	version = 1,
	metatable = society.metatable,
	own = MEMBER_KEYS .. " class_ heirs_ randoms_ room_ mailbox_ summarized_",
	fields = {
		instance = "Instance",
		randomNames = "table",
		randomSources = "Random[]",
		isSummarized = "boolean",
		agents = "table?",
		removed = "Agent[]?",
		isExact = "boolean?",
		messageTime = "number",
		messages = "table",
		messageTimes = "number[]",
		order = "indices?",
		rowCount = "integer?",
		rowSerial = "serial?",
		names = "table?",
		columns = "table?",
		objects = "Agent[]?",
		gone = "table?",
		pending = "table?",
	},
	save = saveSociety,
	load = loadSociety,
	finish = function(self, fields, loading)
		if fields.isExact then agentList.countLosses(members.list(self)) end
		if self.rows_ then finishRows(self.rows_, loading) end
	end,
})
