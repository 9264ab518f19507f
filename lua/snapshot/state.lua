-- The state of a run between two events: writing all of it, and putting all of it back.

local catalogue = require("snapshot.catalogue")
local errors = require("base.errors")
local order = require("base.order")
local read = require("snapshot.reader")
local service = require("base.service")
local session = require("base.session")
local stack = require("snapshot.stack")
local write = require("snapshot.writer")
local written = require("base.written")

local state = {}

---@class Subject What a checkpoint is of.
---@field file string
---@field name string What messages call the run.
---@field run any
---@field outside? table An object that stays as it is, and that stored objects may refer to.
---@field isWhole? boolean Whether to take all the script's variables, and not only those that the run reaches.

---Runs an action where it can see the caller's stack standing still, and with no collection:
---it frees nothing, and would go over a large model many times.
---@param action fun(thread: thread)
local function beside(action)
	collectgarbage("stop")
	local done, problem = coroutine.resume(coroutine.create(action), coroutine.running())
	collectgarbage("restart")
	if not done then errors.fail(tostring(problem)) end
end

---@param subject Subject
---@return Catalogue
local function catalogueFor(subject)
	local known = catalogue.take()
	if subject.outside then
		known.names[subject.outside], known.objects.outside = "outside", subject.outside
	end
	return known
end

---Stores the globals and the variables of the script, for as long as more of them turn out to matter.
---@param writer Writer
---@param known Catalogue
---@param variables Variable[]
---@param isWhole? boolean
---@return {changes: integer[], variables: table<string, integer>}
local function storeVariables(writer, known, variables, isWhole)
	local stored, changes = { changes = {}, variables = {} }, catalogue.changes(known)
	local function isReached(value)
		return type(value) ~= "string" and type(value) ~= "boolean" and writer.has(value)
	end
	repeat
		local hasGrown = false
		for at, change in pairs(changes) do
			local words = writer.words
			if isWhole or change.owner ~= _G or words[change.key] or words._G or isReached(change.value) then
				writer.store(tostring(change.key), change.value)
				table.insert(stored.changes, writer.store(tostring(change.key), change))
				changes[at], hasGrown = nil, true
			end
		end
		for _, variable in ipairs(variables) do
			local key = variable.key
			if not stored.variables[key] and (isWhole or writer.shared[key] or isReached(variable.value)) then
				stored.variables[key], hasGrown = writer.store(variable.name, variable.value), true
			end
		end
	until not hasGrown
	return stored
end

---@param subject Subject
---@param header table What else the file must say.
function state.save(subject, header)
	service.flush()
	beside(function(thread)
		local known, variables = catalogueFor(subject), stack.variables(thread)
		stack.withStandIns(variables, function(standIns)
			local writer = write({ catalogue = known, file = subject.file, standIns = standIns })
			local parts = { files = written.save(), globals = debug.getmetatable(_G) }
			for name, part in pairs(session.lasting) do
				if subject.isWhole or not part.isOfScript then parts[name] = part.save() end
			end
			header.subject, header.parts =
				writer.store(subject.name, subject.run), writer.store("the run", parts)
			header.stored = storeVariables(writer, known, variables, subject.isWhole)
			header.shared = writer.shared
			writer.finish(header)
		end)
	end)
	written.startNotes(subject.file)
end

---Replaces the state of the run, and gives what stands for `subject.run` in the file.
---@param subject Subject
---@return any
function state.restore(subject)
	local run
	beside(function(thread)
		local known, variables = catalogueFor(subject), stack.variables(thread)
		local roots, before = { run = subject.run }, catalogue.changes(known)
		roots.changes = before
		local objects, header = read({
			catalogue = known,
			file = subject.file,
			cells = stack.holders(variables, service.readHeader(subject.file).shared, roots, known.names),
			mayHaveMoved = function(site) return site.isMain == true and not subject.isWhole end,
		})

		for _, change in ipairs(subject.isWhole and before or {}) do
			if known.open[change.owner][change.key] == nil then rawset(change.owner, change.key, nil) end
		end
		for _, id in ipairs(header.stored.changes) do
			rawset(objects[id][1].owner, objects[id][1].key, objects[id][1].value)
		end
		for _, variable in ipairs(variables) do
			local id = header.stored.variables[variable.key]
			if id then variable.set(objects[id][1]) end
		end

		local parts = objects[header.parts][1]
		written.restore(parts.files, subject.file, header.relocate)
		debug.setmetatable(_G, parts.globals)
		for _, name in ipairs(order.keys(session.lasting)) do
			if parts[name] ~= nil then session.lasting[name].restore(parts[name], header.relocate) end
		end
		run = objects[header.subject][1]
		jit.flush() -- Compiled code may hold the old values as constants.
	end)
	return run
end

return state
