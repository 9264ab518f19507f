-- A picture of cells or agents.

local attributes = require("data.attributes")
local check = require("base.check")
local colors = require("observe.colors")
local columns = require("data.columns")
local errors = require("base.errors")
local legend = require("observe.legend")
local mapArea = require("observe.map_area")
local mapFrames = require("observe.map_frames")
local mapItems = require("observe.map_items")
local members = require("collections.members")
local object = require("base.object")
local observer = require("observe.observer")
local preferences = require("system.preferences")
local schedule = require("time.schedule")
local stream = require("random.stream")
local whereabouts = require("placement.whereabouts")

---@class Map: Observer
---@field target table
---@field title? string
---@field select? string
---@field background? Map|string|Color
---@field film? boolean
---@field legend_ Legend
---@field grouping? string
---@field drawn_? string The attribute or function that it draws; with `showsPlacement_`, the name of the placement.
---@field showsPlacement_? boolean Whether it draws which cells hold an agent.
---@field area_ MapArea
---@field cellMap_? Map The Map that draws its cells: itself, or for agents their background.
---@field continuousSpace_? ContinuousSpace Where its agents are, if not in cells.
---@field look_ {title: string, background?: Color, grid: boolean, size: number}
---@field frames_ MapFrame[]
---@field updates_ integer
---@field stride_ integer The updates between frames.
---@field updateTime_? number The time that the latest update was given.
---@field dial_? Dial The clock of the run that last updated it. Between runs, that of the next run.
---@field clockTime_? number What that clock showed at the latest update.
Map_ = { type_ = "Map" }

---What the viewer uses to point at a Map. A test script has no other way to reach it.
function Map_.pointing_() return require("observe.map_pointing") end

---Adds the present state to the Map's film.
---@param time? number|Event
function Map_:update(time) mapFrames.record(self, observer.timeOf(time)) end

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
	local frames, cells, agents = mapFrames.toDraw(self, isLive, isUnfinished)
	local look, area = object.extend({}, self.look_), self.area_
	look.cells, look.agents = legend.shown(cells), legend.shown(agents)
	look.fine = self.continuousSpace_ and mapArea.FINE
	return { look = look, frames = frames, width = area.width, height = area.height, shapes = area.shapes }
end

---Finds the cells, or the ContinuousSpace, under a Map of agents.
---@param self Map
local function findSpace(self)
	local space = whereabouts.spaceOf(self.target) ---@type any
	self.continuousSpace_ = object.kind(space) == "ContinuousSpace" and space or nil
	if object.kind(self.background) == "Map" then
		local under = self.background --[[@as Map]]
		self.cellMap_, self.area_, under.isBackground_ = under.cellMap_, under.area_, not under.title
	elseif space then
		self.area_ = mapArea.of(space)
	else
		errors.fail(
			"no agent of the " .. object.kind(self.target) .. " is in a cell",
			"call createPlacement() first, or give a Map as 'background'"
		)
	end
end

---Fails if no member has the attribute, which would leave the Map blank.
---@param target table Cells, agents, or one Agent.
---@param name string
local function checkAttribute(target, name)
	local isOne = object.kind(target) == "Agent"
	local first = isOne and target or #target > 0 and mapItems.member(target, 1)
	if not first or first[name] ~= nil then return end
	if isOne or columns.firstValue(members.column(target, name)) == nil then
		errors.fail("there is no attribute '" .. name .. "' to draw", errors.suggest(name, first))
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
	local target = mapItems.current(
		check.required(given, "target", "CellularSpace|Trajectory|Agent|Society|Group|Raster|function")
	)
	local kind = object.kind(target)
	local hasAgents = kind == "Agent" or kind == "Society" or kind == "Group"
	if given.font then errors.warn("'font' is ignored, since symbols are drawn as shapes") end
	if kind == "Raster" then given.select = "value" end
	if kind == "Raster" and not given.value then given.grouping = given.grouping or "equalsteps" end
	if kind ~= "Raster" and given.grouping ~= "placement" and given.grouping ~= "none" then
		local needsValues = given.select or given.grouping or given.value or given.slices
		if needsValues then checkAttribute(target, check.required(given, "select", "string")) end
	end
	if hasAgents and given.grouping == "placement" then
		errors.fail("the grouping 'placement' is for a Map of cells, not of agents")
	end

	local self = setmetatable(given, meta)
	self.drawn_, self.showsPlacement_ =
		check.maybe("select", given.select, "string"), given.grouping == "placement" or nil
	self.frames_, self.updates_, self.stride_, self.dial_ = {}, 0, 1, schedule.dial()
	self.film = check.maybe("film", given.film, "boolean", preferences.films)
	if hasAgents then
		findSpace(self)
	else
		self.cellMap_, self.area_ = self, mapArea.of(target)
	end

	local values
	local function sample()
		values = values
			or hasAgents and stream.undoingDraws(attributes.read, target, self.drawn_)
			or stream.undoingDraws(mapItems.cells, self, target).values
		return values
	end
	self.legend_ = legend.new(given, sample, hasAgents and mapFrames.SYMBOL or nil)

	local under = object.kind(given.background) == "Map" and given.background.look_ or nil
	if under and not hasAgents then errors.fail("only a Map of agents can have a Map as its 'background'") end
	self.look_ = {
		title = observer.title(given.title) or "",
		background = not under and given.background and colors.one(given.background) or nil,
		grid = check.maybe("grid", given.grid, "boolean", under ~= nil and under.grid),
		size = check.finite("size", check.positive("size", given.size or 1)),
	}
	observer.attach(self, target)
	return self
end

return { metatable = meta }
