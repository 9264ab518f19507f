-- Makes the objects of a snapshot again. It runs none of the model's code.

local errors = require("base.errors")
local native = require("base.native")
local places = require("snapshot.places")
local service = require("base.service")
local session = require("base.session")
local tableNew = require("table.new")
local tape = require("snapshot.tape")

local SHAPES, CONTENTS = tape.SHAPES, tape.CONTENTS
local takeObject, takeNumber = native.tape_take_object, native.tape_take_number

---@class ReaderOptions
---@field catalogue Catalogue
---@field file string
---@field cells? table<integer, [function, integer]> Upvalues of this state that stand for stored ones.
---@field mayHaveMoved fun(site: Site): boolean Whether a function's file may have changed around it.
---@field isLenient? boolean Whether a function that cannot be found fails only when it is called.

---@class Maker
---@field make fun(): function
---@field indices integer[] Where each stored upvalue goes; zero if it has no place now.

---@param problem string
---@return function
local function lostFunction(problem)
	return function() errors.fail("this function came from a .trs file, and " .. problem) end
end

---@param site Site
---@param options ReaderOptions
---@return Maker
local function makerFor(site, options)
	local function refuse(problem)
		errors.fail(
			"cannot use '" .. options.file .. "': " .. problem,
			"put back the source that it was made from"
		)
	end
	local written, problem = places.find(site, options.mayHaveMoved(site))
	if not written and not options.isLenient then refuse(problem) end

	local indices, positions, shared = {}, {}, {}
	for at, name in ipairs(site.upvalues) do
		indices[at], positions[name] = 0, at
	end
	if not written then
		return { make = function() return lostFunction(tostring(problem)) end, indices = indices }
	end

	for index, name in ipairs(places.upvalues(written.proto)) do
		if positions[name] then
			indices[positions[name]] = index
		elseif not name:find("^terrars_") then
			shared[index] = options.catalogue.holders[tostring(site.module) .. ":" .. name]
				or refuse("it has no value for '" .. name .. "' in " .. (site.module or site.path))
		end
	end
	local factory = places.factory(written)
	local function make()
		local closure = factory()
		for index, holder in pairs(shared) do
			debug.upvaluejoin(closure, index, holder[1], holder[2])
		end
		return closure
	end
	return { make = make, indices = indices, isFound = true }
end

---A closure with an upvalue of its own. Compiled code takes one that is never set for a constant.
---@return function
local function newCell()
	local value
	return function(new)
		value = new
		return value
	end
end

---Gives the objects by their numbers, and the header.
---@param options ReaderOptions
---@return any[]
---@return table
return function(options)
	local header, texts, owner = service.readTape(options.file)
	local handle, count = native.take_tape(), header.objects
	local makers, cells, isSet = {}, options.cells or {}, {}
	for at, site in ipairs(header.sites) do
		makers[at] = makerFor(site, options)
	end

	-- For a table, the sizes of its two parts; for a closure, its site.
	local objects, firsts, seconds, used = tableNew(count, 0), tableNew(count, 0), tableNew(count, 0), 0
	objects[2], objects[3] = false, true
	for id = 4, count do
		local kind = takeNumber(handle, SHAPES)
		if kind == tape.TABLE then
			firsts[id], seconds[id] = takeNumber(handle, SHAPES), takeNumber(handle, SHAPES)
			objects[id] = tableNew(takeNumber(handle, SHAPES), seconds[id])
		elseif kind == tape.TEXT then
			used = used + 1
			objects[id] = texts[used]
		elseif kind == tape.NAMED then
			used = used + 1
			objects[id] = options.catalogue.objects[texts[used]]
				or errors.fail("cannot use '" .. options.file .. "': this terrars lacks " .. texts[used])
		elseif kind == tape.CLOSURE then
			firsts[id] = takeNumber(handle, SHAPES)
			objects[id] = makers[firsts[id]].make()
		elseif kind ~= tape.NOTHING then
			objects[id] = kind == tape.HANDLE and native.tape_take_handle(handle, SHAPES)
				or kind == tape.OWNED and service.takeOwned(owner)
				or errors.fail("'" .. options.file .. "' is damaged")
		end
	end

	local function take()
		local id = takeObject(handle, CONTENTS)
		if id == 0 then return (takeNumber(handle, CONTENTS)) end
		return objects[id]
	end

	local function fillClosure(closure, maker)
		local globals = take()
		if globals and maker.isFound then setfenv(closure, globals) end
		for _, index in ipairs(maker.indices) do
			local number = take()
			cells[number] = cells[number] or { newCell(), 1 }
			local holder, position = cells[number][1], cells[number][2]
			if not isSet[number] then isSet[number] = debug.setupvalue(holder, position, take()) end
			if index > 0 then debug.upvaluejoin(closure, index, holder, position) end
		end
	end

	local metas = tableNew(count, 0)
	for id = 4, count do
		local object, length, others = objects[id], firsts[id], seconds[id]
		if others then
			metas[id] = take()
			for at = 1, length do
				object[at] = take()
			end
			for _ = 1, others do
				local key, value = take(), take()
				if key ~= nil then object[key] = value end
			end
		elseif length then
			fillClosure(object, makers[length])
		end
	end

	local function relocate(path)
		local moved = session.initialDir .. path:sub(#header.folder + 1)
		local isInside = (path .. "/"):sub(1, #header.folder + 1) == header.folder .. "/"
		return isInside and isDirectory(moved:match("^.*/") or ".") and moved or path
	end
	local waking = {}
	for id = 4, count do
		if metas[id] then
			debug.setmetatable(objects[id], metas[id])
			-- Only the API's own metatables may ask for a call: the file has made all others.
			local isOurs = options.catalogue.names[metas[id]]
			if isOurs and rawget(metas[id], "restored_") then waking[#waking + 1] = id end
		end
	end
	for _, id in ipairs(waking) do
		metas[id].restored_(objects[id], relocate)
	end
	header.relocate = relocate
	return objects, header
end
