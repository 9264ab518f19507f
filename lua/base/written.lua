-- The files that a run has written. A checkpoint must be able to put them back as they were, or a
-- resumed run would write some rows twice.
--
-- The latest checkpoint cannot undo a change to a file that it does not know, or of which it has only
-- the length. Such a change is noted in a file beside the checkpoint, until the next one is written.

local session = require("base.session")

local written = {}

---For each path, whether a checkpoint holds the contents or only their length.
---@type table<string, boolean>
local files = {}

---The file of notes, once there is a checkpoint.
---@type string?
local notes

---The file to which `io.write` goes, if the model has named one.
---@type {path: string, handle: file*}?
local output

---@param path string
---@return boolean
local function isRelative(path) return not (path:find("^[/\\]") or path:find("^%a:")) end

---A path that no longer depends on the working folder: if it is relative, it is from the first one.
---@param path string
---@return string
local function fixed(path)
	local here = isRelative(path) and require("base.service").currentDir()
	return here and here ~= session.initialDir and here .. "/" .. path or path
end

---@param path string One that `fixed` gave.
---@return string
local function whole(path) return isRelative(path) and session.initialDir .. "/" .. path or path end

---What a file holds, or how much; nil if it is not a plain file.
---@param path string
---@param isKept boolean
---@return string|integer?
local function stateOf(path, isKept)
	local handle = require("base.service").isPlainFile(whole(path)) and io.open(whole(path), "rb")
	if not handle then return nil end
	local state = isKept and handle:read("*a") or handle:seek("end")
	handle:close()
	return state
end

---Notes how to undo a change that is about to be made to a file.
---@param path string
---@param isKept boolean Whether the change may be other than an addition.
local function note(path, isKept)
	-- A run that only resumes may have no right to write beside its checkpoint.
	local handle = notes and io.open(whole(notes), "ab")
	if not handle then return end
	local state = stateOf(path, isKept) or 0
	local text = type(state) == "string" and state or string.format("%d", state)
	handle:write(string.format("%s %d %d\n", type(state), #path, #text), path, text)
	handle:close()
end

---The notes, latest first. One that was cut short is left out.
---@param file string
---@return {path: string, state: string|integer}[]
local function readNotes(file)
	local list, text, at = {}, stateOf(file, true) or "", 1
	---@cast text string
	while true do
		local kind, pathLength, length, start = text:match("^(%a+) (%d+) (%d+)\n()", at)
		at = kind and start + pathLength + length
		if not at or at > #text + 1 then return list end
		local path, state = text:sub(start, start + pathLength - 1), text:sub(start + pathLength, at - 1)
		table.insert(list, 1, { path = path, state = kind == "number" and tonumber(state) or state })
	end
end

---Makes checkpoints hold a copy of a file.
---@param path string
function written.keep(path) files[path] = true end

---Lua's `io.open`.
---@param path string
---@param mode? string
---@return file*?
---@return string? problem
---@return integer? code
function written.open(path, mode)
	if type(path) ~= "string" or type(mode) ~= "string" or not mode:find("[wa+]") then
		return io.open(path, mode)
	end
	-- A length is enough only for a file that just grows. What is written before the run may be
	-- written again by a script that resumes.
	local key, isNew = fixed(path), mode:find("^w") ~= nil
	local isKept = mode:find("^r") ~= nil or isNew and (files[key] ~= nil or not session.hasRun)
	if files[key] == nil and not isNew or files[key] == false and isKept then note(key, isKept) end
	local handle, problem, code = io.open(path, mode)
	if not handle then return nil, problem, code end
	files[key] = files[key] or isKept
	return handle
end

---Makes `io.output` open its file as `written.open` does.
---@param choose function Lua's `io.output`.
---@return function
function written.choosingOutput(choose)
	return function(file)
		if type(file) ~= "string" and type(file) ~= "number" then return choose(file) end
		local handle, problem = written.open(tostring(file), "w")
		if not handle then
			require("base.errors").fail(problem --[[@as string]])
		end
		---@cast handle file*
		output = { path = fixed(tostring(file)), handle = handle }
		return choose(handle)
	end
end

---@return table<string, string|integer>
function written.save()
	local saved = {}
	for path, isKept in pairs(files) do
		saved[path] = stateOf(path, isKept)
	end
	return saved
end

---Call this when a checkpoint has been written, which knows of every file so far.
---@param checkpoint string
function written.startNotes(checkpoint)
	notes = fixed(checkpoint) .. ".files"
	os.remove(whole(notes))
end

---@param saved table<string, string|integer>
---@param checkpoint string
---@param relocate fun(path: string): string
function written.restore(saved, checkpoint, relocate)
	local function rewind(path, state)
		files[relocate(path)] = files[relocate(path)] or type(state) == "string"
		require("base.service").rewindFile(whole(relocate(path)), state)
	end
	notes = fixed(checkpoint) .. ".files"
	for _, noted in ipairs(readNotes(notes)) do
		-- A kill may have left notes that are older than the checkpoint.
		if type(noted.state) == "string" or not saved[noted.path] then rewind(noted.path, noted.state) end
	end
	for path, state in pairs(saved) do
		rewind(path, state)
	end
end

session.lasting.output = {
	save = function()
		return output and output.handle == io.output() and io.type(output.handle) == "file" and output.path
	end,
	restore = function(path, relocate)
		if not path then return end
		output = { path = relocate(path), handle = assert(io.open(whole(relocate(path)), "a")) }
		io.output(output.handle)
	end,
}

return written
