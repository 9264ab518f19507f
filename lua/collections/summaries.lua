-- The functions that a CellularSpace or Society gets for the attributes of its members.
--
-- Each takes the collection that it is called on, so Trajectories and Groups share them.

local display = require("base.display")
local errors = require("base.errors")
local object = require("base.object")
local order = require("base.order")
local specialize = require("base.specialize")

local type = type

local summaries = {}

---@class Collection
---@field members_ string The name of the list of members: `"cells"` or `"agents"`.
---@field unit_ string What one member is called.
---@field open_ Opener Opens a loop over the members.
---@field prefetch_? fun(state: any, first: integer, last: integer) Brings some members into the cache.

---@param collection any
---@param name string
---@return table[]
local function membersOf(collection, name)
	if type(collection) ~= "table" or not collection.members_ then
		errors.fail("'" .. name .. "' needs to be called with a colon", "write :" .. name .. "()")
	end
	return collection[collection.members_]
end

---@param collection Collection
---@param name string
---@param expected string
---@param value any
local function refuse(collection, name, expected, value)
	local text = "'%s' must be a %s in every %s, but in one it is %s"
	errors.fail(text:format(name, expected, collection.unit_, display.brief(value)))
end

local sum = specialize(function(name)
	return function(collection)
		local members, total = membersOf(collection, name), 0
		for at = 1, #members do
			local value = members[at][name]
			if type(value) ~= "number" then refuse(collection, name, "number", value) end
			total = total + value
		end
		return total
	end
end)

---For a column of a file, in which nil is missing data and no mistake.
local sumKnown = specialize(function(name)
	return function(collection)
		local members, total = membersOf(collection, name), 0
		for at = 1, #members do
			local value = members[at][name]
			if value == nil then value = 0 end
			if type(value) ~= "number" then refuse(collection, name, "number", value) end
			total = total + value
		end
		return total
	end
end)

local countTrue = specialize(function(name)
	return function(collection)
		local members, count = membersOf(collection, name), 0
		for at = 1, #members do
			if members[at][name] then count = count + 1 end
		end
		return count
	end
end)

local countByValue = specialize(function(name)
	return function(collection)
		local members, counts = membersOf(collection, name), {}
		for at = 1, #members do
			local value = members[at][name]
			if value ~= nil then counts[value] = (counts[value] or 0) + 1 end
		end
		return counts
	end
end)

local FITS_IN_CACHE, BATCH = 1000, 128

---For each method, the summaries that call it, by its name.
local callers = specialize(function()
	return specialize(function(name)
		return function(collection, first, second, third)
			membersOf(collection, name)
			local close, at, state, from, to = collection:open_()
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

---@type table<string, function>
local BY_TYPE = { number = sum, boolean = countTrue, string = countByValue }

---A summary, whose loop is made when it is first called.
---@param name string
---@param example any A value of the attribute, or the Random that gives them.
---@param isColumn? boolean Whether the values come from a file.
---@return function?
local function summaryOf(name, example, isColumn)
	local kind = object.kind(example)
	local make = isColumn and kind == "number" and sumKnown
		or BY_TYPE[kind == "Random" and example.gives_ or kind]
	if not make and kind ~= "function" then return nil end

	local loop ---@type function?
	return function(collection, first, second, third)
		loop = loop or (make or callers(example))(name) --[[@as function]]
		return loop(collection, first, second, third)
	end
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
			local members, at = collection[collection.members_], 1
			while members[at] and members[at][name] == nil do
				at = at + 1
			end
			rawset(collection, name, summaryOf(name, not members[at] and 0 or members[at][name], true))
		end
		skipped[name] = true
	end
end

return summaries
