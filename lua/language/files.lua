-- Lua 5.3's reading and writing of numbers and lines in files.
--
-- LuaJIT writes a long whole number with an exponent. It reads "nan" and "inf" as numbers, and
-- where a word starts like one of them, as "name" does, it loses those letters. It also loses
-- what follows a zero byte in a line.

local coerce = require("language.coerce")
local display = require("base.display")
local errors = require("base.errors")
local ffi = require("ffi")
local native = require("base.native")

-- `language.streams` uses these declarations too.
ffi.cdef([[
	char *fgets(char *, int, void *); char *memchr(const char *, int, size_t);
	int ferror(void *); void clearerr(void *); const char *strerror(int);
]])

---@type any
local C = ffi.C

local files = {}

local methods = getmetatable(io.stdout).__index
local lines, read, write = methods.lines, methods.read, methods.write

---@param file file*
---@param ... string|number
---@return any ...
function methods.write(file, ...)
	local count, first, second = select("#", ...), ...
	if count == 1 then return write(file, display.plain(first)) end
	if count == 2 then return write(file, display.plain(first), (display.plain(second))) end
	local values = { ... }
	for at = 1, count do
		values[at] = display.plain(values[at])
	end
	return write(file, table.unpack(values, 1, count))
end

local PIECE, NEWLINE = 256, 10
local STAR, LINE, WHOLE_LINE, NUMBER = string.byte("*lLn", 1, 4)

---@type any
local piece = ffi.new("char[?]", PIECE + 2)

---LuaJIT's own `read`. After a failure it clears C's error flag, which would be taken for a failed write.
---@param file file*
---@param format any
---@return any ...
local function readPlainly(file, format)
	local value, problem, code = read(file, format)
	if not problem then return value end
	C.clearerr(file)
	return nil, problem, code
end

---Reads as much of a line as the buffer holds.
---@param file file*
---@param keepsEnd boolean
---@return string? text Nil at the end of the file.
---@return boolean? isLast Whether the line ends there.
local function readPiece(file, keepsEnd)
	-- `fgets` gives no length, and the text may hold zeros. So the buffer is first filled with line
	-- breaks. If the zero that `fgets` adds comes right after the first line break, that break ends
	-- the line. Otherwise the break is part of the filling, and the zero is right before it.
	ffi.fill(piece, PIECE + 2, NEWLINE)
	if C.fgets(piece, PIECE, file) == nil then return nil end
	local at = C.memchr(piece, NEWLINE, PIECE + 1) - piece
	local isLast = piece[at + 1] == 0
	return ffi.string(piece, not isLast and at - 1 or keepsEnd and at + 1 or at), isLast
end

---@param file file*
---@param keepsEnd boolean
---@return any ...
local function readLine(file, keepsEnd)
	C.clearerr(file)
	local text, isLast = readPiece(file, keepsEnd)
	if isLast then return text end
	if C.ferror(file) ~= 0 then return readPlainly(file, "l") end
	local pieces = { text }
	while text and not isLast do
		text, isLast = readPiece(file, keepsEnd)
		pieces[#pieces + 1] = text
	end
	return pieces[1] and table.concat(pieces)
end

---Like `io.type(file) == "file"`, which LuaJIT does not compile.
---@param file any
---@return boolean
local function isOpen(file)
	return type(file) == "userdata" and getmetatable(file) == methods and ffi.cast("void *", file) ~= nil
end

---@param file file*
---@param format any
---@return any ...
local function readOne(file, format)
	local letter = type(format) == "string" and string.byte(format, string.byte(format) == STAR and 2 or 1)
	if letter == LINE or letter == WHOLE_LINE then return readLine(file, letter == WHOLE_LINE) end
	if letter ~= NUMBER then return readPlainly(file, format) end
	local number = native.file_number(file)
	return number == number and number or nil
end

---@param file file*
---@param format any
---@return any ...
local function readEach(file, format, ...)
	if select("#", ...) == 0 then return readOne(file, format) end
	local value = readOne(file, format)
	if value == nil then return nil end
	return value, readEach(file, ...)
end

function methods.read(file, ...)
	if not isOpen(file) then return read(file, ...) end
	if select("#", ...) == 0 then return readLine(file, false) end
	return readEach(file, ...)
end

---The iterator that `lines` gives.
---@param file file*
---@param closes boolean Whether the file is closed at its end.
---@return fun(): ...
local function records(file, closes, ...)
	local formats, count = { ... }, select("#", ...)
	local function pass(first, ...)
		if first ~= nil then return first, ... end
		if ... then errors.fail((...)) end
		if closes then file:close() end
	end
	return function()
		if count > 0 then return pass(methods.read(file, table.unpack(formats, 1, count))) end
		local line, problem = methods.read(file)
		return line or pass(nil, problem)
	end
end

function methods.lines(file, ...)
	if not isOpen(file) then return lines(file, ...) end
	return records(file, false, ...)
end

---@return any ...
function files.read(...) return io.input():read(...) end

---@param path? string
---@return fun(): ...
function files.lines(path, ...)
	if path == nil then return io.input():lines(...) end
	local file, problem = io.open(coerce.text(path, 1, "lines"))
	if not file then
		errors.fail(problem --[[@as string]])
	end
	return records(file --[[@as file*]], true, ...)
end

return files
