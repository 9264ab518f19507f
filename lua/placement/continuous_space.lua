-- A rectangle in which agents have real coordinates.

local check = require("base.check")
local continuous = require("placement.continuous")
local errors = require("base.errors")
local native = require("base.native")
local object = require("base.object")
local stream = require("random.stream")

local finite, kind = check.finite, object.kind

---A rectangle from (0, 0) to (`xdim`, `ydim`). `#space` is the number of agents in it.
---@class ContinuousSpace
---@field xdim number
---@field ydim number
---@field wrap boolean
---@field parent? Environment
---@field plane_ Plane
---@field [string] any
ContinuousSpace_ = { type_ = "ContinuousSpace", notify = require("collections.notify") }

---An agent, or any table with `x` and `y`.
---@alias Point {x: number, y: number}|Agent

---Puts an agent in the space: at a point, or else at its own `x` and `y`, or else at random.
---@param agent Agent
---@param x? number
---@param y? number
function ContinuousSpace_:add(agent, x, y)
	check.is(1, agent, "Agent")
	if x == nil and y == nil then
		x = agent.x or stream.unit() * self.xdim
		y = agent.y or stream.unit() * self.ydim
	end
	continuous.enter(agent, self.plane_, x, y)
end

---Takes an agent out of the space. It stays alive.
---@param agent Agent
function ContinuousSpace_:remove(agent)
	if check.is(1, agent, "Agent").plane_ ~= self.plane_ then
		errors.fail("the agent is not in this ContinuousSpace")
	end
	continuous.leave(agent)
end

---@param self ContinuousSpace
---@param position integer
---@param point any
---@return number x
---@return number y
local function coordinates(self, position, point)
	if type(point) ~= "table" then check.refuse(position, "an Agent or a table with x and y", point) end
	local handle = self.plane_.handle
	return native.plane_wrapped(handle, false, finite("x", point.x)),
		(native.plane_wrapped(handle, true, finite("y", point.y)))
end

---The shortest way from one point to another.
---@param from Point
---@param to Point
---@return number dx
---@return number dy
function ContinuousSpace_:offset(from, to)
	local handle, x, y = self.plane_.handle, coordinates(self, 1, from)
	local toX, toY = coordinates(self, 2, to)
	return native.plane_shorten(handle, false, toX - x), (native.plane_shorten(handle, true, toY - y))
end

---The length of the shortest way between two points.
---@param from Point
---@param to Point
---@return number
function ContinuousSpace_:distance(from, to)
	local dx, dy = self:offset(from, to)
	return math.sqrt(dx * dx + dy * dy)
end

---@param self ContinuousSpace
---@param search function
---@param point Point
---@param extent number
---@param society? Society
---@return Agent[]
local function list(self, search, point, extent, society)
	local agents, x, y = {}, coordinates(self, 1, point)
	local except = rawget(point, "plane_") == self.plane_ and rawget(point, "spot_") or 0
	local close, at, hits, first, last, a, b =
		continuous.open(search, self.plane_, x, y, except, check.maybe(3, society, "Society"), extent)
	for k = first, last do
		agents[k] = (select(2, at(hits, k, a, b)))
	end
	close(hits)
	return agents
end

---A new list of the agents within a distance of a point. An agent is not near itself.
---@param point Point
---@param radius number
---@param society? Society Only its agents.
---@return Agent[]
function ContinuousSpace_:getWithin(point, radius, society)
	return (list(self, native.plane_within, point, check.positive(2, radius, true), society))
end

---A new list of the agents that are nearest to a point, from the nearest on.
---@param point Point
---@param quantity integer
---@param society? Society Only its agents.
---@return Agent[]
function ContinuousSpace_:getNearest(point, quantity, society)
	return (list(self, native.plane_nearest, point, check.integer(2, quantity, 0), society))
end

---What lies under a point when a Raster or a CellularSpace is stretched over the whole space.
---@param layer Raster|CellularSpace
---@param point Point
---@return any found The Raster's value, or the Cell; nil outside the space.
---@return integer? x The column.
---@return integer? y The row.
function ContinuousSpace_:lookup(layer, point)
	local isCells, x, y =
		kind(check.is(1, layer, "Raster|CellularSpace")) == "CellularSpace", coordinates(self, 2, point)
	if x < 0 or x > self.xdim or y < 0 or y > self.ydim then return nil end
	---@cast layer table
	local west, south = isCells and layer.xMin or 0, isCells and layer.yMin or 0
	local columns, rows =
		isCells and layer.xMax - west + 1 or layer.xdim, isCells and layer.yMax - south + 1 or layer.ydim
	local column = math.min(math.floor(x * columns / self.xdim), columns - 1)
	local row = math.min(math.floor(y * rows / self.ydim), rows - 1)
	column, row = west + column, south + (isCells and layer.store_.isTopDown and rows - 1 - row or row)
	return layer:get(column, row), column, row
end

local meta = object.metatable(ContinuousSpace_)

---@param self ContinuousSpace
---@return integer
function meta.__len(self) return (native.plane_count(self.plane_.handle)) end

local KEYS = { xdim = "number", ydim = "number", wrap = "boolean" }

---@param name string
---@param length any
---@return number
local function side(name, length)
	if not (finite(name, length) >= 1e-100 and length <= 1e100) then
		check.refuse(name, "a positive length", length)
	end
	return length
end

---@class ContinuousSpaceOptions
---@field xdim number Its width.
---@field ydim? number Its height. Default: `xdim`.
---@field wrap? boolean Whether opposite edges meet.
---@field [string] any Attributes of the space itself.

---Makes a space in which agents have real `x` and `y`, and find each other by distance.
---
---    local sky = ContinuousSpace{xdim = 100, wrap = true}
---    local flock = Society{instance = Agent{}, quantity = 50}
---    Environment{sky, flock}:createPlacement()
---    flock:moveBy(1.5, 0)
---@param options ContinuousSpaceOptions
---@return ContinuousSpace
function ContinuousSpace(options)
	local self = check.named(options)
	side("xdim", check.required(self, "xdim", "number"))
	check.misspelt(self, KEYS)
	self.ydim, self.wrap =
		side("ydim", self.ydim or self.xdim), check.maybe("wrap", self.wrap, "boolean", false)
	self.plane_ = continuous.plane(self, native.plane_new(self.xdim, self.ydim, self.wrap))
	self.serial_ = object.serial()
	return setmetatable(self, meta)
end

return meta
