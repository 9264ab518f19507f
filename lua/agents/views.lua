-- `cell.placement` and `agent.placement`: a placement seen as a Group and as a Trajectory.
--
-- Each is made when the model asks for it, so cells and agents do not carry one around.

local agent = require("agents.agent")
local cell = require("space.cell")
local placement = require("agents.placement")

---@param owner Cell
---@param name string
---@return Group
local function groupOf(owner, name)
	local group = Group({}) --[[@as table]]
	group.agents = placement.occupants(owner, name)

	---Lists an agent in the cell without moving it there.
	function group.add(_, visitor)
		Group_.add(group, visitor)
		visitor.visits_ = rawget(visitor, "visits_") or {}
		table.insert(
			visitor.visits_,
			{ cell = owner, name = name, seat = placement.seat(visitor, owner, name) }
		)
	end
	return group
end

---@param owner Agent
---@param name string
---@return Trajectory
local function trajectoryOf(owner, name)
	local cells = Trajectory({ target = owner.places_[name], build = false }) --[[@as table]]
	cells.cells = placement.cells(owner, name)

	---Gives the agent one more cell without putting it there.
	function cells.add(_, more)
		Trajectory_.add(cells, more)
		table.insert(placement.moreCells(owner, name), more)
	end
	return cells
end

---Makes a placement's name an attribute of the cells and agents that take part in it.
---@param name string
return function(name)
	cell.getters[name] = cell.getters[name]
		or function(self) return self.site_.placements[name] and groupOf(self, name) end
	agent.getters[name] = agent.getters[name]
		or function(self) return self.places_[name] and trajectoryOf(self, name) end
end
