-- A picture of cells or agents, and a bounded film of how it changes.

local check = require("base.check")
local colors = require("observe.colors")
local ground = require("observe.ground")
local newLegend = require("observe.legend")
local object = require("base.object")
local observer = require("observe.observer")
local report = require("base.report")
local service = require("base.service")
local stream = require("random.stream")

---A film that outgrows either limit loses every second frame, and goes on at half the rate.
local MAX_FRAMES, MAX_BYTES = 48, 12e6

---What an agent and a shape add to a drawn frame.
local AGENT_BYTES, SHAPE_BYTES = 120, 400

---@class Map: Observer
---@field target table
---@field title? string
---@field select? string
---@field background? Map|string|Color
---@field legend_ Legend
---@field read_ Reader
---@field ground_ Ground
---@field base_? Map The Map that gives the cells.
---@field space_? ContinuousSpace Where its agents are, if not in cells.
---@field look_ table
---@field frames_ table[]
---@field updates_ integer
---@field stride_ integer The updates between frames.
---@field time_? number
Map_ = { type_ = "Map", save = observer.save }

---Operations give new Rasters, so a Map can follow a function that gives the latest.
---@param target table|function
---@return table
local function current(target)
	if type(target) ~= "function" then return target end
	return (check.is("target()", (stream.aside(target)), "Raster"))
end

---@param target Agent|Society|Group
---@return Agent[]
local function agentsOf(target)
	local kind = object.kind(target)
	if kind == "Society" or kind == "Group" then return target.agents end
	return kind == "Agent" and { target } or {}
end

---@param self Map
---@return table
local function capture(self)
	local base, target = self.base_, self.target
	return {
		caption = self.time_ and "time " .. observer.text(self.time_) or "",
		cells = base and ground.cells(self.ground_, current(base.target), base.read_, base.legend_.classOf)
			or "",
		agents = ground.agents(self.ground_, agentsOf(target), self.read_, self.legend_.classOf, self.space_),
	}
end

