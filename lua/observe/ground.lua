-- Where a Map's cells and agents are in its picture, and their classes at this moment.

local check = require("base.check")
local errors = require("base.errors")
local native = require("base.native")
local object = require("base.object")
local saving = require("data.saving")
local stream = require("random.stream")

local ground = {}

---A larger Raster is drawn from every second cell, or third, and so on.
local MAX_SIDE = 1500
local MAX_PLACES = 2e8

---@class Ground
---@field count integer The number of places.
---@field width? integer Of a lattice, whose places go in rows from the top.
---@field height? integer
---@field shapes? userdata Else a shape for each place.
---@field places? table<integer, integer> From zero, by the index of a cell.
---@field site? Site
---@field step? integer The cells of a Raster between places.

---@param target CellularSpace|Trajectory|Raster
---@return Ground
function ground.of(target)
	if object.kind(target) == "Raster" then
		local step = math.ceil(math.max(target.xdim, target.ydim) / MAX_SIDE)
		local width, height = math.ceil(target.xdim / step), math.ceil(target.ydim / step)
		return { count = width * height, width = width, height = height, step = step }
	end

	local space = saving.spaceOf(target --[[@as Cells]])
	local lattice, origin, places = saving.lattice(space, space.cells), space.store_.origin, {}
	for at, cell in ipairs(space.cells) do
		places[cell.index_] = (lattice and lattice.indices[at] or cell.index_) - 1
	end
	if not lattice then
		---@cast origin table
		return { count = origin.rows, shapes = origin.shapes, places = places, site = space.store_ }
	end
	local width, height = lattice.width, lattice.height
	if width * height > MAX_PLACES then
		errors.fail("the cells span " .. width .. " x " .. height .. " places, too many for a Map")
	end
	return { count = width * height, width = width, height = height, places = places, site = space.store_ }
end

---Operations give new Rasters, so a Map can follow a function that gives the latest.
---@param target table|function
---@return table
function ground.current(target)
	if type(target) ~= "function" then return target end
	return (check.is("target()", (stream.aside(target)), "Raster"))
end

---@param target table|function
---@return Agent[]
function ground.agentsOf(target)
	local kind = object.kind(target)
	if kind == "Society" or kind == "Group" then return target.agents end
	return kind == "Agent" and { target } or {}
end

---@alias Visitor fun(place: integer, value: any)
---@alias Reader fun(member: table): any

---Calls `visit` with the place and the value of each cell.
---@param self Ground
---@param target table
---@param read Reader
---@param visit Visitor
function ground.eachCell(self, target, read, visit)
	local step, places = self.step, self.places
	if places then
		local cells = target.cells
		for at = 1, #cells do
			local place = places[cells[at].index_]
			if place then visit(place, read(cells[at])) end
		end
		return
	end
	if math.ceil(target.xdim / step) ~= self.width or math.ceil(target.ydim / step) ~= self.height then
		errors.fail("the Raster of a Map must keep its size")
	end
	local handle, width = target.handle_, self.width --[[@as integer]]
	for row = 0, self.height - 1 do
		local start = row * target.xdim * step + 1
		for column = 0, width - 1 do
			local value = native.raster_get(handle, start + column * step)
			if value == value then visit(row * width + column, value) end
		end
	end
end

---The side of the lattice on which the agents of a ContinuousSpace are drawn.
ground.FINE = 1000

---@param space ContinuousSpace
---@return Ground
function ground.continuous(space)
	local scale = ground.FINE / math.max(space.xdim, space.ydim)
	return { count = 0, width = math.ceil(space.xdim * scale), height = math.ceil(space.ydim * scale) }
end

---@param space ContinuousSpace
---@param agent Agent
---@return integer
local function finePlace(space, agent)
	local function line(share) return math.max(math.min(math.floor(share * ground.FINE), ground.FINE - 1), 0) end
	return line(1 - agent.y / space.ydim) * ground.FINE + line(agent.x / space.xdim)
end

---The place of a cell, if it is on this ground.
---@param self Ground
---@param cell? Cell
---@return integer?
function ground.placeOf(self, cell)
	return cell and cell.store_ == self.site and self.places and self.places[cell.index_] or nil
end

local placeOf = ground.placeOf

---Calls `visit` with the place and the value of each agent that is on the ground.
---@param self Ground
---@param agents Agent[]
---@param read Reader
---@param visit Visitor
---@param space? ContinuousSpace Where they are, if not in cells.
function ground.eachAgent(self, agents, read, visit, space)
	for _, agent in ipairs(agents) do
		local place = placeOf(self, agent.cell)
		if space then place = agent.plane_ == space.plane_ and finePlace(space, agent) or nil end
		if place then visit(place, read(agent)) end
	end
end

return ground
