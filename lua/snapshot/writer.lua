-- Writes values, and all that they reach, to a snapshot. It changes none of them.

local closures = require("snapshot.closures")
local errors = require("base.errors")
local forms = require("base.forms")
local host = require("base.host")
local firstKey = require("base.first_key")
local names = require("snapshot.names")
local native = require("base.native")
local nodes = require("snapshot.nodes")
local object = require("base.object")
local places = require("snapshot.places")
local schema = require("snapshot.schema")
local search = require("snapshot.search")
local service = require("base.service")
local sources = require("snapshot.sources")
local storedMetatables = require("snapshot.stored_metatables")
local util = require("jit.util") ---@type any

local putCode, putNumber, finishNode = native.nodes_put_code, native.nodes_put_number, native.nodes_finish
local rawget, type = rawget, type

---@class WriterOptions
---@field file string
---@field names Names
---@field isCheckpoint boolean
---@field replacements table<table, table|false> What `metatables.without` gives.
---@field standIns? table<table, Variable> What the script's own variables hold for now.

---@class Writer
---@field saving Saving
---@field store fun(name: string, value: any) Writes a value. Messages call it by the name.
---@field has fun(value: any): boolean
---@field words table<string, true> The names that the stored functions of the model use.
---@field shared table<string, integer> The node of each variable of the script that a closure shares.
---@field finish fun(root: table, header: table)

---@param value any
---@param name? string Its name in the API.
---@return string what
---@return string help
local function describe(value, name)
	local keepState = "keep the state that it stands for in a table"
	if name then return name, "call it by that name, or keep it as in: local f = " .. name end
	if io.type(value) then return "an open file", "close it at the end of each event, or use a Log" end
	if type(value) == "thread" then return "a coroutine", keepState end
	if type(value) ~= "function" then return "an object of the system", keepState end
	local source = util.funcinfo(value).source
	local isLoaded = source and not source:find("^=terrars:")
	return isLoaded and "a function that load() made" or "a coroutine or an iterator in progress", keepState
end