---Adds the present state to the Map's film.
---@param time? number|Event
function Map_:update(time)
	self.time_, self.updates_ = observer.timeOf(time), self.updates_ + 1
	if (self.updates_ - 1) % self.stride_ ~= 0 then return end

	local frames, frame = self.frames_, capture(self)
	frames[#frames + 1], frame.update = frame, self.updates_
	local bytes = #frame.cells * (self.ground_.shapes and SHAPE_BYTES or 1) + #frame.agents * AGENT_BYTES
	if #frames > math.max(math.min(MAX_FRAMES, MAX_BYTES / bytes), 2) then
		self.frames_, self.stride_ = {}, 2 * self.stride_
		for at = 1, #frames, 2 do
			table.insert(self.frames_, frames[at])
		end
	end
end

---@param isLive? boolean Whether to leave the film out.
---@return table
function Map_:picture_(isLive)
	local frames, where = isLive and {} or { table.unpack(self.frames_) }, self.ground_
	local isCurrent = frames[1] and frames[#frames].update == self.updates_
	frames[isCurrent and #frames or #frames + 1] = capture(self)
	return {
		look = self.look_,
		frames = frames,
		width = where.width,
		height = where.height,
		shapes = where.shapes,
	}
end

---The agent, or else the cell, at a point.
---@param at number[] Shares of the width and height.
---@return table?
function Map_:memberAt_(at)
	local space = self.space_
	if space then
		local point = { x = at[1] * space.xdim, y = (1 - at[2]) * space.ydim }
		local agent = space:getNearest(point, 1)[1]
		if agent and space:distance(point, agent) < 0.03 * math.max(space.xdim, space.ydim) then
			return agent
		end
		return self.base_ and self.base_:memberAt_(at)
	end
	local where, place = self.ground_, service.placeAt(self:picture_(true), at)
	if place and where.step then
		local raster = current(self.target)
		local x, y =
			place % where.width * where.step, raster.ydim - 1 - math.floor(place / where.width) * where.step
		return { type_ = "Raster", x = x, y = y, value = raster:get(x, y) }
	end
	for _, agent in ipairs(place and agentsOf(self.target) or {}) do
		if agent.cell and agent.cell.site_ == where.site and where.places[agent.cell.index_] == place then
			return agent
		end
	end
	for _, cell in ipairs(place and where.site.cells or {}) do
		if where.places[cell.index_] == place then return cell end
	end
end

---@param options table
---@return Reader
local function readerOf(options)
	local name = check.maybe("select", options.select, "string")
	if options.grouping == "placement" then
		return function(cell) return cell:isEmpty(name) and "empty" or "full" end
	end
	if not name then
		return function() return 0 end
	end
	return function(member) return (object.read(member, name)) end
end

---Finds the cells under a Map of agents.
---@param self Map
local function findCells(self)
	for _, agent in ipairs(agentsOf(self.target)) do
		if agent.plane_ then self.space_ = agent.plane_.space end
		if agent.plane_ or agent.cell then break end
	end
	if object.kind(self.background) == "Map" then
		local under = self.background --[[@as Map]]
		self.base_, self.ground_, under.isBackground_ = under.base_, under.ground_, not under.title
		return
	end
	for _, agent in ipairs(agentsOf(self.target)) do
		if agent.cell or self.space_ then
			self.ground_ = self.space_ and ground.continuous(self.space_) or ground.of(agent.cell.parent)
			return
		end
	end
	report.fail(
		"no agent of the " .. object.kind(self.target) .. " is in a cell",
		"call createPlacement() first, or give a Map as 'background'"
	)
end

---Fails if no member has the attribute, which would leave the Map blank.
---@param members table[]
---@param name string
local function checkAttribute(members, name)
	for _, member in ipairs(members) do
		if member[name] ~= nil then return end
	end
	if members[1] then
		report.fail("there is no attribute '" .. name .. "' to draw", report.suggest(name, members[1]))
	end
end

local KEYS = check.set(
	"target select grouping value label color invert min max slices precision stdColor stdDeviation title grid background symbol size font"
)
local meta = object.metatable(Map_)

---@class MapOptions
---@field target CellularSpace|Trajectory|Agent|Society|Group|Raster|fun(): Raster
---@field select? string An attribute, or a function of the cell or agent.
---@field grouping? "uniquevalue"|"equalsteps"|"quantil"|"stddeviation"|"placement"|"none"
---@field value? any[] The values to draw. Others are transparent.
---@field label? string|string[]
---@field color? string|Color|(string|Color)[] Colours, or a ColorBrewer palette.
---@field invert? boolean Whether the colours go the other way.
---@field min? number
---@field max? number
---@field slices? integer Default: 10.
---@field precision? integer Decimals in the legend.
---@field stdColor? string|(string|Color)[] The colours above the mean.
---@field stdDeviation? "full"|"half"|"quarter"
---@field title? string|ModelInstance
---@field grid? boolean
---@field background? Map|string|Color What lies under agents.
---@field symbol? string|string[] For agents.
---@field size? number The width of an agent, in cells.

---Makes a map, which the run's report shows over time.
---
---    local space = CellularSpace{xdim = 10, instance = Cell{cover = Random{"tree", "bare"}}}
---    Map{target = space, select = "cover", value = {"tree", "bare"}, color = {"darkGreen", "white"}}
---@param options MapOptions
---@return Map
function Map(options)
	local given = object.extend({}, check.options(options or false, KEYS))
	local target = current(
		check.required(given, "target", "CellularSpace|Trajectory|Agent|Society|Group|Raster|function")
	)
	local kind = object.kind(target)
	local hasAgents = kind == "Agent" or kind == "Society" or kind == "Group"
	if given.font then report.warn("'font' is ignored, since symbols are drawn as shapes") end
	if kind == "Raster" then given.select = "value" end
	if kind == "Raster" and not given.value then given.grouping = given.grouping or "equalsteps" end
	if kind ~= "Raster" and given.grouping ~= "placement" and given.grouping ~= "none" then
		local needsValues = given.select or given.grouping or given.value or given.slices
		if needsValues then
			checkAttribute(
				hasAgents and agentsOf(target) or target.cells,
				check.required(given, "select", "string")
			)
		end
	end

	local self = setmetatable(given, meta)
	self.read_, self.frames_, self.updates_, self.stride_ = readerOf(given), {}, 0, 1
	if hasAgents then
		findCells(self)
	else
		self.base_, self.ground_ = self, ground.of(target)
	end

	local function sample()
		local values = {}
		local function add(_, value) values[#values + 1] = value end
		if not hasAgents then stream.aside(ground.eachCell, self.ground_, target, self.read_, add) end
		for _, agent in ipairs(agentsOf(target)) do
			add(nil, (stream.aside(self.read_, agent)))
		end
		return values
	end
	self.legend_ = newLegend(given, sample, hasAgents and "circle" or nil)

	local under = object.kind(given.background) == "Map" and given.background.look_ or nil
	if under and not hasAgents then report.fail("only a Map of agents can have a Map as its 'background'") end
	self.look_ = {
		title = observer.title(given.title) or "",
		cells = self.base_ and self.base_.legend_.entries or {},
		agents = hasAgents and self.legend_.entries or {},
		background = not under and given.background and colors.one(given.background) or nil,
		grid = check.maybe("grid", given.grid, "boolean", under ~= nil and under.grid),
		size = check.finite("size", check.positive("size", given.size or 1)),
		fine = self.space_ and ground.FINE,
	}
	observer.attach(self, target)
	return self
end
