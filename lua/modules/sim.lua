-- `sim`: a simulation as one module sees it, or as the script that drives it does.

local check = require("base.check")
local dependencies = require("modules.dependencies")
local display = require("base.display")
local errors = require("base.errors")
local events = require("modules.events")
local hostedEvents = require("modules.hosted_events")
local object = require("base.object")
local objects = require("modules.objects")
local observer = require("observe.observer")
local order = require("base.order")
local schedule = require("time.schedule")
local units = require("modules.units")

---A simulation of modules. `sim.x` is a shared object, and `sim.mod` is a module's own table.
---@class Simulation
---@field mod table
---@field core_ Core
---@field module_ Module
---@field [string] any
Simulation_ = { type_ = "Simulation" }

local Simulation, type = Simulation_, type

---@param self Simulation
---@return Core
local function coreOf(self)
	if type(self) ~= "table" or not self.core_ then
		errors.fail("call this function with a colon, as in sim:time()")
	end
	return self.core_
end

---@param self Simulation
---@param name? UnitName
---@return Unit
local function unitOf(self, name)
	if name ~= nil then return (units.named(1, name)) end
	return (self.module_ or self.core_).unit
end

---@param self Simulation
---@param action string
---@return Module
local function moduleOf(self, action)
	coreOf(self)
	if not self.module_ then errors.fail("only a module can " .. action) end
	return self.module_
end

---The time now.
---@param unit? UnitName Default: the module's.
---@return number
function Simulation_:time(unit)
	local now = coreOf(self).schedule.now
	return (units.fromSeconds(unitOf(self, unit), now))
end

---@param unit? UnitName
---@return number
function Simulation_:start(unit)
	local start = coreOf(self).start
	return (units.fromSeconds(unitOf(self, unit), start))
end

---@param unit? UnitName
---@return number
function Simulation_:finalTime(unit)
	local finalTime = coreOf(self).finalTime
	return (units.fromSeconds(unitOf(self, unit), finalTime))
end

---The parameters of a module, which cannot be changed. Outside a module, those of all by name.
---@param name? string Default: the module that asks.
---@return table
function Simulation_:P(name)
	local core = coreOf(self)
	if name ~= nil then return check.choose(1, name, core.named).parameters end
	if self.module_ then return self.module_.parameters end
	local all = {}
	for _, module in ipairs(core.modules) do
		all[module.name] = module.parameters
	end
	return all
end

---The names of the modules, in load order.
---@return string[]
function Simulation_:modules()
	local names = {}
	for at, module in ipairs(coreOf(self).modules) do
		names[at] = module.name
	end
	return names
end

---The path of a file in the module's `data` folder.
---@param name string
---@return string
function Simulation_:dataPath(name)
	return moduleOf(self, "have data").folder .. "data/" .. check.is(1, name, "string")
end

---@param self Simulation
---@param name any
---@return EventKind
local function kindOf(self, name)
	local module = moduleOf(self, "schedule its events")
	local kind = module.kinds[name]
	if not kind then
		local text = "module '%s' has no event %s in its 'doEvent'%s"
		errors.fail(
			text:format(module.name, display.brief(name), events.context(self.core_)),
			errors.suggest(name, module.kinds)
		)
	end
	return kind
end

---Queues one of the module's own events.
---@param time number|false In the module's unit, from the start of time. False does nothing.
---@param eventType string
---@param priority? number|"first"|"normal"|"last" Lower goes first: 1, 5 (the default) or 10.
function Simulation_:scheduleEvent(time, eventType, priority)
	local kind = kindOf(self, eventType)
	priority = events.priority(3, priority)
	if time ~= false then
		events.queue(kind, events.seconds(kind.core, kind.unit, time, eventType), priority)
	end
end

---@class ConditionalOptions
---@field type string
---@field condition fun(sim: Simulation): any Tested after every event from `minTime` to `maxTime`.
---@field minTime? number
---@field maxTime? number
---@field priority? number|"first"|"normal"|"last"

