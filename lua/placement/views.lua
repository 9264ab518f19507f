-- `cell.placement` and `agent.placement`: a placement seen as a Group and as a Trajectory.
--
-- Each is made when the model asks for it, so cells and agents do not carry one around. Most
-- are only asked for their list, so each starts as that alone.

local agent = require("agents.agent")
local cell = require("space.cell")
local object = require("base.object")
local occupants = require("placement.occupants")
local placement = require("placement.placement")
local agentList = require("agents.agent_list")

local departures = agentList.departures

---@class View
---@field owner_ any
---@field name_ string
---@field listed_ table[]
---@field seen_ integer The departures that had happened when it was listed.

---The metatable of a view that is still only a list.
---@param kind string
---@param members string The name of its list.
---@param make fun(view: View): table Makes the empty object that it becomes.
---@param add function
---@return metatable
local function sketch(kind, members, make, add)
	local function complete(view)
		local whole = make(view)
		setmetatable(object.extend(setmetatable(view, nil), whole), getmetatable(whole))
		view[members], view.add = view.listed_, add
		return view
	end
	local function index(view, key)
		if key == "type_" then return kind end
		if key == members and view.seen_ == departures() then return view.listed_ end
		return complete(view)[key]
	end
	local meta = object.metatable({})
	meta.__index = index
	function meta.__len(view) return #index(view, members) end
	function meta.__newindex(view, key, value) complete(view)[key] = value end
	return meta
end

---Lists an agent in the cell without moving it there.
---@param self View|Group
---@param visitor Agent
local function addVisitor(self, visitor)
	Group_.add(self --[[@as Group]], visitor)
	visitor.visits_ = rawget(visitor, "visits_") or {}
	table.insert(
		visitor.visits_,
		{ cell = self.owner_, name = self.name_, seat = placement.seat(visitor, self.owner_, self.name_) }
	)
end

---Gives the agent one more cell without putting it there.
---@param self View|Trajectory
---@param more Cell
local function addCell(self, more)
	Trajectory_.add(self --[[@as Trajectory]], more)
	table.insert(placement.moreCells(self.owner_, self.name_), more)
end

local groupMeta = sketch("Group", "agents", function() return Group({}) end, addVisitor)
local trajectoryMeta = sketch(
	"Trajectory",
	"cells",
	function(view) return Trajectory({ target = view.owner_.places_[view.name_], build = false }) end,
	addCell
)

---@param owner Cell|Agent
---@param name string
---@param list table[]
---@param meta metatable
---@return View
local function viewOf(owner, name, list, meta)
	return setmetatable({ owner_ = owner, name_ = name, listed_ = list, seen_ = departures() }, meta)
end

---Makes a placement's name an attribute of the cells and agents that take part in it.
---@param name string
return function(name)
	cell.getters[name] = cell.getters[name]
		or function(self)
			return self.store_.placements[name] and viewOf(self, name, occupants.list(self, name), groupMeta)
		end
	agent.getters[name] = agent.getters[name]
		or function(self)
			return self.places_[name] and viewOf(self, name, placement.cells(self, name), trajectoryMeta)
		end
end
