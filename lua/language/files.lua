-- Lua 5.3's reading and writing of numbers in files.
--
-- LuaJIT writes a long whole number with an exponent. It reads "nan" and "inf" as numbers, and
-- where a word starts like one of them, as "name" does, it loses those letters.

local coerce = require("language.coerce")
local display = require("base.display")
local native = require("base.native")
local report = require("base.report")

local files = {}

local methods = getmetatable(io.stdout).__index
local lines, read, write = methods.lines, methods.read, methods.write

---@param file file*
---@param ... string|number
---@return any ...
function methods.write(file, ...)
	local count, first, second = select("#", ...), ...
	if count == 1 then return write(file, display.plain(first)) end
	if count == 2 then return write(file, display.plain(first), (display.plain(second))) end
	local values = { ... }
	for at = 1, count do
		values[at] = display.plain(values[at])
	end
	return write(file, table.unpack(values, 1, count))
end

---@param format any
---@return boolean
local function isNumberFormat(format) return type(format) == "string" and string.find(format, "^%*?n") ~= nil end

---@param format any
---@return boolean
local function hasNumberFormat(format, ...)
	return isNumberFormat(format) or select("#", ...) > 0 and hasNumberFormat(...)
end

---@param file file*
---@param format any
---@return any ...
local function readEach(file, format, ...)
	local value
	if isNumberFormat(format) then
		value = native.file_number(file)
		if value ~= value then return nil end
	else
		value = read(file, format)
	end
	if value == nil or select("#", ...) == 0 then return value end
	return value, readEach(file, ...)
end

function methods.read(file, ...)
	if io.type(file) == "file" and hasNumberFormat(...) then return readEach(file, ...) end
	return read(file, ...)
end

---@param file file*
---@param closes boolean Whether the file is closed at its end.
---@return fun(): ...
local function records(file, closes, ...)
	local formats = { ... }
	return function()
		local values = table.pack(file:read(table.unpack(formats)))
		if values[1] ~= nil then return table.unpack(values, 1, values.n) end
		if closes then file:close() end
	end
end

function methods.lines(file, ...)
	if io.type(file) == "file" and hasNumberFormat(...) then return records(file, false, ...) end
	return lines(file, ...)
end

---@return any ...
function files.read(...) return io.input():read(...) end

---@param path? string
---@return fun(): ...
function files.lines(path, ...)
	if path == nil then return io.input():lines(...) end
	local file, problem = io.open(coerce.text(path, 1, "lines"))
	if not file then
		report.fail(problem --[[@as string]])
	elseif hasNumberFormat(...) then
		return records(file, true, ...)
	else
		file:close()
	end
	return io.lines(path, ...)
end

return files
