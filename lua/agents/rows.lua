-- The agents of a large Society as rows of a store, which get their tables on demand.
--
-- An agent that has no table yet is as its Society made it. Its id is its row, its attributes are in
-- the columns, and its cell and its links are in the engine. Once Lua needs every agent, the rows
-- are dissolved: from then on each agent is an ordinary table, which is what LuaJIT runs fastest.

local agent = require("agents.agent")
local column = require("store.column")
local homes = require("store.homes")
local memory = require("base.memory")
local object = require("base.object")
local store = require("store.store")
local tableNew = require("table.new")

local isAttribute, rawget, rawset = agent.isAttribute, rawget, rawset

local rows = {}

---An agent that dies calls `depart` as a method.
rows.metatable = { __index = { depart = function(self, member) rows.depart(self, member) end } }

---What the engine holds for the rows that have no table, such as their cells.
---@class Pending
---@field name? string For a network, its name.
---@field give fun(self: Pending, member: Agent, row: integer) Hands a new table its share.

---@class AgentRows: Store
---@field society Society
---@field class table What the agents inherit.
---@field meta table Theirs.
---@field serial integer The serial number of an agent without a table is this plus its row.
---@field pending Pending[]
---@field departed integer[] The rows whose agents have died or left, in that order.
---@field gone table<integer, Agent> Those agents, by row. The store has a blank table in their place.
---@field isDissolved boolean
---@field depart fun(self: AgentRows, member: Agent)

---Rows are never reused. They are dissolved when this many more than half of them are unused.
local SPARE = 1024

---@param self AgentRows
---@param member table
---@param row integer
local function complete(self, member, row)
	member.number_, member.serial_ = row, self.serial + row
	for at = 1, #self.pending do
		self.pending[at]:give(member, row)
	end
	setmetatable(member, self.meta)
end

---Makes every agent an ordinary table, for good.
---@param self AgentRows
function rows.dissolve(self)
	if self.isDissolved then return end
	local society = self.society
	if not self.isWhole then
		memory.need(agent.LEAST_BYTES * self.count)
		local made, handles, room = self.handles, tableNew(self.count, 0), society.room_
		for row = 1, self.count do
			handles[row] = made[row]
			if not made[row] then
				handles[row] = agent.blank(room, row, self.serial + row)
				complete(self, handles[row], row)
			end
		end
		self.handles, self.isWhole = handles, true
	end
	for _, name in ipairs(self.names) do
		homes.toTables(self, name)
	end
	for row, member in pairs(self.gone) do
		self.handles[row] = member
	end

	local meta = self.meta
	meta.__newindex, meta.rawset_, meta.pin_ = nil, nil, nil
	meta.hiddenKeys_, meta.hidden_ = agent.hiddenKeys, agent.hidden
	self.isDissolved, self.isPinned, self.pending, self.class.rows_ = true, true, {}, false
	society:listAgents_()
	society.rows_ = false
end

---@type MemberKind
local AGENTS = {
	fields = function() return { "number_", "serial_", "cell", "cell_", "seat_" } end,
	finish = complete,
	moved = rows.dissolve,
}

---Whether a Society that starts with so many agents gains from rows.
---@param quantity integer
---@return boolean
function rows.areWorthwhile(quantity) return homes.credit(quantity) >= 0 end

---Makes `self` the rows of a Society.
---@param self table
---@param society Society
---@param count integer
---@param serial integer
---@return AgentRows
function rows.attach(self, society, count, serial)
	local meta = society.heirs_ --[[@as table]]
	object.extend(self, store.new(count, AGENTS))
	self.society, self.class, self.meta, self.serial = society, society.class_, meta, serial
	self.pending, self.departed, self.gone, self.isDissolved, self.isWhole = {}, {}, {}, false, false

	function meta.__newindex(member, name, value)
		if not (rawget(member, "index_") and isAttribute(name)) then
			rawset(member, name, value)
			return
		end
		store.assign(self, member, name, value)
	end
	function meta.hiddenKeys_(member)
		agent.hiddenKeys(member)
		return store.hiddenKeys(self, member.index_)
	end
	function meta.hidden_(member, name)
		if self.columns[name] then return (column.get(self.columns[name], member.index_)) end
		return (agent.hidden(member, name))
	end
	function meta.pin_() rows.dissolve(self) end
	meta.rawset_ = meta.__newindex
	homes.serve(self, meta)
	self.class.rows_, society.rows_ = self, self
	return setmetatable(self, rows.metatable)
