-- A CSV file that gains a row at each update.

local check = require("base.check")
local file = require("system.file")
local object = require("base.object")
local observer = require("observe.observer")
local report = require("base.report")
local service = require("base.service")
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
local function write(self, line)
	local done, problem = handleOf(self):write(line)
	if done then
		done, problem = handleOf(self):flush()
	end
	if not done then report.fail("cannot write '" .. self.file .. "': " .. problem) end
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

---Makes a log. Its file is `result.csv` by default, and starts afresh unless `overwrite` is false.
---@param options {target: table, select?: string|string[], file?: File|string, separator?: string, overwrite?: boolean}
---@return Log
function Log(options)
	local target = observer.target(check.options(options or false, KEYS))
	local self = {
		target = target,
		select = observer.selected(target, options.select, SIMPLE),
		file = File(tostring(file.target("file", options.file or "result.csv"))),
		separator = file.separator("separator", options.separator) or ",",
	}
	local names = {}
	for at, name in ipairs(self.select) do
		names[at] = name == "#" and "quantity" or name
	end

	if check.maybe("overwrite", options.overwrite, "boolean", true) then
		self.file:open("w")
		self.file:close()
	end
	written.keep(self.file.filename)
	if handleOf(self):seek("end") == 0 then write(self, service.csvHeader(names, self.separator)) end
	observer.attach(setmetatable(self, meta), target)
	return self
end
