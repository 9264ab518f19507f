-- The observers whose picture is a table: TextScreen, VisualTable and Clock.

local check = require("base.check")
local object = require("base.object")
local observer = require("observe.observer")

local MAX_ROWS = 40

local KEYS, SIMPLE = check.set("target select"), check.set("number string boolean")

---An observer that shows a table: a TextScreen, a VisualTable or a Clock.
---@class TextTable: Observer
---@field target table
---@field select string[]
---@field latestRows_ string[][] The latest updates.

---@param self TextTable
---@return string[]
local function present(self)
	local row = {}
	for at, name in ipairs(self.select) do
		row[at] = observer.text(observer.read(self.target, name))
	end
	return row
end

---@param rows string[][]
---@param title? string
---@return table
local function pictureOf(rows, title) return { look = { title = title or "", rows = rows } } end

---By the name of the type.
---@type table<string, metatable>
local metatables = {}

---@param class table
---@param target table
---@param select? string[]
---@return TextTable
local function new(class, target, select)
	local self = setmetatable({ target = target, select = select, latestRows_ = {} }, metatables[class.type_])
	observer.attach(self, target)
	return self
end

---@param class table
---@param options any
---@return TextTable
local function ofAttributes(class, options)
	local target = observer.target(check.options(options or false, KEYS))
	return new(class, target, observer.selected(target, options.select, SIMPLE))
end

---A VisualTable and a Clock show the present, so they have nothing to record.
---@param _ TextTable
---@param time? number|Event
local function checkTime(_, time) observer.timeOf(time) end

TextScreen_ = { type_ = "TextScreen", save = observer.save }
VisualTable_ = { type_ = "VisualTable", save = observer.save, update = checkTime }
Clock_ = { type_ = "Clock", save = observer.save, update = checkTime }

for _, class in ipairs({ TextScreen_, VisualTable_, Clock_ }) do
	metatables[class.type_] = object.metatable(class)
end

---Adds a row with the present values.
---@param self TextTable
function TextScreen_.update(self)
	if #self.latestRows_ == MAX_ROWS then table.remove(self.latestRows_, 1) end
	table.insert(self.latestRows_, present(self))
end

---@param self TextTable
---@return table
function TextScreen_.picture_(self) return pictureOf({ self.select, table.unpack(self.latestRows_) }) end

---@param self TextTable
---@return table
function VisualTable_.picture_(self)
	local rows = { { "Attribute", "Value" } }
	for at, value in ipairs(present(self)) do
		rows[at + 1] = { observer.text(self.select[at]), value }
	end
	return pictureOf(rows)
end

---@param self TextTable
---@return table
function Clock_.picture_(self)
	local rows, text = { { "Time", "Period", "Priority" } }, observer.text
	for at, event in ipairs(self.target:getEvents()) do
		if at <= MAX_ROWS then
			rows[at + 1] = { text(event.time), text(event.period), text(event.priority) }
		end
	end
	return pictureOf(rows, "Events waiting at time " .. text(self.target:getTime()))
end

---Makes a table with a row for each of the latest updates.
---@param options {target: table, select?: string|string[]}
---@return TextTable
function TextScreen(options) return ofAttributes(TextScreen_, options) end

---Makes a table of the present values.
---@param options {target: table, select?: string|string[]}
---@return TextTable
function VisualTable(options) return ofAttributes(VisualTable_, options) end

local TARGET = check.set("target")

---Makes a table of a Timer's waiting events.
---@param options {target: Timer}
---@return TextTable
function Clock(options)
	return new(Clock_, check.required(check.options(options or false, TARGET), "target", "Timer"))
end

return { metatables = metatables }
