-- Files.

local check = require("base.check")
local directory = require("system.directory")
local display = require("base.display")
local errors = require("base.errors")
local object = require("base.object")
local script = require("base.script")
local service = require("base.service")
local sidecars = require("system.sidecars")

local needs = ... ---@type SystemNeeds

local file = {}

---A file, which need not exist. It concatenates as its path.
---@class File
---@field used_? "r"|"w" How it has been used. Writing after reading would empty it by mistake.
---@field filename string
---@field file? file* The handle, while it is open.
---@field mode? string
---@field line? integer How many lines `readLine` has read.
File_ = { type_ = "File", attributes = directory.attributes }

---The folder with its final slash, the name without its extension, and the extension if any.
---@return string folder
---@return string stem
---@return string? extension
function File_:split()
	local folder, name = self.filename:match("^(.*/)(.*)$")
	local stem, extension = name:match("^(.*)%.([^.]*)$")
	return folder, stem or name, extension
end

---@return string
function File_:path() return (self:split()) end

---@return string
function File_:name() return (self.filename:match("[^/]*$")) end

---@return string
function File_:extension() return select(3, self:split()) or "" end

---@return boolean
function File_:hasExtension() return self:extension() ~= "" end

---@return boolean
function File_:exists() return isFile(self.filename) end

---Copies the file and those that belong with it, such as a Shapefile's `.dbf` or a TIFF's world file and mask.
---@param destination File|Directory|string A string names a folder.
function File_:copy(destination)
	if object.kind(check.is(1, destination, "File|Directory|string")) ~= "File" then
		destination = File(Directory(tostring(destination)) .. self:name())
	end
	---@cast destination File
	sidecars.copy(self, destination)
end

---Deletes the file and those that belong with it, as for `copy`.
function File_:delete() sidecars.delete(self) end

---@return File self
function File_:deleteIfExists()
	if self:exists() then sidecars.delete(self) end
	return self
end

---Sets its times, in seconds since 1970.
---@param access integer
---@param modification integer
---@return true
function File_:touch(access, modification)
	service.touch(
		self.filename,
		check.integer(1, access, 0, 2 ^ 32 - 1),
		check.integer(2, modification, 0, 2 ^ 32 - 1)
	)
	return true
end

---Opens it as `io.open` does.
---@param mode? string Default: `"r"`.
---@return file*
function File_:open(mode)
	mode = check.maybe(1, mode, "string", "r")
	if self.mode then errors.fail("'" .. self .. "' is already open") end
	local handle, problem = io.open(self.filename, mode)
	if not handle then errors.fail("cannot open " .. problem) end
	self.file, self.mode, self.line = handle, mode, 0
	return handle --[[@as file*]]
end

---@return boolean? closed
function File_:close()
	local handle = self.file
	if not handle then return errors.warn("'" .. self .. "' is not open") end
	self.file, self.mode = nil, nil
	if io.type(handle) ~= "file" then errors.fail("'" .. self .. "' has already been closed") end
	local done, problem = handle:close()
	if not done then errors.fail("cannot write '" .. self .. "': " .. problem) end
	return true
end

---Fails if a File that was read is now written, or the other way round.
---@param self File
---@param mode "r"|"w"
local function checkMode(self, mode)
	local earlier = self.mode and self.mode:sub(1, 1) or self.used_ or mode
	if (earlier == "r") ~= (mode == "r") then
		errors.fail(
			"'" .. self .. "' was opened for " .. (mode == "r" and "writing" or "reading"),
			"make a new File if you mean to " .. (mode == "r" and "read it" or "replace it")
		)
	end
	self.used_ = mode
end

---@param position ArgumentName
---@param separator any
---@return string?
function file.separator(position, separator)
	if #check.maybe(position, separator, "string", ",") ~= 1 then
		check.refuse(position, "one character", separator)
	end
	return separator
end

