-- A picture of numbers over time, and the table of those numbers.

local check = require("base.check")
local colors = require("observe.colors")
local display = require("base.display")
local errors = require("base.errors")
local measures = require("observe.chart_measures")
local object = require("base.object")
local observer = require("observe.observer")
local order = require("base.order")
local service = require("base.service")

local chart = {}

---Numbers are sent to Rust in batches of about this many, since each call is costly.
local BATCH = 4096

---@class Chart: Observer
---@field target table
---@field values DataFrame
---@field measure_ Measure
---@field sample_ fun(row: any[]) Puts the present value of each line in a list.
---@field look_ table
---@field numbers_ userdata
---@field waiting_ number[] Those that are not yet in `numbers_`.
---@field row_ any[] Reused by each update.
---@field rowCount_ integer
Chart_ = { type_ = "Chart", save = observer.save }

---@param self Chart
local function flush(self)
	service.appendNumbers(self.numbers_, self.waiting_)
	self.waiting_ = {}
end

---Adds the present values.
---@param time? number|Event Default: the simulation's time, or outside a run the number of updates.
function Chart_:update(time)
	local row, waiting, columns = self.row_, self.waiting_, self.look_.columns
	local used = #waiting
	self.sample_(row)
	for at = 2, #columns do
		check.is(columns[at], row[at - 1], "number")
	end
	self.rowCount_, waiting[used + 1] = self.rowCount_ + 1, observer.timeOf(time) or self.rowCount_
	for at = 2, #columns do
		waiting[used + at] = row[at - 1]
	end
	if used > BATCH then flush(self) end
end

---All that it has recorded, with a row for each time.
---@return DataFrame
function Chart_:getData()
	flush(self)
	local numbers, columns, frame = service.readNumbers(self.numbers_), self.look_.columns, DataFrame({})
	for first = 1, #numbers, #columns do
		local row = {}
		for at = 2, #columns do
			row[columns[at]] = numbers[first + at - 1]
		end
		frame:add(row, numbers[first])
	end
	return frame
end

---Erases the lines. Their numbers stay.
function Chart_:clear() self.look_.starts = { self.rowCount_ } end

---Starts new lines, and keeps those already drawn.
function Chart_:restart() table.insert(self.look_.starts, self.rowCount_) end

---@return table
function Chart_:picture_()
	flush(self)
	return { look = self.look_, numbers = self.numbers_ }
end

---What the lines of a chart are.
---@class Lines
---@field measure Measure
---@field labels? string[]
---@field colors? Color[]
---@field title? string

local NUMBER = check.set("number")

