-- The standard library as models see it: Lua 5.3's, repeatable, and without LuaJIT's own parts.

local check = require("base.check")
local display = require("base.display")
local host = require("base.host")
local loading = require("language.loading")
local object = require("base.object")
local order = require("base.order")
local report = require("base.report")
local session = require("base.session")
local stream = require("random.stream")
local written = require("base.written")

---@type table<string, any>
local model = _G

---@return any ...
local function plainAll(...)
	if select("#", ...) > 0 then return display.plain((...)), plainAll(select(2, ...)) end
end

---@return any ...
local function withoutNegativeZero(...)
	if select("#", ...) == 0 then return end
	local value = ...
	return type(value) == "number" and value + 0 or value, withoutNegativeZero(select(2, ...))
end

model.type = object.kind
model.pairs = order.pairs
model.next = order.next
model.io.open = written.open
model.load, model.loadstring = loading.load, loading.load
model.loadfile, model.dofile = loading.loadfile, loading.dofile
model.utf8 = require("language.utf8")

function model.tostring(value) return (tostring(display.plain(value))) end

function model.print(...)
	if session.isMuted then return end
	local texts = { ... }
	for at = 1, select("#", ...) do
		texts[at] = display.text(texts[at])
	end
	if host.terminal then host.hideProgress() end
	io.stdout:write(table.concat(texts, "\t"), "\n")
end

function model.io.write(...)
	if session.isMuted and io.output() == io.stdout then return io.stdout end
	if host.terminal then host.hideProgress() end
	return io.output():write(plainAll(...))
end

---Whether a string ends with another.
---@param text string
---@param ending string
---@return boolean
function model.string.endswith(text, ending) return ending == "" or text:sub(-#ending) == ending end

function model.string.format(pattern, ...) return (string.format(pattern, withoutNegativeZero(...))) end

---Cells learn of new attributes through their metatable, which this would otherwise bypass.
function model.rawset(map, key, value)
	local meta = getmetatable(map)
	if type(meta) == "table" and meta.rawset_ then meta.rawset_(map, key, value) end
	return (rawset(map, key, value))
end

function model.rawget(map, key)
	if key == "id" and type(map) == "table" and object.is(map) then object.identify(map) end
	return (rawget(map, key))
end

function model.os.exit(status)
	host.exit(status == false and 1 or type(status) == "number" and status % 256 or 0)
end

-- Every number is a double, so integers are the whole numbers that it holds exactly.
model.math.maxinteger, model.math.mininteger = 2 ^ 53, -2 ^ 53

function model.math.tointeger(value)
	return type(value) == "number" and value % 1 == 0 and math.abs(value) <= 2 ^ 53 and value or nil
end

function model.math.type(value)
	if type(value) ~= "number" then return nil end
	return model.math.tointeger(value) and "integer" or "float"
end

function model.math.ult(a, b)
	if (a < 0) == (b < 0) then return a < b end
	return b < 0
end

function model.math.atan(y, x) return (math.atan2(y, x or 1)) end

function model.math.random(low, high)
	if low == nil then return (stream.unit()) end
	if high == nil then
		low, high = 1, low
	end
	if check.integer(1, low) > check.integer(2, high) then
		report.fail("bad argument to 'random' (interval is empty)")
	end
	return (stream.integer(low, high))
end

function model.math.randomseed(seed) stream.reseed(math.floor(check.finite(1, seed))) end

-- Without these, a model cannot reach the FFI or the API's own environment.
model.debug = { traceback = debug.traceback, getinfo = debug.getinfo }
for name in pairs(check.set("ffi jit getfenv setfenv newproxy module gcinfo")) do
	model[name] = nil
end
model.package.loadlib, model.package.cpath = nil, ""
for name in pairs(model.package.preload) do
	model.package.preload[name] = nil
end
for name in pairs(model.package.loaded) do
	model.package.loaded[name] = model[name]
end
model.package.loaded.utf8 = model.utf8

local searchers = model.package.searchers
searchers[2], searchers[3], searchers[4] = loading.search, nil, nil