---The next line, or nil at the end. With a separator, its values as strings, or none at the end.
---@param separator? string
---@return string|string[]|nil
function File_:readLine(separator)
	file.separator(1, separator)
	checkMode(self, "r")
	local line = (self.file or self:open("r")):read()
	if line then
		self.line = self.line + 1
		line = line:gsub("\r$", ""):gsub(self.line == 1 and "^\xEF\xBB\xBF" or "^$", "")
	end
	if not separator then return line end
	local values = service.splitCsv(line or "", separator)
	if separator == " " and values[#values] == "" then values[#values] = nil end
	return values
end

---Writes a line: a string, or a list of values. The first one empties the file.
---@param values string|(string|number)[]
---@param separator? string Default: a comma.
function File_:writeLine(values, separator)
	local list, texts = type(check.is(1, values, "string|table")) == "string" and { values } or values, {}
	if
		#list == 0 or #list ~= getn(list --[[@as table]])
	then
		check.refuse(1, "a list of values", values)
	end
	for at = 1, #list do
		texts[at] = display.plain(check.is(1, list[at], "string|number"))
	end
	separator = check.maybe(2, separator, "string", ",")
	checkMode(self, "w")
	local done, problem = (self.file or self:open("w")):write(table.concat(texts, separator), "\n")
	if not done then errors.fail("cannot write '" .. self .. "': " .. problem) end
end

---How to read a file, where it does not make that plain itself.
---@class ReadOptions
---@field sep? string The separator of a CSV file. Default: found from the file.
---@field decimal? ","|"." Its decimal mark. Default: found from the file.
---@field header? boolean|integer Whether it has a header, or the line of it. Default: found from the file.
---@field encoding? string Of a CSV file or a Shapefile, such as `"latin1"`.
---@field variable? string Of a NetCDF file.
---@field band? integer The only band to read, from zero.
---@field scaled? boolean False gives the numbers that a raster stores, without its scale and offset.

---Picks what a reader needs out of some arguments.
---@param options table
---@return ReadOptions
function file.readOptions(options)
	local header = check.maybe("header", options.header, "boolean|number")
	return {
		header = type(header) == "number" and check.integer("header", header, 1, 2 ^ 31) or header,
		scaled = check.maybe("scaled", options.scaled, "boolean"),
		sep = file.separator("sep", options.sep),
		decimal = file.separator("decimal", options.decimal),
		encoding = check.maybe("encoding", options.encoding, "string"),
		variable = check.maybe("variable", options.variable, "string"),
		band = options.band and check.integer("band", options.band, 0, 2 ^ 31),
	}
end

local CSV_KEYS = check.set("sep decimal header encoding")

---Reads it as a CSV table. An empty value is nil.
---@param options? string|ReadOptions A string is the separator.
---@return DataFrame
function File_:read(options)
	options = type(options) == "table" and check.options(options, CSV_KEYS) or { sep = options }
	checkMode(self, "r")
	return needs.frameOf(service.readCsv(self.filename, file.readOptions(options)))
end

---Writes a DataFrame as a CSV table.
---@param frame DataFrame
---@param separator? string Default: a comma.
function File_:write(frame, separator)
	local columns = needs.columnsOf(check.is(1, frame, "DataFrame"))
	checkMode(self, "w")
	service.writeCsv(self.filename, columns, file.separator(2, separator) or ",")
end

local meta = object.metatable(File_)
file.metatable = meta

---@param self File
function meta.__tostring(self) return self.filename end

function meta.__concat(left, right) return tostring(left) .. tostring(right) end

---Names a file, in a folder that exists.
---
---    local notes = File("notes.txt")
---    notes:writeLine("first")
---    notes:close()
---@param path string
---@return File
function File(path)
	local self = setmetatable({ filename = directory.absolute(check.is(1, path, "string")) }, meta)
	if not isDirectory(self:path()) then errors.fail("the folder '" .. self:path() .. "' does not exist") end
	if self:name():find('["*:<>?|]') then
		errors.fail('the name of a file cannot hold any of " * : < > ? |')
	end
	if isDirectory(self.filename) then errors.fail("'" .. self .. "' is a folder, not a file") end
	return self
end

---An argument that names a file to write.
---@param name ArgumentName
---@param value any
---@return File
function file.target(name, value)
	return type(check.is(name, value, "File|string")) == "string" and File(value) or value
end

---Fails because a file is not in a folder, with a hint from those that are.
---@param path string
---@param folders string[] With final slashes.
function file.refuseMissing(path, folders)
	local names = {}
	for _, folder in ipairs(folders) do
		folder = folder .. (path:match("^.*/") or "")
		for _, name in ipairs(isDirectory(folder) and service.list(folder) or {}) do
			names[name] = true
		end
	end
	errors.fail("there is no file '" .. path .. "'", errors.suggest(path:match("[^/]*$"), names))
end

---An argument that names a file to read: in the working folder, or else beside the main script.
---@param name ArgumentName
---@param value any
---@return File
function file.source(name, value)
	local path = tostring(check.is(name, value, "File|string"))
	if isFile(path) then return type(value) == "string" and File(path) or value end
	if isFile(script.folder .. path) then return File(script.folder .. path) end
	file.refuseMissing(path, { path:find("^/") and "" or "./", script.folder })
	return value
end

return file
