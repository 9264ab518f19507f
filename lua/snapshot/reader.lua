-- Makes the values of a snapshot again, in the steps that `docs/snapshots.md` lists.
--
-- Nothing here runs code that the file chooses. That is why plain tables get their metatables last.

local closures = require("snapshot.closures")
local errors = require("base.errors")
local forms = require("base.forms")
local functions = require("snapshot.functions")
local host = require("base.host")
local metatables = require("base.metatables")
local names = require("snapshot.names")
local native = require("base.native")
local nodes = require("snapshot.nodes")
local object = require("base.object")
local schema = require("snapshot.schema")
local service = require("base.service")
local sources = require("snapshot.sources")
local substitute = require("snapshot.substitute")
local tableNew = require("table.new")

local codeAt, numberAt, countOf, kindOf =
	native.nodes_code, native.nodes_number, native.nodes_count, native.nodes_kind

---@class ReaderOptions
---@field file string
---@field names Names
---@field isCheckpoint boolean
---@field holders? fun(header: table): table<integer, [function, integer]> Live upvalues that stand for stored variables.
---@field mayHaveMoved fun(source: StoredSource): boolean Whether a file may have changed around its functions.
---@field use fun(root: table, loading: Loading, fieldsOf: table<any, table>) Runs before plain tables get their metatables.

---Marks an error whose message still needs the name of the file.
local REFUSAL = {}

---@param problem string
---@param help? string
local function refuse(problem, help) error(setmetatable({ problem = problem, help = help }, REFUSAL)) end

---@param condition any
---@param what string
local function check(condition, what)
	if not condition then refuse("it is damaged: " .. what) end
end

---@param header table
---@param options ReaderOptions
---@return Maker[]
local function makersOf(header, options)
	if options.isCheckpoint then sources.compileMissing(header.sources) end
	local makers = {}
	for at, stored in ipairs(header.functions) do
		local source = header.sources[stored.source]
		local maker, problem = functions.makerFor(stored, source, options.mayHaveMoved(source))
		if not maker and options.isCheckpoint then
			refuse(tostring(problem), "put back the source that it was made from")
		end
		makers[at] = maker or { make = function() return functions.lost(tostring(problem)) end }
	end
	return makers
end

---@param name string
---@param options ReaderOptions
---@return any
local function named(name, options)
	local value = options.names.values[name] or refuse("it holds " .. name .. ", which needs a newer terrars")
	if name == "_G" and not (options.isCheckpoint and names.areGlobalsKeptByModel()) then
		return functions.NO_GLOBALS
	end
	if names.isHarmless(name) then return value end
	if not options.isCheckpoint then return functions.lost("such a file cannot hold " .. name) end
	if not names.isKeptByModel(name) then
		refuse("it holds " .. name .. ", which this model does not keep")
	end
	return value
end

---@param tag string
---@param version integer
---@return Layout
local function layoutFor(tag, version)
	local form = forms.byTag[tag] or refuse("it holds a '" .. tag .. "', which needs a newer terrars")
	if version ~= form.version then
		refuse("it holds version " .. version .. " of '" .. tag .. "', which needs a newer terrars")
	end
	return schema.layoutOf(form)
end

