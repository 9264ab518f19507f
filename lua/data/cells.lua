-- Gives the rows of a file their coordinates as cells.

local cellStore = require("space.cell_store")
local check = require("base.check")
local columns = require("store.column")
local display = require("base.display")
local errors = require("base.errors")
local file = require("system.file")
local object = require("base.object")
local records = require("data.records")

local cells = {}

---Rows with coordinates.
---@class Sheet: Records
---@field x integer[]
---@field y integer[]
---@field ids? any[] What gives cells their ids, if not their positions.
---@field isTopDown? boolean Whether y grows downwards in pictures.

local ZEROS = { top = false, bottom = true }

---@param self Records
---@param at integer
local function drop(self, at)
	table.remove(self.names, at)
	table.remove(self.columns, at)
end

---@param self Records
---@param column integer?
---@return boolean
local function isWhole(self, column)
	for row = 1, column and self.rows or 0 do
		local value = self.columns[column][row]
		if type(value) ~= "number" or value % 1 ~= 0 then return false end
	end
	return column ~= nil
end

---Finds the coordinates, and says whether rows count from the bottom by default.
---@param self Sheet
---@param xy any
---@return boolean
local function locate(self, xy)
	if type(check.maybe("xy", xy, "table|function")) == "function" then
		self.x, self.y = {}, {}
		for row = 1, self.rows do
			self.x[row], self.y[row] = xy(records.row(self, row))
		end
		return false
	elseif xy then
		if #xy ~= 2 then errors.fail('\'xy\' must name two attributes, as in {"col", "row"}') end
		self.x, self.y =
			self.columns[records.require(self, "xy", xy[1])], self.columns[records.require(self, "xy", xy[2])]
		return false
	end

	local x, y = records.find(self, "x"), records.find(self, "y")
	local column, row = records.find(self, "col"), records.find(self, "row")
	local prefersXy = x and y and not self.shapes and not self.width
	if column and row and not (prefersXy and isWhole(self, x) and isWhole(self, y)) then
		self.x, self.y = self.columns[column], self.columns[row]
		return true
	elseif x and y and prefersXy then
		self.x, self.y = self.columns[x], self.columns[y]
		self.names[x], self.names[y] = "x", "y"
		return false
	elseif not (self.shapes or self.width) then
		local help = "it has " .. table.concat(self.names, ", ") .. "; name the two with 'xy'"
		errors.fail("'" .. self.file:name() .. "' has no columns x and y, nor col and row", help)
	end

	local width = self.width or self.rows
	self.x, self.y, self.isScattered, self.isTopDown = {}, {}, self.shapes ~= nil, true
	for at = 0, self.rows - 1 do
		self.x[at + 1], self.y[at + 1] = at % width, math.floor(at / width)
	end
	return false
end

---@param self Sheet
local function checkCoordinates(self)
	for row = 1, self.rows do
		local x, y = self.x[row], self.y[row]
		if type(x) ~= "number" or type(y) ~= "number" or x % 1 ~= 0 or y % 1 ~= 0 then
			local text = "row %d of '%s' is at (%s, %s), but coordinates must be whole numbers"
			local help = "to work them out, give xy = function(row) return column, line end"
			errors.fail(text:format(row, self.file:name(), display.brief(x), display.brief(y)), help)
		end
	end
end

---@param self Sheet
local function turnOver(self)
	local low, high, turned = 0, 0, {}
	for _, y in ipairs(self.y) do
		low, high = math.min(low, y), math.max(high, y)
	end
	for row, y in ipairs(self.y) do
		turned[row] = high - y + low
	end
	self.y = turned
end

---Takes out the columns that are the coordinates, and renames others that a cell cannot have.
---@param self Sheet
local function freeNames(self)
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
		space.layer = require("data.gis").Layer({ project = space.project, name = name })
	elseif space.project and space.project ~= space.layer.project then
		errors.fail("give a Layer, or a Project and the name of a layer")
	end
	space.project, space.file = space.layer.project, space.layer.file
	space.encoding = space.encoding or space.layer.encoding
end

---Reads the `file`, `directory` or `layer` of a space.
---@param space table
---@return Sheet
function cells.read(space)
	if space.project or space.layer and not space.file then openLayer(space) end
	if space.file then space.file = file.source("file", space.file) end
	local format = space.file and space.file:extension():lower()
	if format and not space.project and check.maybe("source", space.source, "string", format) ~= format then
		errors.fail("'source' is '" .. space.source .. "', but the file is a ." .. format)
	end

	local self = records.read(space) --[[@as Sheet]]
	if self.rows == 0 then errors.fail("'" .. self.file:name() .. "' has no rows") end
	local countsUp = locate(self, space.xy)
	if space.zero ~= nil then countsUp = check.choose("zero", space.zero, ZEROS) end
	checkCoordinates(self)
	freeNames(self)
	if countsUp then turnOver(self) end
	self.isTopDown = (self.isTopDown or space.zero == "top") and not countsUp

	local isTable = not (self.shapes or self.width)
	local id = records.find(self, "object_id0")
		or records.find(self, "object_id_")
		or isTable and records.find(self, "id")
	self.ids = id and self.columns[id] or nil
	space.source = format or space.raster and "raster" or "directory"
	space.layer = space.layer or space.file and space.file:name()
	local read =
		{ origin = self, rows = self.rows, names = self.names, columns = {}, isTopDown = self.isTopDown }
	for at, values in ipairs(self.columns) do
		read.columns[at] = columns.ofValues(values, self.rows)
	end
	for _, key in ipairs({ "x", "y", "ids" }) do
		read[key], self[key] = self[key] and columns.ofValues(self[key], self.rows), nil
	end
	self.columns = nil
	return read
end

return cells
