-- Opening, writing and closing files, for the model and for the API alike.
--
-- Rust is asked for the path of each file that is opened. It may give another: a run of an
-- experiment has its own files (`src/host/overlay`), and a resumed run finds each file as it was
-- at the checkpoint (`src/data/rewind`).
--
-- A write that fails is an error. Lua only returns nil, which few models look at, and says nothing
-- of a file that it closes itself. Even that nil is unreliable: compiled code repeats a call whose
-- result it did not expect, and the second call succeeds, since C has dropped its buffer. So this
-- asks C's error flag.

local coerce = require("language.coerce")
local errors = require("base.errors")
local ffi = require("ffi")

-- Its `write` must be inside the one here. It also declares the C functions that are used here.
require("language.files")

local streams = {}

---@type any
local C = ffi.C

---@type table<string, any>
local model, methods = _G, getmetatable(io.stdout)

---@type function, function, function
local open, input, output = io.open, io.input, io.output
local write, flush, close, collect = methods.write, methods.flush, methods.close, methods.__gc

---The names, as they were given, of the files that are open for writing.
---@type table<file*, string>
local names = setmetatable({}, { __mode = "k" })

---The same for the files that are open only for reading.
---@type table<file*, string>
local readNames = setmetatable({}, { __mode = "k" })

---The absolute paths of the files that have been the default input or output.
---@type table<file*, string>
local paths = setmetatable({}, { __mode = "k" })

---Whether Rust may have another file to read than the one that is named.
local redirectsReads = false

---Call this in a run of an experiment. Other runs that do not resume are spared the question.
function streams.redirectReads() redirectsReads = true end

---The failure of a file that the collector has closed, where no error can be raised.
---@type string?
local lost

---@param handle file*
---@param problem string
---@return string
local function describe(handle, problem)
	local name = names[handle] and "'" .. names[handle] .. "'"
		or handle == io.stdout and "the model's output"
		or "to the file"
	return "cannot write " .. name .. ": " .. problem
end

---@param handle file*
local function refuse(handle)
	local problem = ffi.string(C.strerror(ffi.errno()))
	if handle == io.stdout or handle == io.stderr then require("base.service").stopIfUnread() end
	C.clearerr(handle)
	errors.fail(describe(handle, problem))
end

function methods.write(handle, ...)
	write(handle, ...)
	if C.ferror(handle) ~= 0 then refuse(handle) end
	return handle
end

function methods.flush(handle)
	flush(handle)
	if C.ferror(handle) ~= 0 then refuse(handle) end
	return true
end

---Closes a file that was opened for writing.
---@param handle file*
---@return string? failure
local function settle(handle)
	local hasFailed = C.ferror(handle) ~= 0
	local done, problem = close(handle)
	local failure = (hasFailed or not done) and describe(handle, problem or "some of its data was lost")
	names[handle] = nil
	return failure or nil
end

function methods.close(handle)
	handle = handle or io.output()
	if not names[handle] then return close(handle) end
	local failure = settle(handle)
	if failure then errors.fail(failure) end
	return true
end

function methods.__gc(handle)
	if names[handle] then lost = settle(handle) or lost end
	collect(handle)
end

model.io.close = methods.close

function model.io.flush() return methods.flush(io.output()) end

---@param path any
---@return boolean
local function isPath(path) return type(path) == "string" or type(path) == "number" end

---Lua's `io.open`.
---@param path string
---@param mode? string
---@return file*?
---@return string? problem
---@return integer? code
function streams.open(path, mode)
	if not isPath(path) or mode ~= nil and type(mode) ~= "string" then return open(path, mode) end
	local name, writes = coerce.tostring(path), mode and mode:find("[wa+]")
	local real = writes and require("base.service").pathToWrite(name, mode)
		or redirectsReads and require("base.service").pathToRead(name)
		or name
	local handle, problem, code = open(real, mode)
	---@cast problem string
	if not handle then return nil, name .. problem:sub(#real + 1), code end
	local known = writes and names or readNames
	known[handle] = name
	return handle
end

---@param path string
---@param mode string
---@return file*
local function mustOpen(path, mode)
	local handle, problem = streams.open(path, mode)
	if not handle then
		errors.fail(problem --[[@as string]])
	end
	return handle --[[@as file*]]
end

---Notes where a new default file is, before the model can change the working folder.
---@param handle file*
---@return file*
local function locate(handle)
	local name = names[handle] or readNames[handle]
	paths[handle] = paths[handle] or name and require("base.service").absolutePath(name)
	return handle
end

---A default file, as a checkpoint holds it.
---@class Position
---@field path string
---@field at? integer

---The default output of a resumed checkpoint. It is not touched until the model uses it.
---@type Position?
local storedOutput

---Lua's `io.output`.
---@param file? file*|string
---@return file*
function streams.output(file)
	if file == nil and storedOutput then
		require("base.service").reclaimFile(storedOutput.path, "")
		file = mustOpen(storedOutput.path, "a")
		if storedOutput.at and storedOutput.at < file:seek("end") then
			file:close()
			file = mustOpen(storedOutput.path, "r+")
			file:seek("set", storedOutput.at)
		end
	elseif file == nil then
		return output()
	end
	local handle = locate(output(isPath(file) and mustOpen(file --[[@as string]], "w") or file))
	storedOutput = nil
	if names[handle] then require("base.service").followFile(paths[handle]) end
	return handle
end

function model.io.input(file) return locate(input(isPath(file) and mustOpen(file, "r") or file)) end

-- The API has its own copy of the library, and opens files in the same way.
for _, library in ipairs({ io, model.io }) do
	library.open, library.output = streams.open, streams.output
end

function model.os.remove(path)
	if isPath(path) then require("base.service").pathToWrite(coerce.tostring(path), "w") end
	return os.remove(path)
end

function model.os.rename(from, to)
	if isPath(from) and isPath(to) then
		require("base.service").beforeRenaming(coerce.tostring(from), coerce.tostring(to))
	end
	return os.rename(from, to)
end

---@param handle file*
---@return Position?
local function positionOf(handle)
	if paths[handle] and io.type(handle) == "file" then
		return { path = paths[handle], at = handle:seek() }
	end
end

---Where `io.read` and `io.write` go on, for those that the model has given a file.
---@return Position? input
---@return Position? output
function streams.defaults() return positionOf(input()), storedOutput or positionOf(output()) end

---Takes up what `streams.defaults` gave when a checkpoint was written.
---@param reading? Position
---@param writing? Position
function streams.resumeDefaults(reading, writing)
	redirectsReads = true
	if reading then locate(input(mustOpen(reading.path, "r"))):seek("set", reading.at or 0) end
	output(io.stdout)
	storedOutput = writing
end

---Writes out the files that the model has left open, and fails if any file has lost data.
function streams.finish()
	for handle in next, names do
		methods.flush(handle)
	end
	if lost then errors.fail(lost) end
end

return streams
