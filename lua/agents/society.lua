-- A population of agents made from one instance.

local agent = require("agents.agent")
local check = require("base.check")
local display = require("base.display")
local errors = require("base.errors")
local group = require("agents.group")
local messages = require("agents.messages")
local memory = require("base.memory")
local object = require("base.object")
local order = require("base.order")
local agentList = require("agents.agent_list")
local specialize = require("base.specialize")
local summaries = require("collections.summaries")
local tableNew = require("table.new")

local append, isInherited, serial = group.append, agent.isInherited, object.serial

---Agents, with a summary function for each attribute of the instance. `#society` is their number.
---@class Society: Agents
---@field instance Agent What its agents inherit.
---@field messages Message[] The delayed messages on their way.
---@field placements table<string, Cells>
---@field autoincrement integer The id of the next agent.
---@field room_? integer|false
---@field mailbox_ Mailbox
Society_ = object.extend({ type_ = "Society" }, group.shared)

local MAX_AGENTS = 100000000

---No Society counts its ids this far.
local UNREACHED = 1e13

---What an agent takes at the least.
local LEAST_BYTES = 264

local NO_SUMMARY = check.set(
	"id parent cell add notify sample nearest countWithin countNeighborAgents addConnection removeConnection"
)

---Draws every random attribute, but keeps a value that the model gave.
---@param newborn Agent
---@param randoms {name: any, source: Random}[]
---@param at integer
local function draw(newborn, randoms, at)
	local random = randoms[at]
	if not random then return end
	local value, given = random.source:sample(), rawget(newborn, random.name)
	if given == nil then newborn[random.name] = value end
	return draw(newborn, randoms, at + 1)
end

---How many fields an agent like this one will have once it is placed; false if they are few.
---@param first Agent
---@return integer|false
local function roomFor(first)
	local count = 3
	for _ in next, first do
		count = count + 1
	end
	return count > 8 and count
end

---@param self Society
---@param attributes? table
---@param id? string Default: the next number.
---@return Agent
local function bear(self, attributes, id)
	local number, nothing = self.autoincrement, nil
	local newborn
	if number > MAX_AGENTS and #self >= MAX_AGENTS then
		errors.fail("a Society cannot have more than 100 million agents")
	end
	self.autoincrement = number + 1
	-- Room for all its fields at once saves growing the table. The nils reserve it too.
	if self.room_ then
		newborn = tableNew(0, self.room_)
		newborn.number_, newborn.serial_ = number, serial()
	else
		newborn = { number_ = number, serial_ = serial(), cell = nothing, cell_ = nothing, seat_ = nothing }
	end
	if id then
		newborn.id, newborn.number_ = id, nil
	end
	if attributes then
		for key, value in pairs(attributes) do
			if isInherited(key) then newborn[key] = value end
		end
	end
	setmetatable(newborn, self.heirs_)

	draw(newborn, self.randoms_, 1)
	newborn:init()
	append(self, newborn)
	if newborn.dead_ then agentList.recount(self.list_) end
	if self.room_ == nil then self.room_ = roomFor(newborn) end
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

---Makes an agent with the id that is among its attributes.
---@param self Society
---@param attributes table
---@return Agent
local function bearNamed(self, attributes)
	local id = idText(attributes.id)
	if group.hasId(self, id) then
		errors.fail("the Society already has an agent with the id '" .. id .. "'")
	end
	local newborn = bear(self, attributes, id)
	countPast(self, id)
	return newborn
end

---Gives summaries for the attributes that `init` gave to the first agent.
---@param self Society
---@param first Agent
---@param columns? string[] Those of the file that the agents come from.
local function summarize(self, first, columns)
	self.summarized_ = true
	local skipped = object.extend(object.extend({}, self.instance), NO_SUMMARY)
	summaries.addColumns(self, columns or {}, skipped)
	summaries.add(self, first, skipped)
end

---Adds an agent, or makes one from the instance and any further attributes, such as its `id`.
---@param newcomer? Agent|table
---@return Agent
function Society_:add(newcomer)
	if newcomer == nil or object.kind(check.is(1, newcomer, "Agent|table")) ~= "Agent" then
		local newborn = newcomer and newcomer.id and bearNamed(self, newcomer) or bear(self, newcomer)
		if not self.summarized_ then summarize(self, newborn) end
		return newborn
	end

	---@cast newcomer Agent
	if newcomer.parent == self then errors.fail("the agent is already in this Society") end
	-- Its old Society still lists it, but will not be told of its death.
	if object.kind(newcomer.parent) == "Society" then agentList.recount(newcomer.parent.list_) end
	newcomer.parent, newcomer.id = self, newcomer.id or tostring(self.autoincrement)
	self.autoincrement = self.autoincrement + 1
	group.append(self, newcomer)
	Agent_.joinSociety_(newcomer, self)
	return newcomer
