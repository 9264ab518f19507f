-- How the cells of a space take after its `instance`.
--
-- Each value becomes an attribute of every cell, so that all cells have one shape, which compiled
-- code relies on. Functions stay in a class that the cells share.

local cell = require("space.cell")
local cellStore = require("space.cell_store")
local check = require("base.check")
local column = require("store.column")
local compiled = require("space.compiled")
local errors = require("base.errors")
local homes = require("store.homes")
local loopCopies = require("base.loop_copies")
local memory = require("base.memory")
local object = require("base.object")
local order = require("base.order")
local store = require("store.store")
local summaries = require("collections.summaries")

local instance = {}

---Gives the cells of a store what they inherit.
---@param home CellStore
---@param space CellularSpace
---@param methods table What they have in place of `Cell_`'s, or besides.
---@param model? Cell The instance.
function instance.inherit(home, space, methods, model)
	-- What the instance and `Cell_` are given later reaches the cells too.
	local function late(_, key)
		local value = model and rawget(model, key)
		if value == nil or cellStore.BUILT_IN[key] or object.isPrivate(key) then return Cell_[key] end
		return value
	end
	home.class = object.extend(object.extend({ parent = space, store_ = home }, Cell_), methods)
	home.instance, home.meta = model, cell.metatable(home.class, setmetatable({}, { __index = late }))
	homes.serve(home, home.meta)
end

---An attribute that each cell draws for itself.
---@class Draw
---@field name any
---@field source Random
---@field fillsGaps? boolean Whether a file has given it, so that only missing values are replaced.

---Gives the cells the instance's attributes and functions.
---@param space CellularSpace
---@return Draw[]
local function takeAfter(space)
	local home, model, methods, draws = space.store_, space.instance, {}, {}
	if model and (model.instanceOf_ or space) ~= space then
		errors.fail("this Cell is already the instance of another CellularSpace", "make a Cell for each")
	end
	-- The instance is read as a plain table, now and later, and it may be a cell of another space.
	if model and model.parent then homes.pin(model.store_) end
	local names = order.keys(model or {})
	for _, name in ipairs(names) do
		local value = rawget(model --[[@as Cell]], name)
		if type(value) == "function" or Cell_[name] ~= nil then methods[name] = value end
	end
	instance.inherit(home, space, methods, model)

	for _, name in ipairs(names) do
		local value = rawget(model --[[@as Cell]], name)
		if type(value) ~= "function" and not cellStore.BUILT_IN[name] then
			local isRandom, isGiven = object.kind(value) == "Random", home.known[name]
			if isRandom then table.insert(draws, { name = name, source = value, fillsGaps = isGiven }) end
			if not isGiven then store.define(home, name, column.new(home.count, not isRandom and value)) end
		end
	end
	if model then model.instanceOf_ = space end
	return draws
end

---A loop over the few draws would not compile as well as this recursion.
---@param home CellStore
---@param row integer
---@param draws Draw[]
---@param at integer
local function draw(home, row, draws, at)
	local this = draws[at]
	if not this then return end
	local value = this.source:sample()
	if not this.fillsGaps or store.get(home, row, this.name) == nil then
		store.set(home, row, this.name, value)
	end
	return draw(home, row, draws, at + 1)
end

local starterFor = loopCopies(function()
	return function(home, draws, hasInit, loop)
		for row = loop and loop.next or 1, home.count do
			if not loop or loop:isLeft(row) then
				draw(home, row, draws, 1)
				if hasInit then store.handle(home, row):init() end
			end
		end
	end
end)

---Draws the random attributes of each cell, and calls its `init`.
---@param space CellularSpace
---@param draws Draw[]
---@param init any What the cells have as `init`, unless that does nothing.
local function startCells(space, draws, init)
	local home = space.store_
	local function start(member)
		draw(home, member.index_, draws, 1)
		if init then member:init() end
	end
	local source = type(init) == "function" and init or nil
	local loop = compiled.start(space, { action = start, source = source, needsNoCells = not init })
	if init and not loop then store.handles(home) end
	starterFor(source or "none")(home, draws, init and true or false, loop)
end

local NO_INIT, NO_SUMMARY = Cell_.init, check.set("x y id")

---Gives each new cell of a space its attributes and calls its `init`, then adds the summaries.
---@param space CellularSpace
function instance.start(space)
	local home, model, draws = space.store_, space.instance, takeAfter(space)
	local init = model and home.class.init ~= NO_INIT and home.class.init
	memory.need(home.count * 8 * math.min(#draws, 1))
	if init or draws[1] then startCells(space, draws, init) end
	if rawget(space, "hasSummaries_") then return end
	space.hasSummaries_ = true
	summaries.add(space, model or {}, NO_SUMMARY)

	local skipped = object.extend(object.extend({}, model or {}), NO_SUMMARY)
	summaries.addColumns(space, home.origin and home.origin.names or {}, skipped)
	if init then summaries.add(space, space:at_(1), skipped) end
end

return instance
