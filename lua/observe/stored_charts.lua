-- The stored forms of Charts and Logs. `docs/snapshots/files.md` describes them.

local chart = require("observe.chart")
local defineObserver = require("observe.stored_observer")
local forms = require("base.forms")
local log = require("observe.log")
local object = require("base.object")
local order = require("base.order")
local service = require("base.service")

local MEASURE = { "subject", "names", "attribute", "counted", "instances", "xAxis" }
local LOOK = { "title", "xLabel", "yLabel", "columns", "lines", "starts", "isTimeless" }

---@param source table
---@param keys string[]
---@return table
local function pick(source, keys)
	local picked = {}
	for _, key in ipairs(keys) do
		picked[key] = source[key]
	end
	return picked
end

defineObserver({
	tag = "Chart",
	version = 1,
	metatable = chart.metatable,
	own = "measure_ sample_ look_ numbers_ waiting_ row_ rowCount_",
	fields = {
		measure = "string",
		subject = "any",
		names = "string[]",
		attribute = "string?",
		counted = "table?",
		instances = "table?",
		xAxis = "string?",
		title = "string",
		xLabel = "string",
		yLabel = "string",
		columns = "string[]",
		lines = "table[]",
		starts = "integer[]",
		isTimeless = "boolean?",
		history = "string?",
		bytes = "string",
	},
	save = function(self, saving)
		local fields = object.extend(pick(self.measure_, MEASURE), pick(self.look_, LOOK))
		fields.measure = self.measure_.kind
		fields.history, fields.bytes =
			service.storeNumbers(Chart_.picture_(self).numbers, saving.isCheckpoint)
		return fields
	end,
	load = function(self, fields, loading)
		local lines = #fields.names
		loading.check(#fields.lines == lines, "the lines of a Chart")
		loading.check(#fields.columns == lines + (fields.xAxis and 2 or 1), "the columns of a Chart")
		loading.check(loading.isCheckpoint or not fields.history, "the numbers of a Chart")
		local measure = object.extend(pick(fields, MEASURE), { kind = fields.measure })
		local numbers, rowCount = service.loadNumbers(#fields.columns, fields.history, fields.bytes)
		chart.assemble(self, measure, pick(fields, LOOK), numbers, rowCount)
	end,
})

forms.define({ tag = "Log", version = 1, metatable = log.metatable, own = "", fields = {} })

forms.part({
	tag = "Logs",
	version = 1,
	fields = { paths = "string[]", headers = "string[]" },
	save = function()
		local paths, headers = order.keys(log.headers()), {}
		for at, path in ipairs(paths) do
			headers[at] = log.headers()[path]
		end
		return { paths = paths, headers = headers }
	end,
	restore = function(fields, loading)
		local headers = {}
		for at, path in ipairs(fields.paths) do
			headers[loading.path(path)] = fields.headers[at]
		end
		log.resume(headers)
	end,
})
