-- How the cells of a space take after its `instance`.
--
-- Values are copied into each cell, so that all cells have one shape, which compiled
-- code relies on. Functions stay in a class that the cells share.

local cell = require("space.cell")
local check = require("base.check")
local errors = require("base.errors")
local object = require("base.object")
local order = require("base.order")
local session = require("base.session")
local site = require("space.site")
local specialize = require("base.specialize")
local summaries = require("collections.summaries")

local instance = {}

---@class Breed
---@field meta metatable
---@field names any[] The attributes that each cell stores.
---@field values any[] Their first values.
---@field randoms {name: any, source: Random, fillsGaps?: boolean}[]

---@param space CellularSpace
---@param model Cell? The instance.
---@param data? string[] The attributes that a file gives. The instance only fills their gaps.
---@return Breed
function instance.breed(space, model, data)
	if model and (model.instanceOf_ or space) ~= space then
		errors.fail("this Cell is already the instance of another CellularSpace", "make a Cell for each")
	end
	local class = object.extend({ parent = space, site_ = space.site_ }, Cell_)
	local breed = { names = {}, values = {}, randoms = {} }
	local isData = {}
	for _, name in ipairs(data or {}) do
		isData[name] = true
		site.note(space.site_, name)
	end
	for _, name in ipairs(order.keys(model or {})) do
		local value = rawget(model --[[@as Cell]], name)
		if type(value) == "function" or class[name] ~= nil and name ~= "parent" then class[name] = value end
		if type(value) ~= "function" and not site.BUILT_IN[name] then
			local isRandom = object.kind(value) == "Random"
			if isRandom then
				table.insert(breed.randoms, { name = name, source = value, fillsGaps = isData[name] })
			end
			if not isData[name] then
				table.insert(breed.names, name)
				table.insert(breed.values, not isRandom and value)
			end
			site.note(space.site_, name)
		end
	end

	-- What the instance and `Cell_` are given later reaches the cells too.
	local function late(_, key)
		local value = model and rawget(model, key)
		if value == nil or site.BUILT_IN[key] or object.isPrivate(key) then return Cell_[key] end
		return value
	end
	breed.meta = cell.metatable(class, setmetatable({}, { __index = late }))
	if model then rawset(model, "instanceOf_", space) end
	return breed
end

local CONSTRUCTOR = [[
local setmetatable, meta, names, values, columns, nothing = ...
return function(x, y, index) return setmetatable({x = x, y = y, index_ = index, %s}, meta) end]]

---A function that makes a cell with all its fields in one step.
---@param breed Breed
---@param data? Columns
---@return fun(x: integer, y: integer, index: integer): Cell
function instance.constructor(breed, data)
	local fields = { session.usesPast and "past = nothing" or nil }
	for at, name in ipairs(breed.names) do
		local key = type(name) == "string" and string.format("%q", name) or "names[" .. at .. "]"
		fields[#fields + 1] = string.format("[%s] = values[%d]", key, at)
	end
	for at, name in ipairs(data and data.names or {}) do
		fields[#fields + 1] = string.format("[%q] = columns[%d][index]", name, at)
	end
	local chunk = assert(load(CONSTRUCTOR:format(table.concat(fields, ", ")), "=terrars:cell"))
	return chunk(setmetatable, breed.meta, breed.names, breed.values, data and data.columns)
end

local starterFor = specialize(function()
	return function(cells, randoms)
		for at = 1, #cells do
			instance.draw(cells[at], randoms, 1)
			cells[at]:init()
		end
	end
end)

---@param target Cell
---@param randoms {name: any, source: Random, fillsGaps?: boolean}[]
---@param at integer
function instance.draw(target, randoms, at)
	local random = randoms[at]
	if not random then return end
	local value = random.source:sample()
	if not random.fillsGaps or rawget(target, random.name) == nil then target[random.name] = value end
	return instance.draw(target, randoms, at + 1)
end

local NO_SUMMARY = check.set("x y id")

---Draws the random attributes of each cell and calls its `init`, then adds the summaries.
---@param space CellularSpace
---@param breed Breed
function instance.start(space, breed)
	local model = space.instance
	if model then
		starterFor(type(model.init) == "function" and model.init or "none")(space.cells, breed.randoms)
	end
	if rawget(space, "summarized_") then return end
	space.summarized_ = true
	summaries.add(space, model or {}, NO_SUMMARY)

	local skipped = object.extend(object.extend({}, model or {}), NO_SUMMARY)
	summaries.addColumns(space, space.site_.origin and space.site_.origin.names or {}, skipped)
	summaries.add(space, space.cells[1], skipped)
end

return instance
