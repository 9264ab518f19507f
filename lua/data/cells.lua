-- Gives the rows of a file their coordinates as cells.

local cellStore = require("space.cell_store")
local check = require("base.check")
local column = require("store.column")
local columns = require("data.columns")
local display = require("base.display")
local errors = require("base.errors")
local file = require("system.file")
local geometry = require("data.geometry")
local object = require("base.object")
local projects = require("data.projects")
local records = require("data.records")
local service = require("base.service")

local cells = {}

---The rows of a file, once their coordinates have been found.
---@class LocatedRecords: Records
---@field x Column
---@field y Column
---@field isTopDown? boolean Whether y grows downwards in pictures.

---Whether rows count from the bottom, by the argument `zero`.
local ZEROS = { top = false, bottom = true }

---@param self Records
---@param at integer
local function drop(self, at)
	table.remove(self.names, at)
	table.remove(self.columns, at)
end

---@return true
local function always() return true end

---The first row that does not hold a whole number.
---@param values Column
---@return integer?
local function firstNotWhole(values) return columns.firstRow(values, always, "fractions") end

---Finds the coordinates, and says whether rows count from the bottom by default.
---@param self LocatedRecords
---@param xy any
---@return boolean
local function findCoordinates(self, xy)
	if type(check.maybe("xy", xy, "table|function")) == "function" then
		self.x, self.y = column.new(self.rows), column.new(self.rows)
		for row = 1, self.rows do
			local x, y = xy(records.row(self, row))
			column.set(self.x, row, x)
			column.set(self.y, row, y)
		end
		return false
	elseif xy then
		if #xy ~= 2 then errors.fail('\'xy\' must name two attributes, as in {"col", "row"}') end
		self.x, self.y =
			self.columns[records.require(self, "xy", xy[1])], self.columns[records.require(self, "xy", xy[2])]
		return false
	end

	local x, y = records.find(self, "x"), records.find(self, "y")
	local col, row = records.find(self, "col"), records.find(self, "row")
	local prefersXy = x and y and not self.shapes and not self.width
	if
		col
		and row
		and (not prefersXy or firstNotWhole(self.columns[x]) or firstNotWhole(self.columns[y]))
	then
		self.x, self.y = self.columns[col], self.columns[row]
		return true
	elseif x and y and prefersXy then
		self.x, self.y = self.columns[x], self.columns[y]
		self.names[x], self.names[y] = "x", "y"
		return false
	elseif not (self.shapes or self.width) then
		local help = "it has " .. table.concat(self.names, ", ") .. "; name the two with 'xy'"
		errors.fail(records.source(self) .. " has no columns x and y, nor col and row", help)
	end

	self.x, self.y = records.positions(self.width or self.rows, self.height or 1)
	self.isScattered, self.isTopDown = self.shapes ~= nil, true
	return false
end

---@param self LocatedRecords
local function checkCoordinates(self)
	local row = math.min(firstNotWhole(self.x) or math.huge, firstNotWhole(self.y) or math.huge)
	if row == math.huge then return end
	local x, y = display.brief(column.get(self.x, row)), display.brief(column.get(self.y, row))
	errors.fail(
		("row %d of %s is at (%s, %s), but coordinates must be whole numbers"):format(
			row,
			records.source(self),
			x,
			y
		),
		"to work them out, give xy = function(row) return column, line end"
	)
end

---Mirrors coordinates, so that rows counted from the bottom are counted from the top. The range
---that is mirrored includes zero.
---@param values Column
---@return Column
local function flipped(values)
	local least, most = service.columnRange(values.handle)
	return columns.take(service.subtractFrom(math.min(least, 0) + math.max(most, 0), values.handle))
end

---Takes out the columns that are the coordinates, and renames others that a cell cannot have.
---@param self LocatedRecords
local function avoidReservedNames(self)
	for at = #self.names, 1, -1 do
		local name = self.names[at]
		if name == "x" and self.columns[at] == self.x or name == "y" and self.columns[at] == self.y then
			drop(self, at)
		elseif cellStore.BUILT_IN[name] or name == "index_" or name == "store_" or name == "type_" then
			self.names[at] = name:upper()
			errors.warn(
				"attribute '" .. name .. "' is loaded as '" .. name:upper() .. "'",
				"choose a name with 'as'"
			)
		end
	end
end

---Sets `file` from a layer, for a space that names one.
---@param space table
local function openLayer(space)
	if object.kind(check.is("layer", space.layer, "Layer|string")) == "string" then
		local name = tostring(space.layer)
		space.layer = projects.Layer({ project = space.project, name = name })
	elseif space.project and space.project ~= space.layer.project then
		errors.fail("give a Layer, or a Project and the name of a layer")
	end
	space.project, space.file = space.layer.project, space.layer.file
	space.encoding = space.encoding or space.layer.encoding
end

---Reads the `file`, `directory` or `layer` of a space.
---@param space table
---@return FileCells
function cells.read(space)
	if space.project or space.layer and not space.file then openLayer(space) end
	if space.file then space.file = file.source("file", space.file) end
	local format = space.file and space.file:extension():lower()
	if format and not space.project and check.maybe("source", space.source, "string", format) ~= format then
		errors.fail("'source' is '" .. space.source .. "', but the file is a ." .. format)
	end

	local self = records.read(space) --[[@as LocatedRecords]]
	if self.rows == 0 then errors.fail(records.source(self) .. " has no rows") end
	local countsUp = findCoordinates(self, space.xy)
	if space.zero ~= nil then countsUp = check.choose("zero", space.zero, ZEROS) end
	checkCoordinates(self)
	avoidReservedNames(self)
	local found = { rows = self.rows, names = self.names, columns = self.columns }
	found.x, found.y = self.x, countsUp and flipped(self.y) or self.y
	found.isTopDown = (self.isTopDown or space.zero == "top") and not countsUp
	found.origin = setmetatable({
		file = self.file,
		rows = self.rows,
		names = self.names,
		shapes = self.shapes,
		isScattered = self.isScattered,
		width = self.width,
		height = self.height,
		reference = self.reference,
	}, geometry.originMetatable)

	local isTable = not (self.shapes or self.width)
	local id = records.find(self, "object_id0")
		or records.find(self, "object_id_")
		or isTable and records.find(self, "id")
	found.ids = id and column.copy(self.columns[id]) or nil
	space.source = format or space.raster and "raster" or "directory"
	space.layer = space.layer or space.file and space.file:name()
	return found
end

return cells
