-- The stored forms of tables, shapes and projects. `docs/snapshots/data.md` lists their fields.

local dataFrame = require("data.data_frame")
local forms = require("base.forms")
local geometry = require("data.geometry")
local gis = require("data.gis")
local object = require("base.object")
local projects = require("data.projects")
local rasters = require("raster.stored")
local service = require("base.service")

forms.define({
	tag = "DataFrame",
	version = 1,
	metatable = dataFrame.metatable,
	own = "byColumn_ rowSet_ rowTotal_ lastRow_ rowStep_ rowInstance_",
	fields = { rows = "table", columns = "table", step = "number", instance = "any" },
	save = function(self)
		return {
			rows = self.rowSet_,
			columns = self.byColumn_,
			step = self.rowStep_,
			instance = self.rowInstance_,
		}
	end,
	load = function(self, fields, loading)
		loading.check(type(fields.instance) == "table", "a DataFrame's instance")
		for name, values in pairs(fields.columns) do
			loading.check(type(name) == "string" and type(values) == "table", "a DataFrame's column")
		end
		local count, last = 0, nil
		for row in pairs(fields.rows) do
			loading.check(type(row) == "number", "a DataFrame's row")
			count, last = count + 1, math.max(row, last or row)
		end
		self.rowSet_, self.rowTotal_, self.lastRow_ = fields.rows, count, last
		self.byColumn_, self.rowStep_, self.rowInstance_ = fields.columns, fields.step, fields.instance
	end,
})

---A row or a column of a DataFrame.
---@param tag string
---@param metatable table
---@param key string The field that says which it is.
---@param keyType string
local function defineView(tag, metatable, key, keyType)
	forms.define({
		tag = tag,
		version = 1,
		metatable = metatable,
		fields = { frame = "DataFrame", [key] = keyType },
		save = function(self) return { frame = self.frame_, [key] = self.frameKey_ } end,
		load = function(self, fields)
			self.frame_, self.frameKey_ = fields.frame, fields[key]
		end,
	})
end

defineView("DataFrameRow", dataFrame.rowMetatable, "row", "number")
defineView("DataFrameColumn", dataFrame.columnMetatable, "name", "string")

forms.define({
	tag = "Shapes",
	version = 1,
	claims = service.isShapes,
	fields = object.extend({ outlines = "string", ordinates = "string?" }, rasters.SYSTEM_FIELDS),
	save = function(shapes) return (service.saveShapes(shapes)) end,
	make = function(fields) return (service.loadShapes(fields)) end,
})

forms.define({
	tag = "Origin",
	version = 1,
	metatable = geometry.originMetatable,
	fields = {
		file = "File?",
		rows = "integer",
		names = "string[]",
		shapes = "Shapes?",
		isScattered = "boolean?",
		width = "integer?",
		height = "integer?",
		georeference = "Georeference?",
	},
	save = function(self)
		return {
			file = self.file,
			rows = self.rows,
			names = self.names,
			shapes = self.shapes,
			isScattered = self.isScattered,
			width = self.width,
			height = self.height,
			georeference = self.reference,
		}
	end,
	load = function(self, fields, loading)
		local rows, width = fields.rows, fields.width
		loading.check(
			not fields.shapes or service.countShapes(fields.shapes) == rows,
			"the shapes of a space"
		)
		loading.check(
			not width or width > 0 and width * (fields.height or 0) == rows,
			"the raster of a space"
		)
		self.file, self.rows, self.names = fields.file, rows, fields.names
		self.shapes, self.isScattered = fields.shapes, fields.isScattered
		self.width, self.height, self.reference = width, fields.height, fields.georeference
	end,
})

forms.define({
	tag = "Geometry",
	version = 1,
	metatable = geometry.metatable,
	own = "shapes_ shapeRow_",
	fields = { shapes = "Shapes", row = "integer" },
	save = function(self) return { shapes = self.shapes_, row = self.shapeRow_ } end,
	load = function(self, fields)
		self.shapes_, self.shapeRow_ = fields.shapes, fields.row
	end,
})

forms.define({ tag = "Project", version = 1, metatable = projects.projectMetatable, own = "", fields = {} })
forms.define({
	tag = "Layer",
	version = 1,
	metatable = projects.layerMetatable,
	writers = "delete",
	own = "",
	fields = {},
})

-- After `import("gis")`, these are among the model's globals.
for name, each in pairs(gis) do
	forms.constant("gis." .. name, each)
end
