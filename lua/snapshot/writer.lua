-- Writes values, and all that they reach, to a snapshot. It changes none of them.

local errors = require("base.errors")
local least = require("base.least")
local native = require("base.native")
local places = require("snapshot.places")
local search = require("snapshot.search")
local service = require("base.service")
local session = require("base.session")
local tape = require("snapshot.tape")
local util = require("jit.util") ---@type any

local SHAPES, CONTENTS = tape.SHAPES, tape.CONTENTS
local putObject, putNumber = native.tape_put_object, native.tape_put_number
local rawget, type = rawget, type

---@class WriterOptions
---@field catalogue Catalogue
---@field file string
---@field standIns? table<table, Variable> What the script's own variables hold for now.
---@field omit? string A key to leave out of every table.

---@class Writer
---@field store fun(name: string, value: any): integer Gives the number of a list that holds the value.
---@field has fun(value: any): boolean
---@field words table<string, true> The names that the stored functions of the model use.
---@field shared table<string, integer> The cell of each variable of the script that a closure shares.
---@field finish fun(header: table)

---@param value any
---@return string
local function whatIs(value)
	if type(value) == "thread" then return "a coroutine" end
	if io.type(value) then return "an open file" end
	if type(value) ~= "function" then return "an object of the system" end
	return util.funcinfo(value).proto and "a function that load() made"
		or "a coroutine or an iterator in progress"
end

---@param options WriterOptions
---@return Writer
return function(options)
	local names, standIns, omit = options.catalogue.names, options.standIns or {}, options.omit
	local owner, handle = service.newTape(), native.take_tape()
	local objects, ids, count, done = { nil, false, true }, { [false] = 2, [true] = 3 }, 3, 3
	local texts, sites, layouts, cells, cellCount = {}, {}, {}, {}, 0
	local self = { words = {}, shared = {} }

	local function idOf(value)
		local id = ids[value]
		if id then return id end
		count = count + 1
		ids[value], objects[count] = count, value
		return count
	end

	local function put(value)
		if type(value) == "number" then
			putNumber(handle, CONTENTS, value)
		else
			putObject(handle, CONTENTS, value == nil and 1 or idOf(value))
		end
	end

	local function putTable(value)
		put(least.visible(debug.getmetatable(value)))
		local length, others = 0, 0
		while rawget(value, length + 1) ~= nil do
			length = length + 1
			put(rawget(value, length))
		end
		for key, field in next, value do
			local isListed = type(key) == "number" and key >= 1 and key <= length and key % 1 == 0
			if not isListed and key ~= omit then
				others = others + 1
				put(key)
				put(field)
			end
		end
		-- The length of a list with gaps depends on the room that it has.
		local border = rawlen(value)
		putNumber(handle, SHAPES, tape.TABLE)
		putNumber(handle, SHAPES, length)
		putNumber(handle, SHAPES, others)
		putNumber(handle, SHAPES, border <= 4 * (length + others) and border or length)
	end

	---The number of a closure's site, and the indices of the upvalues to store.
	local function layoutOf(closure, proto)
		local site = places.locate(closure)
		if not site then return nil end
		sites[#sites + 1] = site
		local layout, at = { site = #sites, isApi = site.module ~= nil }, 1
		for index, name in ipairs(places.upvalues(closure)) do
			if name == site.upvalues[at] then
				layout[at], at = index, at + 1
			end
		end
		places.eachConstant(proto, function(word)
			if type(word) == "string" and not site.module then self.words[word] = true end
		end)
		layouts[proto] = layout
		return layout
	end

	local function putClosure(closure)
		local proto = util.funcinfo(closure).proto
		local layout = proto and (layouts[proto] or layoutOf(closure, proto))
		if not layout then return false end
		putNumber(handle, SHAPES, tape.CLOSURE)
		putNumber(handle, SHAPES, layout.site)
		put(not layout.isApi and getfenv(closure))
		for _, index in ipairs(layout) do
			local identity = debug.upvalueid(closure, index)
			put(cells[identity] or cellCount + 1)
			if not cells[identity] then
				cellCount = cellCount + 1
				cells[identity] = cellCount
				local _, value = debug.getupvalue(closure, index)
				local variable = standIns[value]
				if variable then
					self.shared[variable.key], value = cellCount, variable.value
				end
				put(value)
			end
		end
		return true
	end

	---@return boolean isStored
	local function putNext(value)
		local kind = type(value)
		if kind == "string" or names[value] then
			putNumber(handle, SHAPES, kind == "string" and tape.TEXT or tape.NAMED)
			texts[#texts + 1] = names[value] or value
		elseif
			kind == "table" and rawget(value, "transient_") or kind == "cdata" and native.is_raster(value)
		then
			putNumber(handle, SHAPES, tape.NOTHING)
		elseif kind == "table" then
			putTable(value)
		elseif kind == "function" then
			return putClosure(value)
		elseif kind == "cdata" then
			putNumber(handle, SHAPES, tape.HANDLE)
			return native.tape_put_handle(handle, SHAPES, value)
		elseif io.type(value) == "closed file" then
			putNumber(handle, SHAPES, tape.NOTHING)
		else
			putNumber(handle, SHAPES, tape.OWNED)
			return kind == "userdata" and not io.type(value) and service.putOwned(owner, value)
		end
		return true
	end

	local function refuse(name, root, culprit)
		local roots = { [name] = root }
		for _, variable in pairs(standIns) do
			roots[variable.name] = variable.value
		end
		local way = search(roots, names, function(value) return rawequal(value, culprit) end) or name
		errors.fail(
			"cannot save " .. whatIs(culprit) .. ", which is in " .. way,
			io.type(culprit) and "close it at the end of each event, or use a Log"
				or "keep the state that it stands for in a table"
		)
	end

	function self.store(name, value)
		local id = idOf({ value })
		while done < count do
			done = done + 1
			if not putNext(objects[done]) then refuse(name, value, objects[done]) end
		end
		return id
	end

	function self.has(value) return ids[value] ~= nil and not names[value] end

	function self.finish(header)
		header.objects, header.sites, header.folder = count, sites, session.initialDir
		service.writeTape(owner, options.file, header, texts)
	end

	return self
end