---@param target table
---@param options table
---@return Lines
local function attributes(target, options)
	local names = {}
	for _, name in ipairs(observer.selected(target, options.select, NUMBER)) do
		if name ~= options.xAxis or options.select then names[#names + 1] = name end
	end
	return {
		measure = { kind = "attributes", subject = target, names = names },
		title = isModel(target) and target:title() or nil,
	}
end

---A line for the number of cells or agents with each value.
---@param target table
---@param name string
---@param values any[]
---@return Lines
local function counts(target, name, values)
	local names, counted = {}, {}
	for at, value in ipairs(values) do
		names[at], counted[at] = tostring(value), value
	end
	return {
		measure = { kind = "counts", subject = target, names = names, attribute = name, counted = counted },
	}
end

---@param map Map
---@return Lines
local function classes(map)
	local legend, values, labels, shown = map.legend_, {}, {}, {}
	if not (legend.values and map.select) then
		errors.fail("a Chart needs a Map that is grouped by 'uniquevalue'")
	end
	for at, entry in ipairs(legend.entries) do
		if math.min(table.unpack(entry.color)) < 255 then
			values[#values + 1], labels[#labels + 1], shown[#shown + 1] =
				legend.values[at], entry.label, entry.color
		end
	end
	return object.extend(counts(map.target, map.select, values), { labels = labels, colors = shown })
end

---A line for each instance of a Model.
---@param environment Environment
---@param select any
---@return Lines
local function instances(environment, select)
	local selected, models, names, labels = observer.list("select", select, "string") or {}, {}, {}, {}
	if #selected ~= 1 then errors.fail("a Chart of an Environment needs one name in 'select'") end
	forEachModel(environment, function(model, key)
		observer.selected(model, selected, NUMBER)
		local at = #models + 1
		models[at], names[at], labels[at] =
			model, tostring(key), type(key) == "string" and display.caption(key) or model:title()
	end)
	if #models == 0 then errors.fail("the Environment has no instance of a Model to observe") end
	local measure = {
		kind = "instances",
		subject = environment,
		names = names,
		attribute = selected[1],
		instances = models,
	}
	return { measure = measure, labels = labels, title = display.caption(selected[1]) }
end

local PENS = {
	solid = {},
	dash = { 4, 3 },
	dot = { 0.1, 2 },
	dashdot = { 4, 2, 0.1, 2 },
	dashdotdot = { 4, 2, 0.1, 2, 0.1, 2 },
}
local STYLES = check.set("lines dots steps sticks none")
local SYMBOLS = check.set(
	"none circle square diamond triangle ltriangle dtriangle rtriangle cross vcross hline vline asterisk star hexagon"
)

---@param lines Lines
---@param options table
---@return table[]
local function looksOf(lines, options)
	local count, looks = #lines.measure.names, {}
	local function option(name, at, types)
		local list = observer.list(name, options[name], types) or {}
		if #list > 1 and #list ~= count then
			errors.fail("'" .. name .. "' needs " .. count .. " values, not " .. #list)
		end
		return check.maybe(name, list[at] or list[1], types)
	end
	for at, color in ipairs(not options.color and lines.colors or colors.several(options.color, count)) do
		local name, style, symbol =
			lines.measure.names[at],
			option("style", at, "string") or "lines",
			option("symbol", at, "string") or "none"
		check.choose("style", style, STYLES)
		check.choose("symbol", symbol, SYMBOLS)
		looks[at] = {
			label = observer.text(
				option("label", at, "string")
					or (lines.labels or {})[at]
					or name == "#" and "Quantity"
					or display.caption(name)
			),
			color = color,
			width = check.finite("width", check.positive("width", option("width", at, "number") or 2)),
			size = check.finite("size", check.positive("size", option("size", at, "number") or 7, true)),
			dashes = check.choose("pen", option("pen", at, "string") or "solid", PENS),
			style = style,
			symbol = symbol,
		}
	end
	return looks
end

local KEYS =
	check.set("target select xAxis value label color title xLabel yLabel width pen style symbol size")
chart.metatable = object.metatable(Chart_, { values = Chart_.getData })

---Sets the private fields of a Chart that is new, or that comes from a snapshot.
---@param self table
---@param measure Measure
---@param look table
---@param numbers userdata
---@param rowCount integer
function chart.assemble(self, measure, look, numbers, rowCount)
	self.measure_, self.sample_, self.look_ = measure, measures.sampler(measure), look
	self.numbers_, self.rowCount_, self.waiting_, self.row_ = numbers, rowCount, {}, {}
end

---@param target table
---@param options table
---@return Chart
local function new(target, options)
	local kind = object.kind(target)
	local lines
	if kind == "Map" then
		lines, target = classes(target), target.target
	elseif kind == "Environment" then
		lines = instances(target, options.select)
	elseif options.value then
		check.is("target", target, "CellularSpace|Society")
		lines = counts(
			target,
			observer.selected(target, options.select, NUMBER)[1],
			check.is("value", options.value, "table")
		)
	else
		lines = attributes(target, options)
	end

	local columns, measure = { "time" }, lines.measure
	for at, name in ipairs(measure.names) do
		columns[at + 1] = name == "#" and "quantity" or observer.text(name)
	end
	local xAxis = check.maybe("xAxis", options.xAxis, "string")
	if xAxis then
		columns[#columns + 1] = observer.text(observer.selected(target, xAxis, NUMBER)[1])
		measure.xAxis = xAxis
	end

	local look = {
		title = observer.title(options.title or lines.title) or "",
		xLabel = observer.text(
			check.maybe("xLabel", options.xLabel, "string", display.caption(xAxis or "time"))
		),
		yLabel = observer.text(check.maybe("yLabel", options.yLabel, "string", "")),
		columns = columns,
		lines = looksOf(lines, options),
		starts = { 0 },
	}
	local self = { target = target, select = measure.names }
	chart.assemble(self, measure, look, service.newNumbers(#columns), 0)
	observer.attach(setmetatable(self, chart.metatable), target)
	return self
end

---@param frame DataFrame
---@param options table
---@return Chart
local function ofFrame(frame, options)
	local current, rows = {}, order.keys(frame:rows())
	local function go(row)
		for name in pairs(frame:columns()) do
			current[name] = frame[name][row] or (0 / 0)
		end
	end
	if not rows[1] then errors.fail("the DataFrame has no rows to draw") end
	go(rows[1])
	local self = new(current, options)
	self.look_.isTimeless = true
	for _, row in ipairs(rows) do
		go(row)
		self:update(row)
	end
	return self
end

---@class ChartOptions
---@field target Cell|CellularSpace|Agent|Society|ModelInstance|Environment|Map|DataFrame|table
---@field select? string|string[] Attributes or functions; `"#"` is the size. Default: all numbers.
---@field xAxis? string What goes along the bottom. Default: time.
---@field value? any[] Counts the cells or agents whose `select` has each of these.
---@field label? string|string[]
---@field color? string|(string|Color)[]
---@field title? string|ModelInstance
---@field xLabel? string
---@field yLabel? string
---@field width? number|number[]
---@field pen? string|string[] `"solid"`, `"dash"`, `"dot"`, `"dashdot"` or `"dashdotdot"`.
---@field style? string|string[] `"lines"`, `"dots"`, `"steps"`, `"sticks"` or `"none"`.
---@field symbol? string|string[]
---@field size? number|number[] Of the symbols.

---Makes a chart, which gains a point at each `update`.
---
---    local tank = Cell{water = 40}
---    Timer{Event{action = Chart{target = tank, select = "water"}}}:run(8)
---@param options ChartOptions
---@return Chart
function Chart(options)
	local target = observer.target(check.options(options or false, KEYS), "|Environment|Map|DataFrame|table")
	if object.kind(target) == "table" then target = DataFrame(target) end
	return (object.kind(target) == "DataFrame" and ofFrame or new)(target, options)
end

return chart