local CONDITIONAL_KEYS = check.set("type condition minTime maxTime priority")

---Queues an event once, as soon as a condition holds.
---@param options ConditionalOptions
function Simulation_:scheduleConditionalEvent(options)
	local kind =
		kindOf(self, check.required(check.exactly(options or false, CONDITIONAL_KEYS), "type", "string"))
	local function bound(key, default)
		return options[key]
				and math.abs(check.is(key, options[key], "number")) ~= math.huge
				and units.toSeconds(kind.unit, check.finite(key, options[key]))
			or default
	end
	local waiting = {
		kind = kind,
		condition = check.required(options, "condition", "function"),
		minTime = bound("minTime", -math.huge),
		maxTime = bound("maxTime", math.huge),
		priority = events.priority("priority", options.priority),
	}
	if waiting.minTime > waiting.maxTime then
		check.refuse("maxTime", "at least 'minTime'", options.maxTime)
	end
	table.insert(kind.core.conditions, waiting)
end

---Fails unless an object exists and, if one is named, its cells or agents have an attribute.
---@param name string
---@param attribute? string
---@return true
function Simulation_:checkObject(name, attribute)
	local core, value = coreOf(self), self[check.is(1, name, "string")]
	if value == nil then
		errors.fail(
			"there is no object '" .. name .. "'" .. events.context(core),
			errors.suggest(name, core.objects)
		)
	end
	if check.maybe(2, attribute, "string") == nil then return true end
	local members = type(value) ~= "table" and {} or value.members_ and value[value.members_] or { value }
	for _, member in ipairs(members[1] and members or { type(value) == "table" and value.instance or nil }) do
		if member[attribute] ~= nil then return true end
	end
	errors.fail(
		"object '" .. name .. "' has no attribute '" .. attribute .. "'" .. events.context(core),
		errors.suggest(attribute, members[1] or {})
	)
	return true
end

---Whether an object is already there, or is an output of a module that loads earlier.
---@param name string
---@return boolean
function Simulation_:suppliedElsewhere(name)
	return (objects.isSupplied(coreOf(self), self.module_ or nil, name))
end

---Updates Maps and Charts, as the module's `plots` asks.
---@param views table<string, Map|Chart>
function Simulation_:plot(views)
	hostedEvents.plot(coreOf(self), moduleOf(self, "plot"), check.is(1, views, "table"))
end

---An event of a simulation, waiting or completed.
---@class EventRow
---@field eventTime number
---@field moduleName string
---@field eventType string
---@field eventPriority number
---@field elapsed? number Wall seconds.

---Makes a function that adds a row for an event to a list.
---@param self Simulation
---@param rows EventRow[]
---@return fun(kind: EventKind, seconds: number, priority: number, elapsed?: number)
local function rowAdder(self, rows)
	return function(kind, seconds, priority, elapsed)
		rows[#rows + 1] = {
			eventTime = units.fromSeconds(unitOf(self), seconds),
			moduleName = kind.moduleName,
			eventType = kind.eventType,
			eventPriority = priority,
			elapsed = elapsed,
		}
	end
end

---The events that wait, in firing order.
---@return EventRow[]
function Simulation_:events()
	local rows = {}
	local add = rowAdder(self, rows)
	for _, event in ipairs(schedule.pending(coreOf(self).timer)) do
		add(rawget(event, "kind"), event.time, event.priority)
	end
	return rows
end

---The events that have fired, or the latest million of them.
---@return EventRow[]
function Simulation_:completed()
	local rows = {}
	events.eachCompleted(coreOf(self), rowAdder(self, rows))
	return rows
end

