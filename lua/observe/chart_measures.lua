-- What the lines of a Chart measure. It is plain data, so that a snapshot can hold it.

local column = require("store.column")
local members = require("collections.members")
local observer = require("observe.observer")

local measures = {}

---@class Measure
---@field kind "attributes"|"counts"|"instances"
---@field subject table
---@field names string[] One for each line.
---@field attribute? string What is counted, or what is read from each instance.
---@field counted? any[] The value that each line counts.
---@field instances? table[] The instance of a Model that each line follows.
---@field xAxis? string A further attribute of the subject, which comes after the lines.

---Puts the present value of each line in a list.
---@alias Sampler fun(row: any[])

local read = observer.read

---@type table<string, fun(measure: Measure): Sampler>
local samplers = {}

function samplers.attributes(measure)
	local subject, names = measure.subject, measure.names
	return function(row)
		for at = 1, #names do
			row[at] = read(subject, names[at])
		end
	end
end

---How many members have each value, if a column can tell. It cannot if it holds a function to call.
---@param collection table
---@param name string
---@return table<any, integer>?
local function storedCounts(collection, name)
	local stored = members.storedColumn(collection, name)
	local counts = stored and column.counts(stored)
	for value in pairs(counts or {}) do
		if type(value) == "function" then return nil end
	end
	return counts
end

function samplers.counts(measure)
	local subject, name, count, lineOf = measure.subject, measure.attribute, #measure.names, {}
	---@cast name string
	for at, value in ipairs(measure.counted) do
		lineOf[value] = at
	end
	return function(row)
		for at = 1, count do
			row[at] = 0
		end
		local counts = storedCounts(subject, name)
		if counts then
			for value, line in pairs(lineOf) do
				row[line] = counts[value] or 0
			end
			return
		end
		local list = members.list(subject)
		for at = 1, #list do
			local line = lineOf[read(list[at], name)]
			if line then row[line] = row[line] + 1 end
		end
	end
end

function samplers.instances(measure)
	local instances, name = measure.instances, measure.attribute
	---@cast instances table[]
	---@cast name string
	return function(row)
		for at, instance in ipairs(instances) do
			row[at] = read(instance, name)
		end
	end
end

---@param measure Measure
---@return Sampler
function measures.sampler(measure)
	local sample, xAxis, last = samplers[measure.kind](measure), measure.xAxis, #measure.names + 1
	if not xAxis then return sample end
	return function(row)
		sample(row)
		row[last] = read(measure.subject, xAxis)
	end
end

return measures
