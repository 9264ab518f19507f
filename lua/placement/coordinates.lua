-- The `x` and `y` of an agent in a ContinuousSpace, which must learn of each change to them.
--
-- Lua tells of an assignment only to a field that a table lacks. So while an agent is in a space it
-- keeps its coordinates in `x_` and `y_`, and has a variant of its metatable that gives and takes
-- `x` and `y`.

local agents = require("agents.agent")
local check = require("base.check")
local object = require("base.object")

local finite = check.finite

local coordinates = {}

---The variant of each metatable, for as long as an agent has it.
---@type table<metatable, metatable>
local variants = setmetatable({}, { __mode = "kv" })

---@param self Agent
---@param key any
---@param value any
---@return any
local function assign(self, key, value)
	if key == "x" then return Agent_.moveTo(self, finite("x", value), self.y_) end
	if key == "y" then return Agent_.moveTo(self, self.x_, finite("y", value)) end
	local own = getmetatable(self).plain_.__newindex
	if type(own) == "function" then return own(self, key, value) end
	if own then
		own[key] = value
	else
		rawset(self, key, value)
	end
end

local AXES = { "x", "y" }

---@param self Agent
---@return string[]
local function hiddenKeys(self)
	agents.hiddenKeys(self)
	return AXES
end

---@param self Agent
---@param key any
---@return any
local function hidden(self, key)
	if key == "x" or key == "y" then return self[key] end
	return (agents.hidden(self, key))
end

---@param plain metatable
---@return metatable
local function variantOf(plain)
	local inherited = plain.__index --[[@as any]]
	local find = type(inherited) == "function" and inherited or function(_, key) return inherited[key] end
	local function index(self, key)
		if key == "x" then return self.x_ end
		if key == "y" then return self.y_ end
		return find(self, key)
	end
	return object.extend(
		object.extend({}, plain),
		{ __index = index, __newindex = assign, plain_ = plain, hiddenKeys_ = hiddenKeys, hidden_ = hidden }
	)
end

---Gives an agent coordinates whose every change moves it.
---@param agent Agent
---@param x number
---@param y number
function coordinates.watch(agent, x, y)
	local plain = getmetatable(agent)
	if rawget(agent, "x") ~= nil then agent.x = nil end
	if rawget(agent, "y") ~= nil then agent.y = nil end
	agent.x_, agent.y_ = x, y
	if plain.plain_ then return end
	local variant = variants[plain] or variantOf(plain)
	variants[plain] = variant
	setmetatable(agent, variant)
end

---Makes an agent's coordinates ordinary attributes again.
---@param agent Agent
function coordinates.release(agent)
	setmetatable(agent, getmetatable(agent).plain_ or getmetatable(agent))
	agent.x, agent.y = agent.x_, agent.y_
end

return coordinates