---Where a stored path is now: one inside the working folder moves with it.
---@param path string
---@param folder string The working folder when the file was written.
---@param isCheckpoint boolean
---@return string
local function relocate(path, folder, isCheckpoint)
	if (path .. "/"):sub(1, #folder + 1) ~= folder .. "/" then return path end
	local moved = host.initialDir .. path:sub(#folder + 1)
	return (isCheckpoint or isDirectory(moved:match("^.*/") or ".")) and moved or path
end

---@param options ReaderOptions
---@param header table
---@param count integer
---@param texts table<integer, string> The texts, and the tags of the blocks.
---@param handle Handle
local function read(options, header, count, texts, handle)
	local makers, variables = makersOf(header, options), options.holders and options.holders(header) or {}
	local values, tags, layouts, records = tableNew(count, 0), {}, {}, {}
	local recordOf, fieldsOf, isStarted, metatableOf = {}, {}, {}, {}

	-- The objects of a `.trs` are younger than all that are here.
	check(header.serial >= 0 and header.serial < 2 ^ 48, "its serial numbers are out of range")
	local shift = options.isCheckpoint and 0 or object.serial(header.serial)
	object.serial(math.max(header.serial - object.serial(0), 0))

	---@type Loading
	local loading = {
		isCheckpoint = options.isCheckpoint,
		check = check,
		need = function(value) return value end,
		tagOf = function(value) return tags[value] end,
		path = function(path) return relocate(path, header.folder, options.isCheckpoint) end,
		serial = function(serial) return serial + shift end,
		isRestricted = names.restrictedIn(options.names),
	}

	local make

	---@return any
	local function valueAt(node, at)
		local code = codeAt(handle, node, at)
		if code > 0 then return values[code] or make(code) end
		if code == nodes.NUMBER then return (numberAt(handle, node, at)) end
		if code == nodes.NIL then return nil end
		return code == nodes.TRUE
	end

	local function fillTable(node)
		if isStarted[node] then return end
		isStarted[node] = true
		local map, length = values[node], numberAt(handle, node, 2)
		metatableOf[map] = valueAt(node, 1)
		for at = 1, length do
			map[at] = valueAt(node, 3 + at)
		end
		for at = 4 + length, countOf(handle, node), 2 do
			local key = valueAt(node, at)
			if key ~= nil then map[key] = valueAt(node, at + 1) end
		end
	end

	local privateGlobals, copiesOfGlobals = functions.privateGlobals(metatableOf)

	local function fillClosure(node)
		local closure, indices = values[node], makers[numberAt(handle, node, 1)].indices
		if not indices then return end
		check(#indices == countOf(handle, node) - 2, "a function lacks its variables")
		setfenv(closure, privateGlobals(valueAt(node, 2)))
		for at, index in ipairs(indices) do
			local variable = codeAt(handle, node, 2 + at)
			variables[variable] = variables[variable] or { closures.newVariable(), 1 }
			local holder, position = variables[variable][1], variables[variable][2]
			if not isStarted[variable] then
				isStarted[variable] = true
				debug.setupvalue(holder, position, valueAt(variable, 1))
			end
			if index > 0 then debug.upvaluejoin(closure, index, holder, position) end
		end
	end

	local function readFields(node)
		local layout, fields = layouts[node], {}
		for at = 3, countOf(handle, node), 2 do
			local name, code = valueAt(node, at), codeAt(handle, node, at + 1)
			-- A form's `make` runs early, so the tables that it may look into are filled for it.
			local wanted = layout.form.make and layout.types[name]
			if wanted and (wanted.items or wanted.names.table) and kindOf(handle, code) == nodes.TABLE then
				fillTable(code)
			end
			fields[name] = valueAt(node, at + 1)
		end
		local wrong = schema.admit(layout, fields, tags, loading)
		if wrong then check(false, "the '" .. wrong .. "' of a " .. layout.form.tag .. " is wrong") end
		return fields
	end

	function make(node)
		check(not records[node], "a value is made of itself")
		records[node] = {}
		records[node] = readFields(node)
		local form = layouts[node].form
		local value = form.make(records[node], loading)
		values[node], tags[value], recordOf[value] = value, form.tag, node
		return value
	end

	local function load(node)
		if isStarted[node] then return end
		isStarted[node] = true
		local value, layout = values[node], layouts[node]
		records[node] = records[node] or readFields(node)
		fieldsOf[value] = records[node]
		if not layout.form["restore"] then schema.fill(layout, value, records[node], loading) end
	end

	for node = 1, count do
		local kind = kindOf(handle, node)
		if kind == nodes.TEXT then
			values[node] = texts[node]
		elseif kind == nodes.TABLE then
			local others = (countOf(handle, node) - 3 - numberAt(handle, node, 2)) / 2
			values[node] = tableNew(numberAt(handle, node, 3), others)
		elseif kind == nodes.FUNCTION then
			values[node] = makers[numberAt(handle, node, 1)].make()
		elseif kind == nodes.BLOCK then
			values[node] = native.nodes_take_block(handle, node)
			tags[values[node]] = texts[node]
		elseif kind == nodes.NAME then
			values[node] = named(texts[codeAt(handle, node, 1)], options)
			tags[values[node]] = "name"
		elseif kind == nodes.RECORD then
			layouts[node] = layoutFor(texts[codeAt(handle, node, 1)], numberAt(handle, node, 2))
			if not layouts[node].form.make then
				local empty = {}
				values[node], tags[empty], recordOf[empty] = empty, layouts[node].form.tag, node
			end
		end
	end

	for node = 1, count do
		local kind = kindOf(handle, node)
		if kind == nodes.TABLE then
			fillTable(node)
		elseif kind == nodes.RECORD and not values[node] then
			make(node)
		end
	end
	for node = 1, count do
		if kindOf(handle, node) == nodes.FUNCTION then fillClosure(node) end
	end

	function loading.need(value)
		if recordOf[value] then load(recordOf[value]) end
		return value
	end
	local unfinished = {}
	for node = 1, count do
		local form = layouts[node] and layouts[node].form
		if form then load(node) end
		if form and form.finish then
			unfinished[form] = unfinished[form] or {}
			table.insert(unfinished[form], node)
		end
	end
	for _, form in ipairs(forms.all) do
		for _, node in ipairs(unfinished[form] or {}) do
			form.finish(values[node], records[node], loading)
		end
	end

	local resolved = {}
	for node, layout in pairs(layouts) do
		if layout.form.resolve then resolved[values[node]] = layout.form.resolve(records[node], loading) end
	end
	if next(resolved) then
		substitute(resolved, { values, records, copiesOfGlobals, { metatableOf } }, variables)
	end
	for node, layout in pairs(layouts) do
		if layout.form.complete then layout.form.complete(values[node], records[node]) end
	end

	local root = values[header.root]
	check(tags[root] == (options.isCheckpoint and "Checkpoint" or "Object"), "it has no root")
	options.use(root, loading, fieldsOf)
	for node, fields in pairs(records) do
		if fields.metatable ~= nil then
			check(object.is(values[node]), "a metatable has no object")
			metatableOf[values[node]] = fields.metatable
		end
	end
	for map, metatable in next, metatableOf do
		metatables.replace(map, metatable or nil)
		debug.setmetatable(map, metatable or nil)
	end
end

---@param options ReaderOptions
return function(options)
	local header, count, texts = service.readSnapshot(options.file)
	local done, problem = pcall(read, options, header, count, texts, native.take_nodes())
	if done then return end
	---@cast problem any
	local start = "cannot use '" .. options.file .. "': "
	if getmetatable(problem) == REFUSAL then errors.fail(start .. problem.problem, problem.help) end
	-- An error of Lua's own means that the fields do not fit together.
	local cause = type(problem) == "string" and problem:match("^terrars:[%w_.]*:%d+: (.*)")
	if cause then errors.fail(start .. "it is damaged: " .. cause) end
	-- A form may fail through a service or a check of the API, which does not know the file.
	cause = not options.isCheckpoint and type(problem) == "string" and problem:match("^[^\n]-:%d+: (.*)")
	if cause then errors.fail(start .. cause) end
	error(problem, 0)
end
