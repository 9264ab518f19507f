-- The standard library as models see it: Lua 5.3's, repeatable, and without LuaJIT's own parts.

local check = require("base.check")
local coerce = require("language.coerce")
local console = require("base.console")
local display = require("base.display")
local files = require("language.files")
local host = require("base.host")
local firstKey = require("base.first_key")
local loading = require("language.loading")
local metatables = require("base.metatables")
local numbers = require("language.numbers")
local object = require("base.object")
local order = require("base.order")
local streams = require("language.streams")
local traversal = require("language.traversal")

---@type table<string, any>
local model = _G

model._VERSION = "Lua 5.3"
model.type = object.kind
model.pairs, model.ipairs, model.next = order.pairs, traversal.ipairs, traversal.next
model.tonumber, model.tostring = numbers.tonumber, coerce.tostring
model.io.read, model.io.lines = files.read, files.lines
model.load, model.loadstring = loading.load, loading.load
model.loadfile, model.dofile = loading.loadfile, loading.dofile
model.utf8 = require("language.utf8")
object.extend(model.math, numbers.library)
object.extend(model.string, require("language.patterns"))
object.extend(model.string, require("language.strings"))
object.extend(model.table, require("language.tables"))
model.unpack = model.table.unpack

---Lua 5.3 adds the line only to a string. LuaJIT would add it to a number too.
function model.error(problem, level)
	if type(problem) ~= "string" then level = 0 end
	return error(problem, level)
end

---As in Lua 5.3, the fields of a date are brought into their ranges: month 14 becomes February.
function model.os.time(date)
	local time = os.time(date)
	if date and time then
		object.extend(date, os.date("*t", time) --[[@as table]])
	end
	return time
end

function model.getmetatable(value)
	metatables.show(value)
	return (firstKey.visibleMetatable(getmetatable(value)))
end

function model.setmetatable(map, ...)
	metatables.replace(map, (...))
	-- Lua finds a metamethod only among a table's own fields, and an agent may serve as a metatable.
	object.pin((...))
	return (setmetatable(map, ...))
end

function model.print(...)
	if console.isMuted() then return end
	local texts = { ... }
	for at = 1, select("#", ...) do
		texts[at] = display.text(texts[at])
	end
	if host.terminal then host.hideProgress() end
	io.stdout:write(table.concat(texts, "\t"), "\n")
end

function model.io.write(...)
	if console.isMuted() and io.output() == io.stdout then return io.stdout end
	if host.terminal then host.hideProgress() end
	return io.output():write(...)
end

---The store learns of a new attribute through the object's metatable, which a plain `rawset` would bypass.
function model.rawset(map, key, value)
	local meta = debug.getmetatable(map)
	local assign = meta and rawget(meta, "rawset_")
	if not assign or rawget(map, key) ~= nil then return (rawset(map, key, value)) end
	assign(map, key, value)
	return map
end

function model.rawget(map, key)
	local value = rawget(map, key)
	if value == nil then return (object.raw(map, key)) end
	return value
end

function model.os.exit(status)
	streams.finish()
	require("base.service").exit(status == false and 1 or type(status) == "number" and status % 256 or 0)
end

function model.os.execute(command)
	if command == nil then return true end
	return require("base.service").execute(check.is(1, command, "string"))
end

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
