-- The stored forms of a Map and its parts. `docs/snapshots/observe.md` lists their fields.

local forms = require("base.forms")
local groupings = require("observe.groupings")
local layout = require("space.layout")
local map = require("observe.map")
local mapArea = require("observe.map_area")
local schedule = require("time.schedule")
local storedObserver = require("observe.stored_observer")

---Says which form stores each item of a list.
---@param saving Saving
---@param tag string
---@param parts table[]
---@return table[]
local function each(saving, tag, parts)
	local list = {}
	for at, part in ipairs(parts) do
		list[at] = saving.as(tag, part)
	end
	return list
end

forms.define({
	tag = "MapClass",
	version = 1,
	fields = { label = "string", color = "number[]", symbol = "string?" },
})

forms.define({
	tag = "MapLegend",
	version = 1,
	fields = {
		entries = "MapClass[]",
		bounds = "number[]?",
		values = "any[]?",
		isGrowing = "boolean?",
		hasBelow = "boolean?",
		hasAbove = "boolean?",
		isProvisional = "boolean?",
	},
	save = function(self, saving)
		return {
			entries = each(saving, "MapClass", self.entries),
			bounds = self.bounds,
			values = self.values,
			isGrowing = self.isGrowing,
			hasBelow = self.hasBelow,
			hasAbove = self.hasAbove,
			isProvisional = self.isProvisional,
		}
	end,
	finish = function(self, _, loading)
		local count = #self.entries
		loading.check(count >= 1 and count <= groupings.MAX_CLASSES, "the legend of a Map")
		loading.check(not self.values or #self.values == count, "the values of a Map")
		loading.check(not self.bounds or count == 1 or #self.bounds == count + 1, "the bounds of a Map")
	end,
})

forms.define({
	tag = "MapArea",
	version = 1,
	fields = {
		space = "CellularSpace?",
		cells = "integer?",
		width = "integer?",
		height = "integer?",
		step = "integer?",
	},
	finish = function(self, _, loading)
		local width, height = self.width or 0, self.height or 0
		local fits = self.space and self.cells and self.cells >= 1 and self.cells <= layout.count(self.space)
			or not self.space and width >= 1 and height >= 1 and width * height <= 2 ^ 24
		loading.check(fits and (self.step or 1) >= 1, "the area of a Map")
		mapArea.complete(self)
	end,
})

forms.define({
	tag = "MapMarks",
	version = 1,
	fields = { places = "string?", classes = "string?", numbers = "string?" },
	finish = function(self, _, loading)
		loading.check(self.classes or self.places and self.numbers, "a frame of a Map")
	end,
})

forms.define({
	tag = "MapFrame",
	version = 1,
	fields = { caption = "string", update = "integer?", cells = "MapMarks?", agents = "MapMarks?" },
	save = function(self, saving)
		return {
			caption = self.caption,
			update = self.update,
			cells = saving.as("MapMarks", self.cells),
			agents = saving.as("MapMarks", self.agents),
		}
	end,
})

storedObserver({
	tag = "Map",
	version = 1,
	metatable = map.metatable,
	own = "drawn_ showsPlacement_ legend_ area_ cellMap_ continuousSpace_ look_ frames_ updates_ stride_ updateTime_ timeUnit_ dial_ clockTime_",
	fields = {
		attribute = "string?",
		showsPlacement = "boolean?",
		legend = "MapLegend",
		area = "MapArea",
		cellMap = "Map?",
		continuousSpace = "ContinuousSpace?",
		title = "string",
		background = "number[]?",
		hasGrid = "boolean",
		agentSize = "number",
		frames = "MapFrame[]",
		updates = "integer",
		stride = "integer",
		time = "number?",
		timeUnit = "string?",
		clock = "Dial?",
		clockTime = "number?",
	},
	---@param self Map
	save = function(self, saving)
		return {
			attribute = self.drawn_,
			showsPlacement = self.showsPlacement_,
			legend = saving.as("MapLegend", self.legend_),
			area = saving.as("MapArea", self.area_),
			cellMap = self.cellMap_,
			continuousSpace = self.continuousSpace_,
			title = self.look_.title,
			background = self.look_.background,
			hasGrid = self.look_.grid,
			agentSize = self.look_.size,
			frames = each(saving, "MapFrame", self.frames_),
			updates = self.updates_,
			stride = self.stride_,
			time = self.updateTime_,
			timeUnit = self.timeUnit_,
			clock = saving.as("Dial", self.dial_),
			clockTime = self.clockTime_,
		}
	end,
	---@param self Map
	load = function(self, fields, loading)
		loading.check(fields.stride >= 1, "the frames of a Map")
		self.drawn_, self.showsPlacement_, self.legend_ =
			fields.attribute, fields.showsPlacement, fields.legend
		self.area_, self.cellMap_, self.continuousSpace_ = fields.area, fields.cellMap, fields.continuousSpace
		self.look_ = {
			title = fields.title,
			background = fields.background,
			grid = fields.hasGrid,
			size = fields.agentSize,
		}
		self.frames_, self.updates_, self.stride_ = fields.frames, fields.updates, fields.stride
		self.updateTime_, self.timeUnit_, self.clockTime_ = fields.time, fields.timeUnit, fields.clockTime
		self.dial_ = fields.clock or loading.isCheckpoint and schedule.dial() or nil
	end,
})
