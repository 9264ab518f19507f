-- A CSV file that gains a row at each update.

local check = require("base.check")
local file = require("system.file")
local object = require("base.object")
local observer = require("observe.observer")
local service = require("base.service")

local log = {}

---@class Log: Observer
---@field target table
---@field select string[]
---@field file File
---@field separator string
Log_ = { type_ = "Log" }

---Open files stay out of the Logs, so that a checkpoint can hold those.
---@type table<Log, file*>
local handles = setmetatable({}, { __mode = "k" })

---The first line of each file that a Log has been given, by its path.
---@type table<string, string>
local headers = {}

---The number in the latest default name.
local latest = 1

---@param select string[]
---@return string[]
local function headings(select)
	local names = {}
	for at, name in ipairs(select) do
		names[at] = name == "#" and "quantity" or name
	end
	return names
end

---Opens the file of a Log that has come out of a snapshot, which may name any file.
---@param self Log
---@return file*
local function reopen(self)
	local path = self.file.filename
	service.reclaimFile(path, headers[path] or service.csvHeader(headings(self.select), self.separator))
	handles[self] = File(path):open("a")
	return handles[self]
end

---The first of `result.csv`, `result-2.csv` and so on that no other Log has.
---@param header? string A Log that adds to its file may go on with one that has these columns.
---@return File
local function defaultFile(header)
	local number = 1
	while true do
		local found = File(number == 1 and "result.csv" or "result-" .. number .. ".csv")
		local other = headers[found.filename]
		if not other or other == header or not found:exists() then
			latest = math.max(latest, number)
			return found
		end
		number = header and number + 1 or math.max(number + 1, latest)
	end
end

---Adds the present values.
function Log_:update()
	local values = {}
	for at, name in ipairs(self.select) do
		values[at] = check.maybe(name, observer.read(self.target, name), "number|string|boolean", 0 / 0)
	end
	local handle = handles[self] or reopen(self)
	handle:write(service.csvRow(values, self.separator)):flush()
end

local KEYS, SIMPLE = check.set("target select file separator overwrite"), check.set("number string boolean")
log.metatable = object.metatable(Log_)

---Makes a log. Its file starts afresh unless `overwrite` is false. By default it is `result.csv`, then
---`result-2.csv` for the next Log, and so on.
---@param options {target: table, select?: string|string[], file?: File|string, separator?: string, overwrite?: boolean}
---@return Log
function Log(options)
	local target = observer.target(check.options(options or false, KEYS))
	local self = {
		target = target,
		select = observer.selected(target, options.select, SIMPLE),
		separator = file.separator("separator", options.separator) or ",",
	}
	local needsQuotes = false
	for _, name in ipairs(self.select) do
		local value = target[name]
		if type(value) == "string" and tonumber(value) or value == "true" or value == "false" then
			needsQuotes = true
		end
	end

	-- A text such as "12" reads back as text only if the names are in quotes too.
	local header = (needsQuotes and service.csvRow or service.csvHeader)(
		headings(self.select),
		self.separator
	)
	local overwrites = check.maybe("overwrite", options.overwrite, "boolean", true)
	self.file = options.file and File(tostring(file.target("file", options.file)))
		or defaultFile(not overwrites and header or nil)
	headers[self.file.filename] = header
	if overwrites then
		self.file:open("w")
		self.file:close()
	end
	local handle = File(self.file.filename):open("a")
	service.followFile(self.file.filename)
	if handle:seek("end") == 0 then handle:write(header):flush() end
	handles[self] = handle
	observer.attach(setmetatable(self, log.metatable), target)
	return self
end

---The first line of each Log's file, by its path.
---@return table<string, string>
function log.headers() return headers end

---Takes up the files of the Logs in a checkpoint, so that a new Log gets a name that they do not have.
---@param stored table<string, string>
function log.resume(stored)
	headers, latest = stored, 1
end

return log
