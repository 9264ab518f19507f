-- A CSV file that gains a row at each update.

local check = require("base.check")
local file = require("system.file")
local object = require("base.object")
local observer = require("observe.observer")
local service = require("base.service")
local session = require("base.session")
local written = require("base.written")

---@class Log: Observer
---@field target table
---@field select string[]
---@field file File
---@field separator string
Log_ = { type_ = "Log" }

---Open files stay out of the Logs, so that a checkpoint can hold those.
---@type table<Log, file*>
local handles = setmetatable({}, { __mode = "k" })

---@param self Log
---@return file*
local function handleOf(self)
	handles[self] = handles[self] or File(self.file.filename):open("a")
	return handles[self]
end

---@param self Log
---@param line string
local function write(self, line) handleOf(self):write(line):flush() end

---The header of each file that a Log has been given, by its path.
---@type table<string, string>
local headers = {}

---The number in the latest default name.
local latest = 1

session.lasting.logs = {
	save = function() return object.extend({}, headers) end,
	restore = function(saved, relocate)
		headers, latest = {}, 1
		for path, header in pairs(saved) do
			headers[relocate(path)] = header
		end
	end,
}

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
	write(self, service.csvRow(values, self.separator))
end

local KEYS, SIMPLE = check.set("target select file separator overwrite"), check.set("number string boolean")
local meta = object.metatable(Log_)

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
	local names, needsQuotes = {}, false
	for at, name in ipairs(self.select) do
		names[at] = name == "#" and "quantity" or name
		local value = target[name]
		if type(value) == "string" and tonumber(value) or value == "true" or value == "false" then
			needsQuotes = true
		end
	end

	-- A text such as "12" reads back as text only if the names are in quotes too.
	local header = (needsQuotes and service.csvRow or service.csvHeader)(names, self.separator)
	local overwrites = check.maybe("overwrite", options.overwrite, "boolean", true)
	self.file = options.file and File(tostring(file.target("file", options.file)))
		or defaultFile(not overwrites and header or nil)
	headers[self.file.filename] = header
	if overwrites then
		self.file:open("w")
		self.file:close()
	end
	written.keep(self.file.filename)
	if handleOf(self):seek("end") == 0 then write(self, header) end
	observer.attach(setmetatable(self, meta), target)
	return self
end
