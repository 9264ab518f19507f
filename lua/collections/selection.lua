-- What a Trajectory and a Group share: a chosen, ordered part of a collection.

local check = require("base.check")
local errors = require("base.errors")
local forms = require("base.forms")
local listOf = require("collections.members").list
local loopCopies = require("base.loop_copies")
local native = require("base.native")
local object = require("base.object")
local order = require("base.order")
local sort = require("base.sort")
local stream = require("random.stream")
local tableNew = require("table.new")

local selection = {}

---@class Selection: Collection, Selector
---@field parent? Collection|table What it selects from.
---@field select? fun(member: any): boolean
---@field greater? fun(a: any, b: any): boolean
---@field random boolean
local Selection = {}
selection.methods = Selection

local KEYS = check.set("target select greater random build")

local filterFor = loopCopies(function()
	return function(members, select)
		local kept, count = {}, 0
		for at = 1, #members do
			local member = members[at]
			if select(member) then
				count = count + 1
				kept[count] = member
			end
		end
		return kept
	end
end)

---@param members any[]
---@return any[]
local function copy(members) return (table.move(members, 1, #members, 1, tableNew(#members, 0))) end

---What each function of `greaterByAttribute` compares.
---@type table<function, {attribute: string, descends: boolean}>
selection.rankings = setmetatable({}, { __mode = "k" })

local SHORT = 30

---Sorts in the engine, which reads each member once, if the attribute is a number in all.
local rankerFor = loopCopies(function(attribute)
	return function(members, descends)
		local numbers = native.numbers_new()
		for at = 1, #members do
			local value = members[at][attribute]
			if type(value) ~= "number" or value ~= value then return false end
			native.numbers_push(numbers, value)
		end
		local unsorted, positions = copy(members), native.numbers_rank(numbers, descends)
		for at = 1, #members do
			members[at] = unsorted[native.indices_get(positions, at)]
		end
		return true
	end
end)

---A copy with the same members in the same order.
---@return any
function Selection:clone()
	local twin =
		self.new_({ target = self.parent, select = self.select, greater = self.greater, build = false })
	twin.random = self.random
	twin[self.members_] = copy(self[self.members_])
	return twin
end

---Drops the members that `select` now refuses.
function Selection:filter()
	if type(self.select) ~= "function" then errors.fail("filter() needs a 'select' function") end
	self[self.members_] = filterFor(self.select)(self[self.members_], self.select)
end

---Puts the members in random order.
function Selection:randomize() stream.shuffle(self[self.members_]) end

---Sorts with `table.sort`, as TerraME does, which leaves ties in an order of its own.
---@param members any[]
---@param greater fun(a: any, b: any): boolean
---@return boolean isSorted False, with the members as they were, where TerraME would have failed.
local function sortAsTerraME(members, greater)
	local sorted = copy(members)
	if not pcall(table.sort, sorted, greater) then return false end
	table.move(sorted, 1, #sorted, 1, members)
	return true
end

---Sorts the members by `greater`. Ties keep their order, except under `--rng terrame`.
function Selection:sort()
	if type(self.greater) ~= "function" then errors.fail("sort() needs a 'greater' function") end
	local members, ranking = self[self.members_], selection.rankings[self.greater]
	if stream.replaysTerraME and sortAsTerraME(members, self.greater) then return end
	if not (ranking and #members > SHORT and rankerFor(ranking.attribute)(members, ranking.descends)) then
		sort(members, self.greater)
	end
end

---Selects from the target again, and then sorts or shuffles.
function Selection:rebuild()
	if not self.parent then
		errors.fail("this " .. object.kind(self) .. " has no 'target' to be built from")
	end
	local all, select = listOf(self.parent), self.select
	self[self.members_] = type(select) == "function" and filterFor(select)(all, select) or copy(all)
	if self.random then
		self:randomize()
	elseif self.greater then
		self:sort()
	end
end

---Fills in a new Trajectory or Group.
---@generic T
---@param self T|table An empty one.
---@param options table
---@param targets string The types that it can select from.
---@return T
function selection.start(self, options, targets)
	check.options(options, KEYS)
	self.parent = check.maybe("target", options.target, targets)
	self.select = check.maybe("select", options.select, "function")
	self.greater = check.maybe("greater", options.greater, "function")
	self.random = check.maybe("random", options.random, "boolean", false)
	if self.greater and self.random then errors.fail("give 'greater' or 'random', not both") end

	for name, value in pairs(self.parent or {}) do
		if type(value) == "function" and rawget(self, name) == nil then rawset(self, name, value) end
	end
	if check.maybe("build", options.build, "boolean", self.parent ~= nil) then self:rebuild() end
	return self
end

---A `select` for the members whose attribute has a value.
---@param attribute any
---@param value any
---@return fun(member: any): boolean
function selection.equals(attribute, value)
	local recipe = forms.recipe("Equals", { attribute = attribute, value = value })
	return function(member) return member[recipe.attribute] == recipe.value end
end

---Divides a collection by an attribute, or by what a function gives. Members with nil are left out.
---@generic T
---@param collection Collection|table
---@param by string|function
---@param new fun(options: table): T
---@return table<any, T>
function selection.split(collection, by, new)
	local members, classify, lists = listOf(collection), by, {}
	if type(check.is(1, by, "string|function")) == "string" then
		-- TerraME looks for the attribute in a random member.
		if stream.replaysTerraME and members[1] then stream.index(#members) end
		classify = function(member) return member[by] end
		local source = collection.instance and collection.instance[by]
		for _, value in ipairs(object.kind(source) == "Random" and source.values or {}) do
			lists[value] = {}
		end
	end

	for _, member in ipairs(members) do
		local class = classify(member)
		if class ~= nil then
			lists[class] = lists[class] or {}
			table.insert(lists[class], member)
		end
	end
	if classify ~= by and members[1] and next(lists) == nil then
		errors.fail(
			"no " .. collection.unit_ .. " has an attribute '" .. by .. "'",
			errors.suggest(by, members[1])
		)
	end

	local parts = {}
	for class, list in order.pairs(lists) do
		parts[class] = new({ target = collection, build = false })
		parts[class][collection.members_] = list
		if classify ~= by then parts[class].select = selection.equals(by, class) end
	end
	return parts
end

---A random position among the members of a collection.
---@param collection table
---@return integer
function selection.draw(collection)
	local count = #collection
	if count == 0 then errors.fail("cannot sample an empty " .. object.kind(collection)) end
	return (stream.index(count))
end

return selection
