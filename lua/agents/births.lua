-- How a Society makes its agents.

local agent = require("agents.agent")
local agentList = require("agents.agent_list")
local canEscape = require("agents.escape")
local check = require("base.check")
local column = require("store.column")
local display = require("base.display")
local errors = require("base.errors")
local group = require("agents.group")
local homes = require("store.homes")
local loopCopies = require("base.loop_copies")
local members = require("agents.members")
local memory = require("base.memory")
local native = require("base.native")
local object = require("base.object")
local rows = require("agents.rows")
local store = require("store.store")

local append, blank, isInherited, serial = group.append, agent.blank, agent.isInherited, object.serial

local births = {}

local MAX_AGENTS = 100000000
births.MAX_AGENTS = MAX_AGENTS

---No Society counts its ids this far.
local UNREACHED = 1e13

---What a row takes, with one attribute that has many values.
local ROW_BYTES = 12

---@alias RandomAttribute {name: any, source: Random}

---Draws every random attribute, but keeps a value that the model gave.
---@param newborn Agent
---@param randoms RandomAttribute[]
---@param at integer
local function draw(newborn, randoms, at)
	local random = randoms[at]
	if not random then return end
	local value, given = random.source:sample(), rawget(newborn, random.name)
	if given == nil then newborn[random.name] = value end
	return draw(newborn, randoms, at + 1)
end

---How many fields an agent will have once it is placed; false if they are few.
---@param fields integer Those that it has at birth.
---@return integer|false
local function roomFor(fields) return fields + 3 > 8 and fields + 3 end

---@param newborn Agent
---@return integer
local function countFields(newborn)
	local count = 0
	for _ in next, newborn do
		count = count + 1
	end
	return count
end

---Makes an agent, as far as the end of its `init`.
---@param self Society
---@param meta metatable
---@param attributes? table
---@param id? string Default: the next number.
---@return Agent
local function make(self, meta, attributes, id)
	local number = self.autoincrement
	if number > MAX_AGENTS and #self >= MAX_AGENTS then
		errors.fail("a Society cannot have more than 100 million agents")
	end
	self.autoincrement = number + 1
	local newborn = blank(self.room_, number, serial())
	if id then
		newborn.id, newborn.number_ = id, nil
	end
	if attributes then
		for key, value in pairs(attributes) do
			if isInherited(key) then newborn[key] = value end
		end
	end
	setmetatable(newborn, meta)

	draw(newborn, self.randoms_, 1)
	newborn:init()
	if self.room_ == nil then self.room_ = roomFor(countFields(newborn)) end
	return newborn
end

---Makes a newborn a member.
---@param self Society
---@param newborn Agent
local function enrol(self, newborn)
	if self.rows_ then rows.review(self.rows_) end
	append(self, newborn, self.rows_ and not newborn.dead_ and rows.append(self.rows_, newborn) or nil)
	if newborn.dead_ then agentList.recount(members.list(self)) end
end

---@param self Society
---@param attributes? table
---@param id? string
---@return Agent
local function bear(self, attributes, id)
	local newborn = make(self, self.heirs_, attributes, id)
	enrol(self, newborn)
	return newborn
end

---@param id any
---@return string
local function idText(id) return tostring(display.plain(check.is("id", id, "string|number"))) end

---Sees to it that no newborn gets an id that the model or a file has given.
---@param self Society
---@param id any
local function countPast(self, id)
	local number = tonumber(id)
	if number and number < UNREACHED then
		self.autoincrement = math.max(self.autoincrement, math.floor(number) + 1)
	end
end

---Makes an agent, with any further attributes, such as its `id`.
---@param self Society
---@param attributes? table
---@return Agent
function births.one(self, attributes)
	if not (attributes and attributes.id) then return (bear(self, attributes)) end
	local id = idText(attributes.id)
	if group.withId(self, id) then
		errors.fail("the Society already has an agent with the id '" .. id .. "'")
	end
	local newborn = bear(self, attributes, id)
	countPast(self, id)
	return newborn
end

---Gives a new Society its rows.
---@param self Society
---@param count integer How many to start with.
local function startRows(self, count)
	members.setOrder(self, rows.attach({}, self, count, serial(count) - 1), native.order_new(count))
end

---@param columns Column[]
---@param randoms RandomAttribute[]
---@param row integer
---@param at integer
local function drawRow(columns, randoms, row, at)
	if not randoms[at] then return end
	column.set(columns[at], row, randoms[at].source:sample())
	return drawRow(columns, randoms, row, at + 1)
end

---Makes agents that differ only in their random attributes, straight into the columns.
local fillerFor = loopCopies(function()
	return function(self, quantity)
		local randoms, columns = self.randoms_, {}
		memory.need(ROW_BYTES * quantity)
		for at = 1, #randoms do
			columns[at] = column.new(quantity)
		end
		for row = 1, randoms[1] and quantity or 0 do
			drawRow(columns, randoms, row, 1)
		end
		startRows(self, quantity)
		self.autoincrement, self.room_ = quantity + 1, roomFor(2 + #randoms)
		for at, random in ipairs(randoms) do
			store.define(self.rows_, random.name, columns[at])
		end
	end
end)

---Moves a newborn that nothing refers to into a row. If it does not fit there, it keeps its table.
---@param self Society
---@param newborn Agent
local function absorb(self, newborn)
	local row = self.order_ and rows.absorb(self.rows_ --[[@as AgentRows]], newborn)
	if row then return native.order_push(self.order_, row) end
	if self.rows_ then rows.makeAll(self.rows_) end
	enrol(self, setmetatable(newborn, self.heirs_))
end

---@alias Describer fun(position: integer): table?, string? Gives the attributes and the id of one agent.

local populatorFor = loopCopies(function()
	return function(self, quantity, describe, scratch)
		for position = 1, quantity do
			if scratch and self.order_ then
				absorb(self, make(self, scratch, describe(position)))
			else
				bear(self, describe(position))
			end
		end
	end
end)

local function describeNothing() end

local NO_INIT = Agent_.init

---Makes the first agents of a Society.
---@param self Society
---@param quantity integer
---@param describe? Describer
function births.populate(self, quantity, describe)
	local class, isLarge = self.class_, rows.areWorthwhile(quantity)
	local init = class.init
	if isLarge and init == NO_INIT and not describe then return fillerFor(#self.randoms_)(self, quantity) end

	-- An agent that `init` may have handed to someone must stay the table that it is.
	local scratch = isLarge and not canEscape(init, class) and agent.metatable(class, Agent_)
	memory.need((scratch and ROW_BYTES or agent.LEAST_BYTES) * quantity)
	if scratch or homes.isForced then startRows(self, 0) end
	populatorFor(type(init) == "function" and init or "none")(
		self,
		quantity,
		describe or describeNothing,
		scratch
	)
end

---Makes an agent for each row of a file.
---@param self Society
---@param count integer
---@param attributesOf fun(row: integer): table
function births.populateFromFile(self, count, attributesOf)
	local highest = nil ---@type number?
	births.populate(self, count, function(row)
		local attributes = attributesOf(row)
		local number = tonumber(attributes.id)
		if number and number < UNREACHED then highest = math.max(number, highest or number) end
		return attributes, attributes.id and idText(attributes.id)
	end)
	countPast(self, highest)
end

return births
