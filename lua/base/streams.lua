-- Makes a write that fails an error, for all of Lua's file handles.
--
-- Lua only returns nil, which few models look at, and says nothing of a file that it closes itself.
-- Even that nil is unreliable: compiled code repeats a call whose result it did not expect, and
-- the second call succeeds, since C has dropped its buffer. So this asks C's error flag.

local errors = require("base.errors")
local ffi = require("ffi")
local written = require("base.written")

ffi.cdef("int ferror(void *); void clearerr(void *); const char *strerror(int);")

local streams = {}

---@type any
local C = ffi.C

---@type table<string, any>
local model, methods = _G, getmetatable(io.stdout)

local open, output = io.open, model.io.output
local write, flush, close, collect = methods.write, methods.flush, methods.close, methods.__gc

---The paths of the files that were opened for writing.
---@type table<file*, string>
local paths = setmetatable({}, { __mode = "k" })

---The failure of a file that the collector has closed, where no error can be raised.
---@type string?
local lost

---@param handle file*
---@param problem string
---@return string
local function describe(handle, problem)
	local name = paths[handle] and "'" .. paths[handle] .. "'"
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
	paths[handle] = nil
	return failure or nil
end

function methods.close(handle)
	handle = handle or io.output()
	if not paths[handle] then return close(handle) end
	local failure = settle(handle)
	if failure then errors.fail(failure) end
	return true
end

function methods.__gc(handle)
	if paths[handle] then lost = settle(handle) or lost end
	collect(handle)
end

model.io.close = methods.close

function model.io.flush() return methods.flush(io.output()) end

---@diagnostic disable-next-line: duplicate-set-field
function io.open(path, mode) -- luacheck: ignore 122
	local handle, problem, code = open(path, mode)
	if not handle then return nil, problem, code end
	if type(mode) == "string" and mode:find("[wa+]") then paths[handle] = path end
	return handle
end

model.io.output = written.choosingOutput(output)

---Writes out the files that the model has left open, and fails if any file has lost data.
function streams.finish()
	for handle in next, paths do
		methods.flush(handle)
	end
	if lost then errors.fail(lost) end
end

return streams
