-- The neighbours of one cell, as an object.

local links = require("collections.links")
local object = require("base.object")
local tableNew = require("table.new")

local neighborhood = {}

---A list of cells with weights. `#neighborhood` is their number.
---@class Neighborhood: Links
---@field connections Cell[]
---@field weights number[]
---@field topology_? Topology What it is a copy from, until it changes.
---@field topologyRow_? integer
Neighborhood_ = object.extend({ type_ = "Neighborhood", unit_ = "cell", holds_ = "Cell" }, links.methods)

---@type fun(self: Neighborhood, cell: Cell): boolean
Neighborhood_.isNeighbor = links.contains

---A copy that changes takes the place of the packed links that it came from.
function Neighborhood_:changed_()
	local source, row = self.topology_, self.topologyRow_
	if not (source and row) then return end
	source.own = source.own or {}
	source.own[row] = source.own[row] or self
	self.topology_ = nil
end

Neighborhood_.settle_ = links.compact

---@type Getters
local getters = {
	connections = function(self)
		self:changed_()
		return (links.shareItems(self))
	end,
	weights = function(self)
		self:changed_()
		return (links.shareWeights(self))
	end,
}

local meta = object.metatable(Neighborhood_, getters)
neighborhood.metatable, meta.__len = meta, links.count

---@param cells Cell[]
---@param weights Weights
---@return Neighborhood
function neighborhood.of(cells, weights) return setmetatable(links.fill(tableNew(0, 4), cells, weights), meta) end

---Makes an empty Neighborhood, for `Cell:addNeighborhood`.
---
---    local near = Neighborhood()
---    near:add(Cell{x = 1}, 0.5)
---@return Neighborhood
function Neighborhood() return neighborhood.of({}, 1) end

return neighborhood
