-- A picture of cells or agents.

local check = require("base.check")
local colors = require("observe.colors")
local errors = require("base.errors")
local film = require("observe.film")
local ground = require("observe.ground")
local legend = require("observe.legend")
local object = require("base.object")
local observer = require("observe.observer")
local probe = require("observe.probe")
local registry = require("model.registry")
local schedule = require("time.schedule")
local stream = require("random.stream")

local agentsOf = ground.agentsOf

---@class Map: Observer
---@field target table
---@field title? string
---@field select? string
---@field background? Map|string|Color
---@field film? boolean
---@field legend_ Legend
---@field read_ Reader
---@field ground_ Ground
---@field base_? Map The Map that gives the cells.
---@field space_? ContinuousSpace Where its agents are, if not in cells.
---@field look_ table
---@field frames_ MapFrame[]
---@field updates_ integer
---@field stride_ integer The updates between frames.
---@field time_? number Of the latest update.
---@field timeUnit_? string Of its times, if its module's unit is not the simulation's.
---@field dial_? Dial Of the run in which, or before which, it was last updated or made.
---@field clockTime_? number That run's time at the update.
Map_ = {
	type_ = "Map",
	memberAt_ = probe.memberAt,
	pointOf_ = probe.pointOf,
	valueOf_ = probe.valueOf,
}

---Adds the present state to the Map's film.
---@param time? number|Event
function Map_:update(time) film.record(self, observer.timeOf(time)) end

---Writes the Map as it is now to a `.png` or `.svg` file, or over time to a `.gif`.
---@param target File|string
function Map_:save(target)
	if self.film == false and tostring(target):lower():find("%.gif$") then
		errors.fail(
			"this Map has kept no frames for a GIF; give it film = true",
			"in a sweep or a calibration, a Map keeps none unless it is told to"
		)
	end
	observer.save(self, target)
end

---@param isLive? boolean Whether to leave the film out.
---@param isUnfinished? boolean Whether the run may have stopped within an event.
---@return table
function Map_:picture_(isLive, isUnfinished)
	local frames, cells, agents = film.develop(self, isLive, isUnfinished)
	local look, where = object.extend({}, self.look_), self.ground_
	look.cells, look.agents = legend.shown(cells), legend.shown(agents)
	return { look = look, frames = frames, width = where.width, height = where.height, shapes = where.shapes }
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
	errors.fail(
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
		errors.fail("there is no attribute '" .. name .. "' to draw", errors.suggest(name, members[1]))
	end
end

local KEYS = check.set(
	"target select grouping value label color invert min max slices precision stdColor stdDeviation title grid film background symbol size font"
)
local meta = object.metatable(Map_)

---@class MapOptions
---@field target CellularSpace|Trajectory|Agent|Society|Group|Raster|fun(): Raster
---@field select? string An attribute, or a function of the cell or agent.
---@field grouping? "uniquevalue"|"equalsteps"|"quantil"|"stddeviation"|"placement"|"none"
---@field value? any[] The values to draw. Others are transparent. Default: all that appear.
---@field label? string|string[]
---@field color? string|Color|(string|Color)[] Colours, or a ColorBrewer palette.
---@field invert? boolean Whether the colours go the other way.
---@field min? number Lower values get the first class.
---@field max? number Higher values get the last class.
---@field slices? integer Default: 10.
---@field precision? integer Decimals in the legend.
---@field stdColor? string|(string|Color)[] The colours above the mean.
---@field stdDeviation? "full"|"half"|"quarter"
---@field title? string|ModelInstance
---@field grid? boolean
---@field film? boolean Whether it keeps frames, for the report and a GIF. Default: true, but false in an experiment.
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
	local target = ground.current(
		check.required(given, "target", "CellularSpace|Trajectory|Agent|Society|Group|Raster|function")
	)
	local kind = object.kind(target)
	local hasAgents = kind == "Agent" or kind == "Society" or kind == "Group"
	if given.font then errors.warn("'font' is ignored, since symbols are drawn as shapes") end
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
	self.dial_ = schedule.dial()
	self.film = check.maybe("film", given.film, "boolean", not registry.request.recording)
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
	self.legend_ = legend.new(given, sample, hasAgents and "circle" or nil)

	local under = object.kind(given.background) == "Map" and given.background.look_ or nil
	if under and not hasAgents then errors.fail("only a Map of agents can have a Map as its 'background'") end
	self.look_ = {
		title = observer.title(given.title) or "",
		background = not under and given.background and colors.one(given.background) or nil,
		grid = check.maybe("grid", given.grid, "boolean", under ~= nil and under.grid),
		size = check.finite("size", check.positive("size", given.size or 1)),
		fine = self.space_ and ground.FINE,
	}
	observer.attach(self, target)
	return self
end
