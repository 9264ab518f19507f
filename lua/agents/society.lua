-- A population of agents made from one instance.

local needs = ... ---@type AgentsNeeds

local agent = require("agents.agent")
local agentList = require("agents.agent_list")
local births = require("agents.births")
local check = require("base.check")
local errors = require("base.errors")
local group = require("agents.group")
local members = require("agents.members")
local messages = require("agents.messages")
local object = require("base.object")
local order = require("base.order")
local summaries = require("collections.summaries")

local society = {}

---Agents, with a summary function for each attribute of the instance. `#society` is their number.
---@class Society: Agents
---@field instance Agent What its agents inherit.
---@field messages Message[] The delayed messages on their way.
---@field placements table<string, Cells>
---@field autoincrement integer The id of the next agent.
---@field class_ table What its agents inherit, even if the model has replaced `instance`.
---@field heirs_ metatable That of its agents.
---@field randoms_ RandomAttribute[] In the order in which they are drawn.
---@field room_? integer|false How many fields its agents have, if they are many.
---@field mailbox_ Mailbox
Society_ = object.extend({ type_ = "Society" }, group.shared)

local NO_SUMMARY = check.set(
	"id parent cell add notify sample nearest countWithin countNeighborAgents addConnection removeConnection"
)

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
		local newborn = births.one(self, newcomer)
		if not self.summarized_ then summarize(self, newborn) end
		return newborn
	end

	---@cast newcomer Agent
	if newcomer.parent == self then errors.fail("the agent is already in this Society") end
	-- Its old Society still lists it, but will not be told of its death.
	local old = newcomer.parent --[[@as Society]]
	if object.kind(old) == "Society" then agentList.recount(members.list(old)) end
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

society.instanceMetatable = object.metatable({})
society.instanceMetatable.__index = nil

---Makes a table the one that the agents of a Society inherit from.
---@param self Society
---@param class table
function society.setClass(self, class)
	class.class_, class.society_, class.grave_ = class, self, agent.grave(self)
	self.class_, self.heirs_ = class, agent.metatable(class, Agent_)
	setmetatable(class, society.instanceMetatable)
end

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
	class.parent, self.instance, self.randoms_ = self, class, {}
	society.setClass(self, class)
	for _, name in ipairs(order.keys(class)) do
		if object.kind(class[name]) == "Random" then
			table.insert(self.randoms_, { name = name, source = class[name] })
		end
	end
	summaries.add(self, class, NO_SUMMARY)
end

local FILE_KEYS = { decimal = "string", encoding = "string", header = "boolean", missing = "number" }

---@param self Society
---@return string[] columns
local function populateFromFile(self)
	check.misspelt(self, FILE_KEYS)
	local records, attributesOf = needs.readAgents(self)
	self.file = records.file
	births.populateFromFile(self, records.rows, attributesOf)
	return records.names
end

society.metatable = group.metatable(Society_)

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
		or check.integer("quantity", check.required(self, "quantity", "number"), 0, births.MAX_AGENTS)
	object.extend(self, {
		serial_ = object.serial(),
		agentList_ = agentList.new({}, true),
		order_ = false,
		rows_ = false,
		mailbox_ = messages.box(),
		placements = {},
		autoincrement = 1,
		summarized_ = false,
	})
	self.quantity, self.agents = nil, nil

	adopt(setmetatable(self, society.metatable), model)
	local columns = self.file and populateFromFile(self)
	if not columns then births.populate(self, quantity) end
	if #self > 0 then
		summarize(self, self:get(1) --[[@as Agent]], columns)
	end
	return self
end

return society
