-- Puts the agents of a new placement in the cells that a strategy has chosen for them.
--
-- It makes no table for an agent that has none, nor for the cell of such an agent.

local members = require("agents.members")
local native = require("base.native")
local packed = require("placement.packed")
local placement = require("placement.placement")
local rows = require("agents.rows")
local store = require("store.store")

local indexAt = native.indices_get

local seating = {}

---Some consecutive agents, among all those to be placed.
---@class Party
---@field before integer How many come before them.
---@field agents Agent[] Those that have tables.
---@field rows? AgentRows Without this, all have tables, and `agents` is their order.
---@field order? Handle The row of each.
---@field places? PackedPlaces

---@param elements (Society|Agent)[]
---@param name string
---@return Party[] parties
---@return integer count Of all their agents.
function seating.parties(elements, name)
	local isListed = {}
	for _, element in ipairs(elements) do
		-- Only an agent's table can leave one seat for another.
		local isPlacedAgain = element.type_ == "Society"
			and (isListed[element] or element.instance.places_[name])
		if isPlacedAgain then
			---@cast element Society
			members.list(element)
		end
		isListed[element] = true
	end

	local parties, count = {}, 0
	for at, element in ipairs(elements) do
		local party, isSociety = { before = count }, element.type_ == "Society"
		local source, order
		if isSociety then
			---@cast element Society
			source, order = members.order(element)
		end
		if source then
			party.rows, party.order, party.agents = source, native.order_rows(order), rows.made(source)
		else
			party.agents = isSociety and element.agents or { element }
		end
		parties[at], count = party, count + (isSociety and #element or 1)
	end
	return parties, count
end

---The party of the agent at a position.
---@param parties Party[]
---@param position integer
---@return Party
local function partyAt(parties, position)
	local low, high = 1, #parties
	while low < high do
		local middle = math.ceil((low + high) / 2)
		if parties[middle].before < position then
			low = middle
		else
			high = middle - 1
		end
	end
	return parties[low]
end

---@param party Party
---@param position integer Within the party.
---@param cells CellStore
---@param cell any A Cell, or its row in `cells`.
---@param name string
local function seat(party, position, cells, cell, name)
	local source, isRow = party.rows, type(cell) == "number"
	local row = source and indexAt(party.order, position) --[[@as integer]]
	if source and not source.handles[row] and (isRow or cell.store_ == cells) then
		return packed.enter(party.places --[[@as PackedPlaces]], row, isRow and cell or cell.index_)
	end
	local agent = source and rows.agent(source, row) or party.agents[position]
	placement.enter(agent, isRow and store.handle(cells, cell) or cell, name)
end

---@param parties Party[]
---@param record Placement
---@param cells CellStore
---@param list? Cell[] The cells that were chosen from. Default: all, by row.
---@param chosen Handle The position of an agent and that of its cell, in turn.
function seating.fill(parties, record, cells, list, chosen)
	local count = native.indices_count(chosen) / 2
	placement.reserve(record, count)
	for _, party in ipairs(parties) do
		if party.rows then
			party.places = packed.start({}, record, cells, party.rows)
			table.insert(party.rows.pending, party.places)
		end
	end

	for at = 1, count do
		local position, cell = indexAt(chosen, 2 * at - 1), indexAt(chosen, 2 * at)
		local party = parties[2] and partyAt(parties, position) or parties[1]
		seat(party, position - party.before, cells, list and list[cell] or cell, record.name)
	end
	native.indices_clear(chosen)
	for _, party in ipairs(parties) do
		if party.order then native.indices_clear(party.order) end
	end
end

return seating
