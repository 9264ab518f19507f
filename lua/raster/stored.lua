-- The stored forms of Rasters. `docs/snapshots/raster.md` lists their fields.

local forms = require("base.forms")
local object = require("base.object")
local raster = require("raster.raster")
local service = require("base.service")

require("raster.operations")

---The fields of a coordinate system, which the shapes of a vector file have too.
local SYSTEM_FIELDS =
	{ epsg = "integer?", wkt = "string?", geoKeys = "string?", geoDoubles = "string?", geoText = "string?" }

forms.define({
	tag = "Georeference",
	version = 1,
	claims = service.isReference,
	fields = object.extend({ transform = "string?", nodata = "number?" }, SYSTEM_FIELDS),
	save = function(reference) return (service.saveReference(reference)) end,
	make = function(fields) return (service.loadReference(fields)) end,
})

forms.define({
	tag = "Raster",
	version = 1,
	metatable = raster.meta,
	own = "pixels_ pixelHandle_ reference_",
	fields = { cells = "raster", georeference = "Georeference?" },
	save = function(self) return { cells = self.pixelHandle_, georeference = self.reference_ } end,
	load = function(self, fields)
		self.pixels_, self.reference_ = service.rasterOfHandle(fields.cells), fields.georeference
	end,
})

return { SYSTEM_FIELDS = SYSTEM_FIELDS }