end

---The agent of a row, even if it has died or left.
---@param self AgentRows
---@param row integer
---@return Agent
function rows.agent(self, row) return self.gone[row] or store.handle(self, row) end

---Gives every row its table, for a loop in Lua.
---@param self AgentRows
function rows.makeAll(self)
	if homes.isForced and not self.isDissolved then
		store.handles(self)
	else
		rows.dissolve(self)
	end
end

---The members that have their tables, by row.
---@param self AgentRows
---@return Agent[]
function rows.made(self)
	local found = {}
	for row in pairs(self.handles) do
		if not self.gone[row] then found[#found + 1] = row end
	end
	table.sort(found)
	for at, row in ipairs(found) do
		found[at] = self.handles[row]
	end
	return found
end

---The member that was given an id when it was made, if its row tells.
---@param self AgentRows
---@param id string
---@return Agent?
function rows.byId(self, id)
	local row = id:find("^[1-9]%d*$") and tonumber(id)
	local found = row and row <= self.count and not self.gone[row] and rows.agent(self, row)
	return found and found.id == id and not found.dead_ and found or nil
end

---Gives a row to a newborn, which keeps its table.
---@param self AgentRows
---@param newborn Agent
---@return integer row
function rows.append(self, newborn)
	local row, unknown = store.append(self, newborn), {}
	for name in next, newborn do
		if isAttribute(name) and not self.known[name] then unknown[#unknown + 1] = name end
	end
	for _, name in ipairs(unknown) do
		local value = rawget(newborn, name)
		rawset(newborn, name, nil)
		store.set(self, row, name, value)
	end
	return row
end

---Gives a row to a newborn that nothing refers to, and lets its table go.
---@param self AgentRows
---@param newborn Agent
---@return integer? row Nil, with nothing done, if it has more than a row can hold.
function rows.absorb(self, newborn)
	local row, id = self.count + 1, rawget(newborn, "id")
	if self.isWhole or newborn.serial_ ~= self.serial + row then return nil end
	if id and id ~= tostring(row) or not id and rawget(newborn, "number_") ~= row then return nil end
	for name in next, newborn do
		local fits = self.columns[name] or type(name) == "string" and isAttribute(name)
		if not (fits or name == "number_" or name == "serial_" or name == "id") then return nil end
		-- It may have been called in place of a method that is known to keep `self` to itself.
		if type(self.class[name]) == "function" then return nil end
	end

	store.append(self)
	for name, value in next, newborn do
		if self.columns[name] or isAttribute(name) then store.set(self, row, name, value) end
	end
	return row
end

---Takes an agent that dies or leaves out of its row. Its attributes become its own fields.
---@param self AgentRows
---@param member Agent
function rows.depart(self, member)
	local row = rawget(member, "index_")
	if not row or self.handles[row] ~= member then return end
	for name, values in pairs(self.columns) do
		rawset(member, name, column.get(values, row))
	end
	member.index_ = nil
	self.handles[row], self.gone[row], self.departed[#self.departed + 1] = {}, member, row
end

---Dissolves rows that are mostly unused, so that endless births and deaths take bounded memory.
---@param self AgentRows
function rows.review(self)
	if #self.departed > self.count / 2 + SPARE then rows.dissolve(self) end
end

---What each row gives for a name, inherited or not; nil if only the agents' tables can tell.
---@param self AgentRows
---@param name any
---@return Column?
function rows.column(self, name)
	if not isAttribute(name) or agent.getters[name] then return nil end
	local values, inherited = self.columns[name], self.class[name]
	if inherited == nil then inherited = Agent_[name] end
	if not values then return not self.known[name] and column.new(self.count, inherited) or nil end
	return inherited == nil and values or column.withDefault(values, inherited)
end

return rows
