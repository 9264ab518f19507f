-- The places of agents that have no tables yet. The engine alone knows their cells.

local members = require("agents.members")
local native = require("base.native")
local placement = require("placement.placement")
local societyNumbers = require("placement.society_numbers")
local store = require("store.store")

local packed = {}

---The seats of one Society's rows in one placement.
---@class PackedPlaces: Pending
---@field record Placement
---@field cells CellStore
---@field rows AgentRows
---@field seats Handle The seat of each row, or none.

---@param self PackedPlaces
---@param agent Agent
---@param row integer
local function give(self, agent, row)
	local seat = native.indices_get(self.seats, row)
	if seat == 0 then return end
	local cell = store.handle(self.cells, native.seat_cell(self.record.occupancy, seat))
	placement.note(agent, self.record, seat, cell)
	rawset(agent, "cell", cell)
end

packed.metatable = { __index = { give = give } }

---Makes a table the places of some rows, of which none has a seat yet.
---@param self table
---@param record Placement
---@param cells CellStore
---@param rows AgentRows
---@return PackedPlaces
function packed.start(self, record, cells, rows)
	self.record, self.cells, self.rows, self.seats = record, cells, rows, native.indices_blank(rows.count)
	return setmetatable(self, packed.metatable)
end

---Seats the agent of a row last in the cell of a row.
---@param self PackedPlaces
---@param row integer
---@param cell integer
function packed.enter(self, row, cell)
	local record = self.record
	local number = societyNumbers.of(record, self.rows.society)
	native.indices_set(self.seats, row, native.occupancy_enter(record.occupancy, cell, number, row))
end

---The places of a Society's rows in a placement, or else in the latest, which gives their `cell`.
---@param society any
---@param record? Placement
---@return PackedPlaces?
function packed.latest(society, record)
	local rows = members.rowsOf(society)
	for at = rows and #rows.pending or 0, 1, -1 do
		local places = assert(rows).pending[at] --[[@as PackedPlaces]]
		if getmetatable(places) == packed.metatable and places.record == (record or places.record) then
			return places
		end
	end
end

return packed