---@param options WriterOptions
---@return Writer
return function(options)
	local nameOf, standIns = options.names.nameOf, options.standIns or {}
	local replacements, references = options.replacements, storedMetatables.references()
	local owner, handle = service.newNodes(), native.take_nodes()

	-- Nodes are numbered as they are met, and written in that order.
	local values, numbers, count, done = {}, {}, 0, 0
	local texts, given, variables = {}, {}, {}
	local header = { sources = {}, functions = {} }
	local self = { words = {}, shared = {} }

	self.saving = {
		isCheckpoint = options.isCheckpoint,
		replacements = replacements,
		afterwards = {},
		as = function(tag, part)
			if part then given[part] = forms.byTag[tag] or error("there is no form " .. tag) end
			return part
		end,
	}

	local function numberOf(value)
		local number = numbers[value]
		if number then return number end
		count = count + 1
		numbers[value], values[count] = count, value
		return count
	end

	local function put(value)
		if type(value) == "number" then
			putNumber(handle, value)
		elseif value == nil then
			putCode(handle, nodes.NIL)
		elseif type(value) == "boolean" then
			putCode(handle, value and nodes.TRUE or nodes.FALSE)
		elseif type(value) == "userdata" and io.type(value) == "closed file" then
			putCode(handle, nodes.NIL)
		else
			putCode(handle, numberOf(value))
		end
	end

	local function putTable(number, map)
		put(firstKey.visibleMetatable(debug.getmetatable(map)))
		putNumber(handle, 0)
		putNumber(handle, 0)
		local length, others = 0, 0
		while rawget(map, length + 1) ~= nil do
			length = length + 1
			put(rawget(map, length))
		end
		for key, value in next, map do
			if not (type(key) == "number" and key >= 1 and key <= length and key % 1 == 0) then
				others = others + 1
				put(key)
				put(value)
			end
		end
		-- The length of a list with gaps depends on the room that it has.
		local border = rawlen(map)
		native.nodes_mend_number(handle, 2, length)
		native.nodes_mend_number(handle, 3, border <= 4 * (length + others) and border or length)
		finishNode(handle, number, nodes.TABLE)
	end

	local function putRecord(number, form, value)
		local fields = schema.fieldsOf(form, value, self.saving)
		if replacements[value] ~= nil then fields.metatable = replacements[value] end
		put(form.tag)
		put(form.version)
		for name, field in next, fields do
			put(name)
			put(field)
		end
		finishNode(handle, number, nodes.RECORD)
	end

	-- For each prototype, its position in the header and the indices of the upvalues to store.
	local described, sourcePositions = {}, {}

	local function describeFunction(closure, proto)
		local stored, chunkName = places.locate(closure)
		if not (stored and chunkName) then return nil end
		if not sourcePositions[chunkName] then
			table.insert(header.sources, sources.describe(chunkName))
			sourcePositions[chunkName] = #header.sources
		end
		stored.source = sourcePositions[chunkName]
		table.insert(header.functions, stored)

		local indices = { position = #header.functions }
		for index, name in ipairs(closures.upvalues(closure)) do
			if name == stored.upvalues[#indices + 1] then table.insert(indices, index) end
		end
		closures.eachConstant(proto, function(word)
			if type(word) == "string" then self.words[word] = true end
		end)
		described[proto] = indices
		return indices
	end

	local function putVariable(closure, index)
		local identity = debug.upvalueid(closure, index)
		if not numbers[identity] then
			local _, value = debug.getupvalue(closure, index)
			local ofScript = standIns[value]
			if ofScript then
				self.shared[ofScript.key], value = numberOf(identity), ofScript.value
			end
			variables[identity] = { value }
		end
		putCode(handle, numberOf(identity))
	end

	---@return boolean isStored
	local function putClosure(number, closure)
		local info = util.funcinfo(closure)
		if info.proto and info.source:find("^=terrars:") then
			local recipe, tag = forms.recipeOf(closure)
			if recipe then putRecord(number, forms.byTag[tag], recipe) end
			return recipe ~= nil
		end
		local indices = info.proto and (described[info.proto] or describeFunction(closure, info.proto))
		if not indices then return false end
		put(indices.position)
		put(getfenv(closure))
		for _, index in ipairs(indices) do
			putVariable(closure, index)
		end
		finishNode(handle, number, nodes.FUNCTION)
		return true
	end

	---@return boolean isStored
	local function putName(number, name)
		if names.isHarmless(name) or options.isCheckpoint and names.isKeptByModel(name) then
			put(name)
			finishNode(handle, number, nodes.NAME)
		elseif options.isCheckpoint then
			return false
		else
			putRecord(number, forms.byTag.LostFunction, { problem = "such a file cannot hold " .. name })
		end
		return true
	end

	---@return boolean isStored
	local function putNode(number, value)
		local kind = type(value)
		if kind == "string" then
			texts[number] = value
		elseif nameOf[value] then
			return putName(number, nameOf[value])
		elseif references[value] then
			putRecord(number, forms.byTag.Metatable, references[value])
		elseif kind == "function" then
			return putClosure(number, value)
		elseif kind == "cdata" then
			return native.nodes_put_block(handle, number, value)
		elseif variables[value] then
			put(variables[value][1])
			finishNode(handle, number, nodes.VARIABLE)
		else
			local form = given[value] or schema.formOf(value)
			if form then
				putRecord(number, form, value)
			elseif kind == "table" then
				putTable(number, value)
			end
			return form ~= nil or kind == "table"
		end
		return true
	end

	local function refuse(name, root, culprit)
		local roots = { [name] = root }
		for _, variable in pairs(standIns) do
			roots[variable.name] = variable.value
		end
		local way = search(roots, nameOf, function(value) return rawequal(value, culprit) end) or name
		local what, help = describe(culprit, nameOf[culprit])
		errors.fail("cannot save " .. what .. ", which is in " .. way, help)
	end

	function self.store(name, value)
		if type(value) == "number" or type(value) == "boolean" or value == nil then return end
		if io.type(value) ~= "closed file" then numberOf(value) end
		while done < count do
			done = done + 1
			if not putNode(done, values[done]) then refuse(name, value, values[done]) end
		end
	end

	function self.has(value) return numbers[value] ~= nil and not nameOf[value] end

	function self.finish(root, more)
		self.store("the run", root)
		header.root, header.folder, header.serial = numbers[root], host.initialDir, object.serial(0)
		service.writeSnapshot(owner, options.file, object.extend(header, more), texts)
		for _, free in ipairs(self.saving.afterwards) do
			free()
		end
	end

	return self
end