end

---@param leaving Agent
function Society_:release_(leaving)
	Agent_.vacate_(leaving)
	leaving.parent = false
end

---Removes all agents from the Society and from their cells, and starts the ids again.
function Society_:clear()
	self:remove(function() return true end)
	self.autoincrement = 1
end

---Lets time pass for delayed messages, and delivers those that are then due.
---@param elapsed? number Default: 1.
function Society_:synchronize(elapsed)
	messages.advance(self.mailbox_, check.positive(1, elapsed == nil and 1 or elapsed))
end

---All that the agents inherit, in one table: one lookup finds any of it.
---@param model Agent
---@param class table
---@return table
local function flatten(model, class)
	if model.base_ then flatten(model.base_, class) end
	for key, value in pairs(model) do
		if agent.isInherited(key) then class[key] = value end
	end
	return class
end

local CLASS = object.metatable({})
CLASS.__index = nil

---@param self Society
---@param model Agent
local function adopt(self, model)
	if model.id ~= nil then
		errors.fail("the 'instance' cannot have an 'id', since each agent gets its own")
	end
	if model.parent and model.parent.instance ~= model then
		errors.fail("the 'instance' cannot have a 'parent'")
	end

	local class = flatten(model, object.extend({}, Agent_))
	object.extend(class, { class_ = class, parent = self, grave_ = agent.grave(self) })
	self.heirs_, self.randoms_ = agent.metatable(class, Agent_), {}
	self.instance = setmetatable(class, CLASS)
	for _, name in ipairs(order.keys(class)) do
		if object.kind(class[name]) == "Random" then
			table.insert(self.randoms_, { name = name, source = class[name] })
		end
	end
	summaries.add(self, class, NO_SUMMARY)
end

local populatorFor = specialize(function()
	return function(self, quantity)
		for _ = 1, quantity do
			bear(self)
		end
	end
end)

local FILE_KEYS = { decimal = "string", encoding = "string", header = "boolean", missing = "number" }

---@param self Society
---@return string[] columns
local function populateFromFile(self)
	check.misspelt(self, FILE_KEYS)
	local records = require("data.records")
	local options = require("system.file").readOptions(self)
	local rows = records.read(
		object.extend(
			options,
			{ file = self.file, as = self.as, missing = self.missing, instance = self.instance }
		)
	)
	self.file = rows.file
	local ids = {}
	for row = 1, rows.rows do
		local attributes = records.row(rows, row)
		bear(self, attributes, attributes.id and idText(attributes.id))
		ids[#ids + 1] = attributes.id
	end
	for _, id in ipairs(ids) do
		countPast(self, id)
	end
	return rows.names
end

local meta = group.metatable(Society_)

---@class SocietyOptions: ReadOptions
---@field instance Agent The attributes and functions that every agent inherits.
---@field quantity? integer How many agents to start with.
---@field file? File|string Instead, a table or vector file with a row for each agent.
---@field as? table<string, string> The file's names by the names that agents get.
---@field missing? number What stands for a missing value.
---@field [string] any Attributes of the Society itself.

---Makes a population. Its agents have the ids "1", "2" and so on.
---
---    local herd = Society{instance = Agent{weight = Random{min = 40, max = 60}}, quantity = 100}
---    print(herd:weight() / #herd)
---@param options SocietyOptions
---@return Society
function Society(options)
	local self = check.named(options)
	local model = check.required(self, "instance", "Agent")
	if self.file and self.quantity then errors.fail("give 'quantity' or 'file', not both") end
	local quantity = self.file and 0
		or check.integer("quantity", check.required(self, "quantity", "number"), 0, MAX_AGENTS)
	object.extend(self, {
		serial_ = object.serial(),
		list_ = agentList.new(true),
		mailbox_ = messages.box(),
		placements = {},
		autoincrement = 1,
		summarized_ = false,
	})
	self.quantity, self.agents = nil, nil

	memory.need(LEAST_BYTES * quantity)
	adopt(setmetatable(self, meta), model)
	populatorFor(type(model.init) == "function" and model.init or "none")(self, quantity)
	local columns = self.file and populateFromFile(self)
	if #self > 0 then
		summarize(self, self:get(1) --[[@as Agent]], columns)
	end
	return self
end
