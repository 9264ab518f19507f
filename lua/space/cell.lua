-- A place with attributes.

local check = require("base.check")
local counting = require("space.counting")
local errors = require("base.errors")
local layer = require("space.layer")
local object = require("base.object")
local occupants = require("agents.occupants")
local order = require("base.order")
local past = require("space.past")
local placement = require("agents.placement")
local site = require("space.site")

local maybe, placementName, countAgents = check.maybe, placement.name, occupants.count

local cell = {}

---A place, with any attributes and functions. `#cell` is its number of neighbourhoods.
---@class Cell
---@field x integer
---@field y integer
---@field past table<string, any> The attributes as they were at the last `synchronize`.
---@field parent? CellularSpace
---@field geom? Geometry
---@field agents Agent[]
---@field neighborhoods table<string, Neighborhood|function>
---@field site_ Site
---@field index_ integer
---@field [any] any
Cell_ = { type_ = "Cell", index_ = 1, dead_ = false, notify = require("collections.notify") }

---Called once for each cell of a space that has this as its instance.
function Cell_:init() end

---Called after each `synchronize`.
function Cell_:on_synchronize() end

---Copies the attributes to `past`.
function Cell_:synchronize() past.ofCell(self) end

---@return string
function Cell_:getId()
	local origin = self.site_.origin
	-- As in TerraME, the rows of a raster or a vector file count from zero.
	return self.id_ or tostring(self.index_ - (origin and (origin.shapes or origin.width) and 1 or 0))
end

---@param id string
function Cell_:setId(id)
	self.id_ = check.is(1, id, "string")
	self.site_.ids = nil
end

---The gap between the two cells' shapes, or, without shapes, the distance between their coordinates.
---@param other Cell
---@return number
function Cell_:distance(other)
	check.is(1, other, "Cell")
	if self.geom and other.geom then return (self.geom:distance(other.geom)) end
	if self.site_ ~= other.site_ and self.site_.origin and other.site_.origin then
		require("data.geometry").checkSystems(self, other)
	end
	return math.sqrt((self.x - other.x) ^ 2 + (self.y - other.y) ^ 2)
end

---The area of the cell's shape, in the units of its file.
---@return number
function Cell_:area()
	local origin = self.site_.origin
	local area = self.geom and self.geom:area() or origin and require("data.geometry").cellArea(origin)
	if not area then errors.fail("the cell has no geometry, so it has no area") end
	return area --[[@as number]]
end

---Gives the cell a neighbourhood, or a function that makes it each time it is needed.
---@param neighborhood Neighborhood|fun(cell: Cell): Neighborhood
---@param name? string Default: `"1"`.
function Cell_:addNeighborhood(neighborhood, name)
	check.is(1, neighborhood, "Neighborhood|function")
	layer.assign(self, maybe(2, name, "string", "1"), neighborhood)
end

---@param name? string Default: `"1"`.
---@return Neighborhood?
function Cell_:getNeighborhood(name) return (layer.neighborhood(self, maybe(1, name, "string", "1"))) end

---One of the neighbours, at random.
---@param name? string The neighbourhood. Default: `"1"`.
---@return Cell
function Cell_:sample(name) return (layer.sample(self, maybe(1, name, "string", "1"))) end

---The agent that has been in the cell longest.
---@param name? string The placement. Default: `"placement"`.
---@return Agent?
function Cell_:getAgent(name) return (occupants.first(self, placementName(1, name))) end

---A new list of the agents in the cell, in order of arrival.
---@param name? string The placement. Default: `"placement"`.
---@return Agent[]
function Cell_:getAgents(name) return (occupants.list(self, placementName(1, name))) end

---Whether the cell holds no agent.
---@param name? string The placement. Default: `"placement"`.
---@return boolean
function Cell_:isEmpty(name) return countAgents(self, placementName(1, name)) == 0 end

---The number of agents in the cell.
---@param society? Society Only its agents.
---@param name? string The placement. Default: `"placement"`.
---@return integer
function Cell_:countAgents(society, name)
	return (occupants.census(self, placementName(2, name), maybe(1, society, "Society")))
end

---The number of agents in the cell's neighbours.
---@param society? Society Only its agents.
---@param name? string The neighbourhood. Default: `"1"`.
---@return integer
function Cell_:countNeighborAgents(society, name)
	return (occupants.censusAround(self, maybe(2, name, "string", "1"), maybe(1, society, "Society")))
end

---The number of neighbours whose attribute had a value at the last `synchronize`.
---
---    local world = CellularSpace{xdim = 9, instance = Cell{state = Random{"alive", "dead"}}}
---    world:createNeighborhood()
---    world:synchronize()
---    print(world:sample():countNeighbors("state", "alive"))
---@param attribute string
---@param value any
---@param name? string The neighbourhood. Default: `"1"`.
---@return integer
function Cell_:countNeighbors(attribute, value, name)
	if value == nil then check.refuse(2, "the value to count", nil) end
	return (counting(self, check.is(1, attribute, "string"), value, maybe(3, name, "string", "1")))
end

---The names of a cell's neighbourhoods, in order.
---@param self Cell
---@return string[]
function cell.neighborhoodNames(self)
	local names = {}
	for _, name in ipairs(order.keys(self.site_.layers)) do
		if layer.has(self, name) then names[#names + 1] = name end
	end
	return names
end

---@type Getters
cell.getters = {
	geom = function(self)
		local origin = self.site_.origin
		local hasShape = origin
			and origin.shapes
			and self.parent.geometry ~= false
			and self.index_ <= origin.rows
		return hasShape and require("data.geometry").of(origin, self.index_) or nil
	end,
	past = function(self) return rawset(self, "past", {}).past end,
	site_ = function(self) return rawset(self, "site_", site.new({ self })).site_ end,
	serial_ = function(self) return self.site_.serial_ + self.index_ end,
	agents = function(self) return self.site_.placements.placement and self:getAgents() end,
	neighborhoods = function(self)
		local all = {}
		for _, name in ipairs(cell.neighborhoodNames(self)) do
			all[name] = layer.stored(self, name)
		end
		return all
	end,
}

---Sets a field that the cell does not have yet, so that `synchronize` learns of it.
---@param self Cell
---@param key any
---@param value any
local function addAttribute(self, key, value)
	rawset(self, key, value)
	site.note(self.site_, key)
end

---@param self Cell
---@return integer
local function countNeighborhoods(self) return #cell.neighborhoodNames(self) end

---@param class table
---@param fallback? table
---@return metatable
function cell.metatable(class, fallback)
	local meta = object.metatable(class, cell.getters, fallback)
	return object.extend(
		meta,
		{ __newindex = addAttribute, rawset_ = addAttribute, __len = countNeighborhoods }
	)
end

local meta = cell.metatable(Cell_)

---Makes a cell, on its own or to be the `instance` of a CellularSpace.
---
---    local lake = Cell{water = 40, drain = function(self) self.water = self.water - 5 end}
---@param attributes? {id?: string, x?: integer, y?: integer, [any]: any}
---@return Cell
function Cell(attributes)
	local self = check.table(attributes)
	self.x, self.y = check.integer("x", self.x or 0), check.integer("y", self.y or 0)
	self.id_ = maybe("id", self.id, "string") or string.format("C%02dL%02d", self.x, self.y)
	self.id, self.past, self.serial_ = nil, nil, object.serial()
	return setmetatable(self, meta)
end

return cell
