-- The neighbours of one cell, as an object.

local links = require("collections.links")
local object = require("base.object")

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

---@return Cell[]
function Neighborhood_:settle_()
	if self.holes_ > 0 then links.keep(self, links.remaining(self)) end
	return self.items_
end

---@type Getters
local getters = {
	connections = function(self)
		self:changed_()
		self.positions_, self.living_ = nil, nil
		return self:settle_()
	end,
	weights = function(self)
		self:changed_()
		local weights = {}
		for at = 1, #self:settle_() do
			weights[at] = links.weight(self.weights_, at)
		end
		self.weights_ = weights
		return weights
	end,
}

local meta = object.metatable(Neighborhood_, getters)
neighborhood.metatable = meta

---@param self Neighborhood
---@return integer
function meta.__len(self) return #self.items_ - self.holes_ end

---@param cells Cell[]
---@param weights Weights
---@return Neighborhood
function neighborhood.of(cells, weights)
	return setmetatable({ items_ = cells, weights_ = weights, holes_ = 0 }, meta)
end

---Makes an empty Neighborhood, for `Cell:addNeighborhood`.
---
---    local near = Neighborhood()
---    near:add(Cell{x = 1}, 0.5)
---@return Neighborhood
function Neighborhood() return neighborhood.of({}, 1) end

return neighborhood
