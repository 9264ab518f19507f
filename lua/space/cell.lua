-- A place with attributes.

local cellStore = require("space.cell_store")
local check = require("base.check")
local counting = require("space.counting")
local errors = require("base.errors")
local homes = require("store.homes")
local object = require("base.object")
local order = require("base.order")
local past = require("space.past")
local store = require("store.store")
local topology = require("space.topology")

local needs = ... ---@type SpaceNeeds

local maybe = check.maybe

local cell = {}

---A place, with any attributes and functions. `#cell` is its number of neighbourhoods.
---@class Cell: Member, InCellStore
---@field x integer
---@field y integer
---@field past table<string, any> The attributes as they were at the last `synchronize`.
---@field parent? CellularSpace
---@field geom? Geometry
---@field agents Agent[]
---@field neighborhoods table<string, Neighborhood|function>
---@field [any] any
Cell_ = { type_ = "Cell", index_ = 1, on_synchronize = past.noHook, notify = require("collections.notify") }

---Called once for each cell of a space that has this as its instance.
function Cell_:init() end

---Copies the attributes to `past`.
function Cell_:synchronize() past.ofCell(self) end

---@return string
function Cell_:getId() return (cellStore.id(self.store_, self.index_)) end

---@param id string
function Cell_:setId(id)
	self.id_ = check.is(1, id, "string")
	self.store_.byId = nil
end

---The gap between the two cells' shapes, or, without shapes, the distance between their coordinates.
---@param other Cell
---@return number
function Cell_:distance(other)
	check.is(1, other, "Cell")
	if self.geom and other.geom then return (self.geom:distance(other.geom)) end
	if self.store_ ~= other.store_ and self.store_.origin and other.store_.origin then
		needs.checkSystems(self.store_.origin, other.store_.origin)
	end
	return math.sqrt((self.x - other.x) ^ 2 + (self.y - other.y) ^ 2)
end

---The area of the cell's shape, in the units of its file.
---@return number
function Cell_:area()
	local origin = self.store_.origin
	local area = self.geom and self.geom:area() or origin and needs.cellArea(origin)
	if not area then errors.fail("the cell has no geometry, so it has no area") end
	return area --[[@as number]]
end

---Gives the cell a neighbourhood, or a function that makes it each time it is needed.
---@param neighborhood Neighborhood|fun(cell: Cell): Neighborhood
---@param name? string Default: `"1"`.
function Cell_:addNeighborhood(neighborhood, name)
	check.is(1, neighborhood, "Neighborhood|function")
	topology.assign(self, maybe(2, name, "string", "1"), neighborhood)
end

---@param name? string Default: `"1"`.
---@return Neighborhood?
function Cell_:getNeighborhood(name) return (topology.neighborhood(self, maybe(1, name, "string", "1"))) end

---One of the neighbours, at random.
---@param name? string The neighbourhood. Default: `"1"`.
---@return Cell
function Cell_:sample(name) return (topology.sample(self, maybe(1, name, "string", "1"))) end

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
	for _, name in ipairs(order.keys(self.store_.topologies)) do
		if topology.has(self.store_, self.index_, name) then names[#names + 1] = name end
	end
	return names
end

---@param self Cell
---@return table
local function sharePast(self) return (past.share(self, past.peek(self))) end

---@type Getters
cell.getters = {
	geom = function(self)
		local origin = self.store_.origin
		local hasShape = origin
			and origin.shapes
			and self.parent.geometry ~= false
			and self.index_ <= origin.rows
		return hasShape and needs.geometry(origin, self.index_) or nil
	end,
	past = sharePast,
	store_ = function(self) return rawset(self, "store_", cellStore.alone(self)).store_ end,
	serial_ = function(self) return self.store_.serial + self.index_ end,
	neighborhoods = function(self)
		local all = {}
		for _, name in ipairs(cell.neighborhoodNames(self)) do
			all[name] = topology.stored(self, name)
		end
		return all
	end,
}

---Sets a field that the cell's table does not have, so that its store learns of it.
---@param self Cell
---@param key any
---@param value any
local function assign(self, key, value)
	if key == "past" then
		past.share(self, value)
	elseif cellStore.BUILT_IN[key] then
		self.store_.privates[key] = true
		rawset(self, key, value)
	else
		store.assign(self.store_, self, key, value)
	end
end

---What the metatables of all cells have.
local SHARED = {
	__newindex = assign,
	__len = function(self) return #cell.neighborhoodNames(self) end,
	rawset_ = assign,
	stored_ = "Cell",
	lendPast_ = past.lend,
	pin_ = function(self)
		homes.pin(self.store_)
		past.reveal(self)
	end,
	hiddenKeys_ = function(self)
		local keys = store.hiddenKeys(self.store_, self.index_)
		if past.isHidden(self) then keys[#keys + 1] = "past" end
		return keys
	end,
	hidden_ = function(self, key, isGlance)
		if key ~= "past" then return (store.get(self.store_, self.index_, key)) end
		return past.isHidden(self) and (isGlance and {} or sharePast(self)) or nil
	end,
}

---@param class table
---@param fallback? table
---@return metatable
function cell.metatable(class, fallback)
	return object.extend(object.metatable(class, cell.getters, fallback), SHARED)
end

---That of the cells that no space has made.
cell.plain = cell.metatable(Cell_)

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
	return setmetatable(self, cell.plain)
end

return cell
