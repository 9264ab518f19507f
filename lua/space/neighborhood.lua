-- The neighbours of one cell, as an object.

local links = require("collections.links")
local object = require("base.object")

local neighborhood = {}

---A list of cells with weights. `#neighborhood` is their number.
---@class Neighborhood: Links
---@field connections Cell[]
---@field weights number[]
---@field detach_? fun(self: Neighborhood) Tells the layer that it was copied from of a change.
Neighborhood_ = object.extend({ type_ = "Neighborhood", unit_ = "cell", holds_ = "Cell" }, links.methods)

---@type fun(self: Neighborhood, cell: Cell): boolean
Neighborhood_.isNeighbor = links.contains

function Neighborhood_:changed_()
	if self.detach_ then self:detach_() end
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
