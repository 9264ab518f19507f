-- `cell.placement` and `agent.placement`: a placement seen as a Group and as a Trajectory.
--
-- A view is made when the model asks for it, so cells and agents do not carry one around. Most are
-- only asked for their list. So a view starts as that list alone, and becomes a real Group or
-- Trajectory when anything else is asked of it.

local agent = require("agents.agent")
local agentList = require("agents.agent_list")
local cell = require("space.cell")
local forms = require("base.forms")
local object = require("base.object")
local occupants = require("placement.occupants")
local placement = require("placement.placement")

local departures = agentList.departures

local views = {}

---@class View
---@field viewOf_ Cell|Agent
---@field viewName_ string That of the placement.
---@field viewList_ table[]
---@field viewAge_ integer The departures that had happened when it was listed.

---The `add` of a view. That of a cell lists an agent there, and that of an agent gives it one more
---cell. Neither moves the agent.
---@param owner Cell|Agent
---@param name string
---@return function add It takes a Group and an Agent, or a Trajectory and a Cell.
function views.adder(owner, name)
	---@type table
	local recipe = forms.recipe("PlacementAdder", { owner = owner, name = name })
	return function(self, member)
		if object.kind(recipe.owner) == "Cell" then
			Group_.add(self, member)
			placement.visit(member, recipe.owner, recipe.name)
		else
			Trajectory_.add(self, member)
			table.insert(placement.moreCells(recipe.owner, recipe.name), member)
		end
	end
end

---The metatable of a view that is still only a list.
---@param kind string
---@param members string The name of its list.
---@param make fun(owner: any, name: string): table Makes the empty object that it becomes.
---@return metatable
local function listMetatable(kind, members, make)
	local function complete(view)
		local owner, name, list = view.viewOf_, view.viewName_, view.viewList_
		local whole = make(owner, name)
		view.viewOf_, view.viewName_, view.viewList_, view.viewAge_ = nil, nil, nil, nil
		setmetatable(object.extend(setmetatable(view, nil), whole), getmetatable(whole))
		view[members], view.add = list, views.adder(owner, name)
		return view
	end
	local function index(view, key)
		if key == "type_" then return kind end
		if key == members and view.viewAge_ == departures() then return view.viewList_ end
		return complete(view)[key]
	end
	local meta = object.metatable({})
	meta.__index, meta.stored_ = index, "PlacementView"
	function meta.__len(view) return #index(view, members) end
	function meta.__newindex(view, key, value) complete(view)[key] = value end
	return meta
end

local OF_CELL = listMetatable("Group", "agents", function() return Group({}) end)
local OF_AGENT = listMetatable(
	"Trajectory",
	"cells",
	function(owner, name) return Trajectory({ target = owner.places_[name], build = false }) end
)
views.OF_CELL, views.OF_AGENT = OF_CELL, OF_AGENT

---@param owner Cell|Agent
---@param name string
---@param list table[]
---@param meta metatable
---@return View
local function viewOf(owner, name, list, meta)
	return setmetatable(
		{ viewOf_ = owner, viewName_ = name, viewList_ = list, viewAge_ = departures() },
		meta
	)
end

---Makes a placement's name an attribute of the cells and agents that take part in it.
---@param name string
function views.offer(name)
	cell.getters[name] = cell.getters[name]
		or function(self)
			return self.store_.placements[name] and viewOf(self, name, occupants.list(self, name), OF_CELL)
		end
	agent.getters[name] = agent.getters[name]
		or function(self)
			return self.places_[name] and viewOf(self, name, placement.cells(self, name), OF_AGENT)
		end
end

return views
