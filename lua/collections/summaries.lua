-- The functions that a CellularSpace or Society gets for the attributes of its members.
--
-- Each takes the collection that it is called on, so Trajectories and Groups share them.
-- The engine sums an attribute that is in a column. One that is in the tables is summed where it is,
-- which is quicker than gathering it first.

local column = require("store.column")
local display = require("base.display")
local errors = require("base.errors")
local forms = require("base.forms")
local loopCopies = require("base.loop_copies")
local members = require("collections.members")
local object = require("base.object")
local order = require("base.order")
local random = require("random.random")

local type = type

local summaries = {}

---@param collection any
---@param name string
local function checkColon(collection, name)
	if type(collection) ~= "table" or not collection.members_ then
		errors.fail("'" .. name .. "' needs to be called with a colon", "write :" .. name .. "()")
	end
end

---@param collection Collection
---@param name string
---@param expected string
---@param value any
local function refuse(collection, name, expected, value)
	local text = "'%s' must be a %s in every %s, but in one it is %s"
	errors.fail(text:format(name, expected, collection.unit_, display.brief(value)))
end

---@param missing? 0 What nil counts as.
---@return fun(name: string): function
local function adder(missing)
	return loopCopies(function(name)
		return function(collection)
			local stored = members.storedColumn(collection, name)
			if stored then
				local total, culprit = column.sum(missing and column.withDefault(stored, missing) or stored)
				return total or refuse(collection, name, "number", culprit)
			end
			local list, total = members.list(collection), 0
			for at = 1, #list do
				local value = list[at][name]
				if value == nil then value = missing end
				if type(value) ~= "number" then refuse(collection, name, "number", value) end
				total = total + value
			end
			return total
		end
	end)
end

local countTrue = loopCopies(function(name)
	return function(collection)
		local stored = members.storedColumn(collection, name)
		if stored then return (column.countTrue(stored)) end
		local list, count = members.list(collection), 0
		for at = 1, #list do
			if list[at][name] then count = count + 1 end
		end
		return count
	end
end)

local countByValue = loopCopies(function(name)
	return function(collection)
		local stored = members.storedColumn(collection, name)
		if stored then return (column.counts(stored)) end
		local list, counts = members.list(collection), {}
		for at = 1, #list do
			local value = list[at][name]
			if value ~= nil then counts[value] = (counts[value] or 0) + 1 end
		end
		return counts
	end
end)

local FITS_IN_CACHE, BATCH = 1000, 128

---For each method, the summaries that call it, by its name.
local callers = loopCopies(function()
	return loopCopies(function(name)
		return function(collection, first, second, third)
			local close, at, state, from, to = collection:open_(name, first, second, third)
			local prefetch = to > FITS_IN_CACHE and collection.prefetch_
			local batch = prefetch and BATCH or math.max(to, 1)
			for start = from, to, batch do
				local stop = math.min(start + batch - 1, to)
				if prefetch then prefetch(state, start, stop) end
				for k = start, stop do
					local present, member = at(state, k)
					if present then
						local method = member[name]
						if type(method) ~= "function" then refuse(collection, name, "function", method) end
						if method(member, first, second, third) == false then return close(state, false) end
					end
				end
			end
			return close(state)
		end
	end)
end)

---What makes the loop of each kind of summary, by the attribute's name. In the column of a file,
---nil is missing data and no mistake, so its sum is `sumKnown`.
---@type table<string, fun(name: string): function>
summaries.KINDS = {
	sum = adder(),
	sumKnown = adder(0),
	countTrue = countTrue,
	countByValue = countByValue,
	call = callers("any"),
}

local KIND_BY_TYPE = { number = "sum", boolean = "countTrue", string = "countByValue", ["function"] = "call" }

---A summary, whose loop is made when it is first called.
---@param name string
---@param kind string
---@param method? function For a call, one of the functions that it will call.
---@return function
function summaries.make(name, kind, method)
	local recipe, loop = forms.recipe("Summary", { name = name, kind = kind }), nil
	return function(collection, first, second, third)
		checkColon(collection, name)
		loop = loop or (method and callers(method) or summaries.KINDS[recipe.kind])(name)
		return loop(collection, first, second, third)
	end
end

---@param name string
---@param example any A value of the attribute, or the Random that gives them.
---@param isFromFile? boolean
---@return function?
local function summaryOf(name, example, isFromFile)
	local given = object.kind(example)
	local kind = isFromFile and given == "number" and "sumKnown"
		or KIND_BY_TYPE[given == "Random" and random.typeOfSamples(example) or given]
	if given == "Random" and kind == "call" then return nil end
	return kind and summaries.make(name, kind, kind == "call" and example or nil)
end

---Gives a collection a summary for each attribute of an example member.
---@param collection Collection|table
---@param example table
---@param skipped table<string, any> Names that get none.
function summaries.add(collection, example, skipped)
	for _, name in ipairs(order.keys(example)) do
		local isAttribute = type(name) == "string" and not object.isPrivate(name) and skipped[name] == nil
		local summary = isAttribute and summaryOf(name, example[name])
		if summary and collection[name] ~= nil then
			local text = "the %s already has '%s', so that attribute of its %ss gets no summary"
			errors.warn(text:format(object.kind(collection), name, collection.unit_))
		elseif summary then
			rawset(collection, name, summary)
		end
	end
end

---Gives a collection a summary for each column of its file, by the first value that is not missing.
---The columns were not named with it in mind, so a name that it has already is no mistake.
---@param collection Collection|table
---@param names string[]
---@param skipped table<string, any> Names that get none. The columns are added to it.
function summaries.addColumns(collection, names, skipped)
	for _, name in ipairs(names) do
		if skipped[name] == nil and collection[name] == nil and not object.isPrivate(name) then
			local values, example = members.column(collection, name), nil
			for row = 1, column.length(values) do
				example = column.get(values, row)
				if example ~= nil then break end
			end
			rawset(collection, name, summaryOf(name, example == nil and 0 or example, true))
		end
		skipped[name] = true
	end
end

return summaries
