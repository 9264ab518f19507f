-- The state of a run between two events: writing all of it, and putting all of it back.

local errors = require("base.errors")
local forms = require("base.forms")
local metatables = require("base.metatables")
local names = require("snapshot.names")
local object = require("base.object")
local read = require("snapshot.reader")
local service = require("base.service")
local stack = require("snapshot.stack")
local write = require("snapshot.writer")

local state = {}

---@class Subject What a checkpoint is of.
---@field file string
---@field name string What messages call the run.
---@field run any An instance of a Model or a simulation; with `outside`, the state of a simulation.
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
---@return Names
local function namesFor(subject)
	local known = names.all()
	if subject.outside then
		known.nameOf[subject.outside], known.values.outside = "outside", subject.outside
	end
	return known
end

---@param writer Writer
---@param isWhole? boolean
---@return table[]
local function storeParts(writer, isWhole)
	local parts = {}
	for _, part in ipairs(forms.parts) do
		local fields = (isWhole or not part.isOfScript) and part.save(writer.saving)
		if fields then parts[#parts + 1] = writer.saving.as(part.tag, fields) end
	end
	writer.store("the run", parts)
	return parts
end

---Stores the globals and the variables of the script, for as long as more of them turn out to matter.
---@param writer Writer
---@param variables Variable[]
---@param isWhole? boolean
---@return Change[]
---@return table<string, any[]>
local function storeVariables(writer, variables, isWhole)
	local changes, values, waiting = {}, {}, names.changes()
	local function isReached(value)
		if type(value) == "string" or type(value) == "boolean" or value == nil then return false end
		local isMember = type(value) == "table" and object.is(value) and rawget(value, "index_")
		return writer.has(value) or isMember and writer.has(value.parent)
	end
	repeat
		local hasGrown = false
		for at, change in pairs(waiting) do
			local words = writer.words
			if
				isWhole
				or change.owner ~= "_G"
				or words[change.key]
				or words._G
				or isReached(change.value)
			then
				writer.store(tostring(change.key), change.value)
				table.insert(changes, writer.saving.as("Change", change))
				waiting[at], hasGrown = nil, true
			end
		end
		for _, variable in ipairs(variables) do
			local key = variable.key
			if not values[key] and (isWhole or writer.shared[key] or isReached(variable.value)) then
				if variable.isWalk then writer.saving.as("Walk", variable.value) end
				writer.store(variable.name, variable.value)
				values[key], hasGrown = { variable.value }, true
			end
		end
	until not hasGrown
	return changes, values
end

---@param writer Writer
---@param subject Subject
---@param variables Variable[]
---@param header table
local function storeAll(writer, subject, variables, header)
	if subject.outside then writer.saving.as("SimulationState", subject.run) end
	writer.store(subject.name, subject.run)
	local root = { subject = subject.run, globalsMetatable = debug.getmetatable(_G) }
	writer.store("the metatable of _G", root.globalsMetatable)
	root.parts = storeParts(writer, subject.isWhole)
	root.changes, root.variables = storeVariables(writer, variables, subject.isWhole)
	header.shared = writer.shared
	writer.finish(writer.saving.as("Checkpoint", root) --[[@as table]], header)
end

---@param subject Subject
---@param header table What else the file must say.
function state.save(subject, header)
	service.flush()
	beside(function(thread)
		local variables = stack.variables(thread)
		local options = { file = subject.file, names = namesFor(subject), isCheckpoint = true }
		stack.withStandIns(variables, function(standIns)
			metatables.without(function(replacements)
				options.standIns, options.replacements = standIns, replacements
				storeAll(write(options), subject, variables, header)
			end)
		end)
	end)
end

---@param parts table[]
---@param loading Loading
---@param fieldsOf table<any, table>
local function restoreParts(parts, loading, fieldsOf)
	local stored = {}
	for _, part in ipairs(parts) do
		stored[loading.tagOf(part)] = fieldsOf[part]
	end
	for _, part in ipairs(forms.parts) do
		if stored[part.tag] then part.restore(stored[part.tag], loading) end
	end
end

---Replaces the state of the run, and gives what stands for `subject.run` in the file.
---@param subject Subject
---@return any
function state.restore(subject)
	local run
	beside(function(thread)
		local known, variables, before = namesFor(subject), stack.variables(thread), names.changes()

		local function use(root, loading, fieldsOf)
			local isState = loading.tagOf(root.subject) == "SimulationState"
			loading.check(isState == (subject.outside ~= nil), "it holds another kind of run")
			restoreParts(root.parts, loading, fieldsOf)
			for _, variable in ipairs(variables) do
				local stored = root.variables[variable.key]
				if stored then variable.set(rawget(stored, 1)) end
			end
			for _, change in ipairs(subject.isWhole and before or {}) do
				names.forget(change)
			end
			for _, change in ipairs(root.changes) do
				names.apply(change)
			end
			debug.setmetatable(_G, root.globalsMetatable)
			run = root.subject
		end

		read({
			file = subject.file,
			names = known,
			isCheckpoint = true,
			holders = function(header)
				return stack.holders(
					variables,
					header.shared,
					{ run = subject.run, changes = before },
					known.nameOf
				)
			end,
			mayHaveMoved = function(source) return source.isMain == true and not subject.isWhole end,
			use = use,
		})
		jit.flush() -- Compiled code may hold the old values as constants.
	end)
	return run
end

return state
