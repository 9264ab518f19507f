-- The observers whose picture is a table: TextScreen, VisualTable and Clock.

local check = require("base.check")
local object = require("base.object")
local observer = require("observe.observer")

local MAX_ROWS = 40

local KEYS, SIMPLE = check.set("target select"), check.set("number string boolean")

---An observer that shows a table: a TextScreen, a VisualTable or a Clock.
---@class Sheeted: Observer
---@field target table
---@field select string[]
---@field rows_ string[][] The latest updates.

---@param self Sheeted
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
local function sheet(rows, title) return { look = { title = title or "", rows = rows } } end

---@param class table
---@param target table
---@param select? string[]
---@return Sheeted
local function new(class, target, select)
	local self = setmetatable({ target = target, select = select, rows_ = {} }, object.metatable(class))
	observer.attach(self, target)
	return self
end

---@param class table
---@param options any
---@return Sheeted
local function ofAttributes(class, options)
	local target = observer.target(check.options(options or false, KEYS))
	return new(class, target, observer.selected(target, options.select, SIMPLE))
end

---A VisualTable and a Clock show the present, so they have nothing to record.
---@param _ Sheeted
---@param time? number|Event
local function checkTime(_, time) observer.timeOf(time) end

TextScreen_ = { type_ = "TextScreen", save = observer.save }
VisualTable_ = { type_ = "VisualTable", save = observer.save, update = checkTime }
Clock_ = { type_ = "Clock", save = observer.save, update = checkTime }

---Adds a row with the present values.
---@param self Sheeted
function TextScreen_.update(self)
	if #self.rows_ == MAX_ROWS then table.remove(self.rows_, 1) end
	table.insert(self.rows_, present(self))
end

---@param self Sheeted
---@return table
function TextScreen_.picture_(self) return sheet({ self.select, table.unpack(self.rows_) }) end

---@param self Sheeted
---@return table
function VisualTable_.picture_(self)
	local rows = { { "Attribute", "Value" } }
	for at, value in ipairs(present(self)) do
		rows[at + 1] = { observer.text(self.select[at]), value }
	end
	return sheet(rows)
end

---@param self Sheeted
---@return table
function Clock_.picture_(self)
	local rows, text = { { "Time", "Period", "Priority" } }, observer.text
	for at, event in ipairs(self.target:getEvents()) do
		if at <= MAX_ROWS then
			rows[at + 1] = { text(event.time), text(event.period), text(event.priority) }
		end
	end
	return sheet(rows, "Events waiting at time " .. text(self.target:getTime()))
end

---Makes a table with a row for each of the latest updates.
---@param options {target: table, select?: string|string[]}
---@return Sheeted
function TextScreen(options) return ofAttributes(TextScreen_, options) end

---Makes a table of the present values.
---@param options {target: table, select?: string|string[]}
---@return Sheeted
function VisualTable(options) return ofAttributes(VisualTable_, options) end

local TARGET = check.set("target")

---Makes a table of a Timer's waiting events.
---@param options {target: Timer}
---@return Sheeted
function Clock(options)
	return new(Clock_, check.required(check.options(options or false, TARGET), "target", "Timer"))
end
