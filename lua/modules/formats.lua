-- Reads and writes the objects of a simulation, in the format that a file's extension names.

local check = require("base.check")
local errors = require("base.errors")
local file = require("system.file")
local object = require("base.object")
local order = require("base.order")

local needs = ... ---@type ModulesNeeds

local formats = {}

local RASTERS = check.set("tif tiff asc nc pgm")

---@param path string
---@param class? Class What modules have declared the object to be.
---@param args? table Further arguments for its constructor.
---@return any
function formats.read(path, class, args)
	local source, kinds = file.source("file", path), class and class.kinds or {}
	local extension, options = source:extension():lower(), object.extend({ file = source }, args or {})
	if extension == "trs" then return needs.loadObject(source.filename) end
	if kinds.CellularSpace then return CellularSpace(options) end
	if RASTERS[extension] then return Raster(options) end
	if extension ~= "csv" then return CellularSpace(options) end
	if kinds.Society then return Society(object.extend({ instance = Agent({}) }, options)) end
	return source:read(args)
end

---A row for each agent or item, or the one row of a record or a simple value.
---@param name string
---@param value any
---@return DataFrame
local function frameOf(name, value)
	local kind, frame = object.kind(value), DataFrame({})
	local items = (kind == "Society" or kind == "Group") and value.agents
		or kind == "table" and (value[1] ~= nil or next(value) == nil) and value
		or { value }
	for _, item in ipairs(items) do
		local row = type(item) ~= "table" and { [name] = item } or {}
		for _, key in ipairs(type(item) == "table" and order.keys(object.shown(item)) or {}) do
			local field = item[key]
			local isSimple = type(field) ~= "table" and type(field) ~= "function"
			if not isSimple and not object.is(item) then
				errors.fail(
					"a CSV file cannot hold the " .. object.kind(field) .. " in '" .. name .. "'",
					"save it as .trs"
				)
			end
			if isSimple then row[tostring(key)] = field end
		end
		frame:add(row)
	end
	return frame
end

---@param path string
---@param name string
---@param value any
---@param args? any The attributes of a space to write.
function formats.write(path, name, value, args)
	local target, kind = File(path), object.kind(value)
	local extension = target:extension():lower()
	if extension == "trs" then
		needs.saveObject(path, name, value)
	elseif kind == "DataFrame" and extension == "csv" then
		target:write(value)
	elseif kind == "Raster" and extension == "csv" then
		value:toCellularSpace():save(target)
	elseif object.is(value) and type(value.save) == "function" then
		value:save(target, args)
	elseif extension == "csv" then
		target:write(frameOf(name, value))
	else
		errors.fail(
			"'" .. name .. "' is " .. check.oneOfTypes(kind) .. ", which cannot be saved as ." .. extension,
			"use .trs or .csv, or give a 'fun'"
		)
	end
end

return formats
