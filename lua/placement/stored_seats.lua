-- The stored form of a placement: who is in each cell, in order of arrival. See `docs/snapshots/agents.md`.

local forms = require("base.forms")
local members = require("agents.members")
local native = require("base.native")
local packed = require("placement.packed")
local placement = require("placement.placement")
local views = require("placement.views")

local indexAt, push = native.indices_get, native.indices_push

---The cell of a seat, if the agent is only listed there.
---@param self Placement
---@param agent Agent
---@param seat integer
---@return Cell?
local function visitedCell(self, agent, seat)
	for _, visit in ipairs(rawget(agent, "visits_") or {}) do
		if visit.seat == seat and placement.of(visit.cell, visit.name) == self then return visit.cell end
	end
end

---@param self Placement
---@return PackedPlaces[] all
---@return table<integer, integer> positions In that list, by the number of the Society.
local function packedIn(self)
	local all, positions = {}, {}
	for number, parent in ipairs(self.parents) do
		local places = packed.latest(parent, self)
		if places then
			all[#all + 1], positions[number] = places, #all + 1
		end
	end
	return all, positions
end

---@param self Placement
---@return table
local function save(self)
	local occupancy, seated, all, positions = self.occupancy, self.seated, packedIn(self)
	local held, cells, agents, visitors = native.occupancy_held(occupancy), native.indices_new(), {}, {}
	local owners, rows = all[1] and native.indices_new(), all[1] and native.indices_new()
	for at = 1, native.indices_count(held) do
		local seat = indexAt(held, at)
		local agent = seated[seat]
		push(cells, native.seat_cell(occupancy, seat))
		if agent then
			agents[#agents + 1] = agent
			if rawget(agent, "visits_") then visitors[#agents] = visitedCell(self, agent, seat) end
		end
		if owners then
			push(owners, agent and 1 or positions[native.seat_owner(occupancy, seat)] + 1)
			push(rows, agent and 1 or native.seat_row(occupancy, seat))
		end
	end
	native.indices_clear(held)
	return {
		name = self.name,
		cells = cells,
		agents = agents,
		visitors = next(visitors) and visitors,
		owners = owners,
		rows = rows,
		packed = all[1] and all,
	}
end

---@param self Placement
---@param agent Agent
---@param visited? Cell
---@param row integer That of its cell.
---@param loading Loading
local function loadAgent(self, agent, visited, row, loading)
	loading.need(agent)
	local cell = visited or rawget(agent, placement.FIELDS[self.name].cell)
	loading.check(
		loading.tagOf(cell) == "Cell" and loading.need(cell).index_ == row,
		"an agent is not in its cell"
	)
	local seat = placement.takeSeat(self, agent, row)
	if visited then
		placement.visit(agent, cell, self.name, seat)
	else
		placement.note(agent, self, seat, cell)
	end
end

---@param self table
---@param fields table
---@param loading Loading
local function load(self, fields, loading)
	local count, objects, visitors = native.indices_count(fields.cells), 0, fields.visitors or {}
	placement.start(self, fields.name, fields.packed and loading.need(fields.packed[1]).cells.count or 0)
	placement.reserve(self, count)
	views.offer(fields.name)
	for _, places in ipairs(fields.packed or {}) do
		loading.check(loading.need(places).record == self, "some rows are in another placement")
	end

	for at = 1, count do
		local cell, owner = indexAt(fields.cells, at), fields.owners and indexAt(fields.owners, at) - 1 or 0
		if owner == 0 then
			objects = objects + 1
			loadAgent(self, fields.agents[objects], visitors[objects], cell, loading)
		else
			local places, row = fields.packed[owner], indexAt(fields.rows, at)
			loading.check(cell <= places.cells.count and row <= places.rows.count, "an agent is in no cell")
			packed.enter(places, row, cell)
		end
	end
end

forms.define({
	tag = "Placement",
	version = 1,
	metatable = placement.metatable,
	fields = {
		name = "string",
		cells = "indices",
		agents = "Agent[]",
		visitors = "table?",
		owners = "indices?",
		rows = "indices?",
		packed = "PackedPlaces[]?",
	},
	save = save,
	load = load,
})

forms.define({
	tag = "PackedPlaces",
	version = 1,
	metatable = packed.metatable,
	fields = { placement = "Placement", store = "CellStore", society = "Society" },
	save = function(self, saving)
		return {
			placement = self.record,
			store = saving.as("CellStore", self.cells),
			society = self.rows.society,
		}
	end,
	load = function(self, fields, loading)
		local rows = assert(members.rowsOf(loading.need(fields.society)))
		packed.start(self, fields.placement, loading.need(fields.store), rows)
	end,
})
