-- The stored forms of placements and of ContinuousSpace. See `docs/snapshots/agents.md`.

local continuous = require("placement.continuous")
local coordinates = require("placement.coordinates")
local forms = require("base.forms")
local native = require("base.native")
local object = require("base.object")
local societyNumbers = require("placement.society_numbers")
local views = require("placement.views")

require("placement.stored_agents")
require("placement.stored_seats")

forms.define({
	tag = "PlacementView",
	version = 1,
	fields = { owner = "Cell|Agent|Instance", name = "string", members = "table" },
	save = function(self) return { owner = self.viewOf_, name = self.viewName_, members = self.viewList_ } end,
	load = function(self, fields, loading)
		self.viewOf_, self.viewName_, self.viewList_ = fields.owner, fields.name, fields.members
		-- Any of its agents may have died.
		self.viewAge_ = -1
		setmetatable(self, loading.tagOf(fields.owner) == "Cell" and views.OF_CELL or views.OF_AGENT)
	end,
})

forms.define({
	tag = "PlacementAdder",
	version = 1,
	fields = { owner = "Cell|Agent", name = "string" },
	make = function(fields) return views.adder(fields.owner, fields.name) end,
})

---@param self ContinuousSpace
---@param fields table
---@param loading Loading
local function loadSpace(self, fields, loading)
	local plane, count = continuous.plane(self, fields.points), 0
	self.plane_ = plane
	for _, parent in ipairs(fields.parents) do
		societyNumbers.of(plane, parent)
	end
	for seat, agent in pairs(fields.agents) do
		if agent then
			local isHeld = native.plane_is_held_since(plane.handle, seat, plane.arrivals)
			loading.check(isHeld and loading.tagOf(agent) == "Agent", "an agent has no point")
			loading.need(agent)
			plane.seated[seat], agent.plane_, agent.spot_, count = agent, plane, seat, count + 1
			coordinates.watch(agent, rawget(agent, "x"), rawget(agent, "y"))
		end
	end
	loading.check(count == native.plane_count(plane.handle), "a point has no agent")
end

forms.define({
	tag = "ContinuousSpace",
	version = 1,
	metatable = require("placement.continuous_space"),
	own = "plane_",
	fields = { points = "points", agents = "table", parents = "table" },
	save = function(self)
		local plane = self.plane_
		return {
			points = plane.handle,
			agents = object.extend({}, plane.seated),
			parents = object.extend({}, plane.parents),
		}
	end,
	load = loadSpace,
})