---The wall seconds that each type of event has taken.
---@return {moduleName: string, eventType: string, elapsed: number}[]
function Simulation_:elapsedTime()
	local rows = {}
	for _, kind in ipairs(coreOf(self).kinds) do
		if kind.elapsed > 0 then
			rows[#rows + 1] =
				{ moduleName = kind.moduleName, eventType = kind.eventType, elapsed = kind.elapsed }
		end
	end
	return rows
end

---@param rows table[]
---@return table[]
local function copies(rows)
	local copied = {}
	for at, row in ipairs(rows) do
		copied[at] = object.extend({}, row)
		copied[at].loads = nil
	end
	return copied
end

---@return InputRow[]
function Simulation_:inputs() return copies(coreOf(self).inputs) end

---@return OutputRow[]
function Simulation_:outputs() return copies(coreOf(self).outputs) end

---Which module passes which object to which. `from` is `"_INPUT_"` if no module makes it.
---@return {from: string, to: string, objName: string, objClass: string}[]
function Simulation_:depsEdgeList()
	local rows = {}
	for at, edge in ipairs(dependencies.edges(coreOf(self))) do
		local from, input = edge.from and edge.from.name or "_INPUT_", edge.input --[[@as Use]]
		rows[at] =
			{ from = from, to = edge.to.name, objName = input.name, objClass = input.declared.class.text }
	end
	return rows
end

local FILE_KEYS, GRAPH_KEYS = check.set("file"), check.set("file showParents")

---@param self Simulation
---@param kind string
---@param options table
local function draw(self, kind, options)
	local diagram = coreOf(self).diagrams[kind]
	diagram.showParents = check.maybe("showParents", options.showParents, "boolean")
	observer.feature(self.core_.diagrams)
	if options.file ~= nil then diagram:save(options.file) end
end

---Draws a row of completed events for each module, in the report and in an `.svg` or `.png` file.
---@param options? {file?: string}
function Simulation_:eventDiagram(options) draw(self, "events", check.exactly(options, FILE_KEYS)) end

---Draws the objects that pass between modules.
---@param options? {file?: string}
function Simulation_:objectDiagram(options) draw(self, "objects", check.exactly(options, FILE_KEYS)) end

---Draws which modules depend on which.
---@param options? {file?: string, showParents?: boolean}
function Simulation_:moduleDiagram(options) draw(self, "modules", check.exactly(options, GRAPH_KEYS)) end

local meta = object.metatable(Simulation)

---@param self Simulation
---@param key any
---@return any
function meta.__index(self, key)
	local method, module = Simulation[key], self.module_
	if method then return method end
	if module and not module.rights[key] and not object.isPrivate(key) then
		local text = "module '%s' reads '%s', which it has not declared%s"
		errors.fail(
			text:format(module.name, tostring(key), events.context(self.core_)),
			errors.suggest(key, object.extend(object.extend({}, Simulation), module.rights))
				or "add an expectsInput for it"
		)
	end
	return self.core_.objects[key]
end

---@param self Simulation
---@param key any
---@param value any
function meta.__newindex(self, key, value)
	local module = self.module_
	if not module then
		objects.checkName(self.core_, key)
	elseif module.rights[key] ~= "write" then
		local text = "module '%s' assigns '%s', which is not among its outputs%s"
		errors.fail(
			text:format(module.name, tostring(key), events.context(self.core_)),
			not module.rights[key] and errors.suggest(key, module.rights)
				or "add a createsOutput for it, or keep it in sim.mod"
		)
	end
	objects.assign(self.core_, key, value)
end

---@param self Simulation
---@return string
function meta.__tostring(self)
	local core = self.core_
	local text = "Simulation of %s at %s %s, with the objects: %s"
	return text:format(
		table.concat(self:modules(), ", "),
		unitOf(self).name,
		self:time(),
		table.concat(order.keys(core.objects), ", ")
	)
end

---Makes the `sim` of a module, or without one that of the script.
---@param core Core
---@param module? Module
---@return Simulation
return function(core, module)
	return setmetatable({ core_ = core, module_ = module or false, mod = module and {} }, meta)
end
