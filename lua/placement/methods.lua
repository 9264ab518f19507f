-- Gives cells, spaces and agents all that they can do about placement. Load this before any is made.

local agent = require("agents.agent")
local continuous = require("placement.continuous")
local order = require("base.order")
local placement = require("placement.placement")

require("placement.cells")
require("placement.loops")
require("placement.movement")
require("placement.networks")

Agent_.places_ = {}

local vacate = placement.vacate

---@param leaving Agent
function Agent_.vacate_(leaving)
	if leaving.plane_ then continuous.leave(leaving) end
	vacate(leaving)
end

---@param child Agent
---@param parent Agent
---@param attributes? table Those that `reproduce` was given.
function Agent_.joinParent_(child, parent, attributes)
	placement.inherit(child, parent)
	if parent.plane_ and not child.plane_ then
		local given = attributes or parent
		continuous.enter(child, parent.plane_, given.x or parent.x, given.y or parent.y)
	end
end

---@param newcomer Agent
---@param society Society
function Agent_.joinSociety_(newcomer, society)
	placement.changeSociety(newcomer)
	continuous.changeSociety(newcomer)
	for name, space in order.pairs(society.placements) do
		placement.admit(newcomer, name, space)
	end
end

---@param self Agent
function agent.getters.cells(self) return self.places_.placement and self:getCells() end
