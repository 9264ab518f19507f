-- What all observers share: how they join a run, and how they read their target.

local check = require("base.check")
local display = require("base.display")
local errors = require("base.errors")
local file = require("system.file")
local host = require("base.host")
local object = require("base.object")
local order = require("base.order")
local preferences = require("system.preferences")
local schedule = require("time.schedule")
local service = require("base.service")
local stream = require("random.stream")

local observer = {}

---A model that makes thousands of pictures, one for each replicate, must not keep them all.
local MAX_EXHIBITS = 40

---@class Observer: Pictured
---@field update fun(self: Observer, time?: number|Event)
---@field isBackground_? boolean Whether it has no picture of its own among the results, as when it lies under another.
---@field timeUnit_? string The unit of its times, if its module has another than the simulation.

---The observers whose pictures go to the results.
---@type Observer[]
local kept = {}

---The objects that have observers.
---@type table<table, true>
local observed = setmetatable({}, { __mode = "k" })

---The diagrams of the latest simulation.
---@type table[]
local diagrams = {}

---Ends all observers so far: they ignore `notify`, and are left out of the results.
function clean()
	for target in next, observed do
		observed[target] = nil
		rawset(target, "observers_", nil)
	end
	kept, diagrams = {}, {}
end

---The observers whose pictures are seen.
---@return table[]
function observer.shown()
	local shown = {}
	for _, self in ipairs(kept) do
		if not self.isBackground_ then shown[#shown + 1] = self end
	end
	return table.move(diagrams, 1, #diagrams, #shown + 1, shown)
end

---Calls a function. If it `mayFail`, an error gives nil.
---@param mayFail? boolean
---@param action function
---@return any
function observer.attempt(mayFail, action, ...)
	if not mayFail then return (action(...)) end
	local isDone, result = pcall(action, ...)
	return isDone and result or nil
end

---Hands the pictures to the results, when the script has ended.
---@param isUnfinished? boolean Whether the run may have stopped within an event, in a state that cannot be read.
function observer.exhibit(isUnfinished)
	local counts = {}
	for _, self in ipairs(observer.shown()) do
		local name = self.exhibit_ or object.kind(self):lower()
		counts[name] = (counts[name] or 0) + 1
		local picture = observer.attempt(isUnfinished, self.picture_, self, false, isUnfinished)
		if picture then
			service.exhibit(counts[name] == 1 and name or name .. "-" .. counts[name], picture)
		end
	end
end

---Adds the diagrams of a simulation to the results, in place of those of any earlier one.
---@param pictures table[]
function observer.feature(pictures)
	if not preferences.graphics or not host.settings.record then return end
	diagrams = pictures
end

---What a checkpoint keeps: the observers whose pictures go to the results, and the objects that have
---observers.
---@return Observer[] pictures
---@return table[] targets
function observer.state()
	local targets = {}
	for target in next, observed do
		targets[#targets + 1] = target
	end
	return { table.unpack(kept) }, targets
end

---@param pictures Observer[]
---@param targets table[]
function observer.restore(pictures, targets)
	kept = pictures
	for _, target in ipairs(targets) do
		observed[target] = true
	end
end

---Says how a module's Map or Chart is to appear among the results.
---@param self Observer
---@param name string The stem of its files.
---@param isHidden boolean Whether to leave it out.
---@param timeUnit? string The unit of its times, if that is not the simulation's.
function observer.present(self, name, isHidden, timeUnit)
	self.exhibit_, self.isBackground_ = name, isHidden
	if object.kind(self) == "Map" then self.timeUnit_ = timeUnit end
end

---Makes an observer follow the `notify` of its target, and shows it among the results.
---@param self table
---@param target table
function observer.attach(self, target)
	self.serial_ = object.serial()
	-- A plain table has no `notify`.
	if object.kind(target) ~= "table" then
		local observers = rawget(target, "observers_") or {}
		observers[#observers + 1] = self
		rawset(target, "observers_", observers)
		observed[target] = true
	end
	if not preferences.graphics or not (self.picture_ and host.settings.record) then return end

	if #kept < MAX_EXHIBITS then
		kept[#kept + 1] = self
	else
		errors.warn(
			"only the first " .. MAX_EXHIBITS .. " pictures are kept",
			"call save() on the others that you need"
		)
	end
end

---Writes the picture as it is now to a `.png` or `.svg` file, or a Map over time to a `.gif`.
---@param self Observer
---@param target File|string
function observer.save(self, target) service.savePicture(self:picture_(), file.target(1, target).filename) end

---The time that `update` was given, or else the simulation's; nil outside a run.
---@param time any
---@return number?
function observer.timeOf(time)
	if type(time) == "number" then return time end
	if time ~= nil then return check.is(1, time, "number|Event").time end
	return schedule.now()
end

---Any value as text that a picture can show.
---@param value any
---@return string
function observer.text(value)
	if type(value) == "number" and value % 1 ~= 0 then return string.format("%.6g", value) end
	return (service.validText(tostring(display.plain(value))))
end

---The title that an option gives: a string, or an instance of a Model.
---@param title any
---@return string?
function observer.title(title)
	if isModel(title) then title = title:title() end
	return check.maybe("title", title, "string") and observer.text(title)
end

---A list, from a list or from one value.
---@param name string
---@param value any
---@param types string The types of the single value.
---@return any[]?
function observer.list(name, value, types)
	if check.maybe(name, value, types .. "|table") == nil then return nil end
	return type(value) == "table" and { table.unpack(value) } or { value }
end

---An attribute, what its function gives, or the size for `"#"`.
---@param target table
---@param name string
---@return any
function observer.read(target, name)
	if name == "#" then return #target end
	local value = target[name]
	if type(value) == "function" then return (stream.undoingDraws(value, target)) end
	return value
end

local BUILT_IN = check.set("x y xdim ydim xMin xMax yMin yMax source autoincrement quantity finalTime seed")

---The names that `select` gives, or else the target's own attributes of some types.
---@param target table
---@param select any
---@param types table<string, true>
---@return string[]
function observer.selected(target, select, types)
	local names = observer.list("select", select, "string")
	for _, name in ipairs(names or {}) do
		if check.is("select", name, "string") ~= "#" and target[name] == nil then
			errors.fail(
				"the " .. object.kind(target) .. " has no '" .. name .. "' to observe",
				errors.suggest(name, target)
			)
		end
	end
	if not names then
		names = {}
		for _, name in ipairs(order.keys(object.shown(target))) do
			if type(name) == "string" and types[type(target[name])] and not BUILT_IN[name] then
				names[#names + 1] = name
			end
		end
		if #names == 0 and object.kind(target) == "Society" then names[1] = "#" end
	end
	if #names == 0 then
		errors.fail("the " .. object.kind(target) .. " has no attribute to observe", "name one in 'select'")
	end
	return names
end

---The target of an observer of attributes.
---@param options table
---@param more? string Further types.
---@return table
function observer.target(options, more)
	if isModel(options.target) and object.kind(options.target) ~= "Model" then return options.target end
	return (check.required(options, "target", "Cell|CellularSpace|Agent|Society" .. (more or "")))
end

return observer
