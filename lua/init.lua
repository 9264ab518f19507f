-- Loads the modelling API into a fresh state, and returns what Rust may call.
--
-- The API runs in an environment of its own, with Lua's original functions, so a
-- model that reuses a global name breaks nothing. Each global that the API
-- defines is also given to the model.

---@type Host
local host = ...

---The globals of the API. They start as a copy of Lua's, and of each of its libraries.
local private = {}
for name, value in pairs(_G) do
	private[name] = value
	if type(value) == "table" and value ~= _G then
		private[name] = {}
		for key, member in pairs(value) do
			private[name][key] = member
		end
	end
end

---@type table<string, any>
local modules = {
	["base.host"] = host,
	ffi = require("ffi"),
	["jit.profile"] = require("jit.profile"),
	["jit.util"] = require("jit.util"),
	["table.new"] = require("table.new"),
}

---What the files of a folder get as their `...`: the services that they need from higher floors.
---@param folder string
---@return table?
local function needsOf(folder)
	local name = "wiring." .. folder
	if modules[name] == nil then
		local chunk = host.module(name)
		modules[name] = chunk ~= nil and private.setfenv(chunk, private)()
	end
	return modules[name] or nil
end

---A module, if something has already loaded it.
---@param name string
---@return any
function private.ifLoaded(name) return modules[name] end

---Whether the modules that every run needs have been loaded.
local isStarted = false

---Loads a module of the API, once.
---@param name string
---@return any
function private.require(name)
	if modules[name] == nil then
		local chunk = host.module(name) or private.error("the API has no module " .. name)
		modules[name] = private.setfenv(chunk, private)(needsOf(name:match("^%a+"))) or true
		if isStarted then
			modules["language.vocabulary"](private)
			modules["language.originals"].update(private)
		end
	end
	return modules[name]
end

---For each lazy global: the module that defines it, and a stub that loads the module when it is first called.
local definedIn, stubs = {}, {}
for module, names in pairs(private.require("wiring.lazy_globals")) do
	for name in names:gmatch("%S+") do
		definedIn[name], stubs[name] = module, function(...) return private[name](...) end
		_G[name] = stubs[name]
	end
end

-- A global that the API defines replaces the model's stub, unless the model has set that name itself.
setmetatable(private, {
	__index = function(_, name)
		if definedIn[name] then private.require(definedIn[name]) end
		return private.rawget(private, name)
	end,
	__newindex = function(_, name, value)
		private.rawset(private, name, value)
		if private.rawget(private._G, name) == stubs[name] then private.rawset(private._G, name, value) end
	end,
})

-- Models branch far more than LuaJIT's defaults allow for.
jit.opt.start("maxtrace=20000", "maxside=1000", "maxrecord=20000", "maxirconst=2000")
jit.opt.start("maxsnap=2000", "sizemcode=512", "maxmcode=65536")
-- A trace costs about as much to compile as a thousand turns do to interpret, and many runs are short.
jit.opt.start("hotloop=1500", "hotexit=100")

for _, name in ipairs({
	"base.memory",
	"base.table_loops",
	"base.utilities",
	"compat.utilities",
	"random.random",
	"space.cellular_space",
	"space.loops",
	"agents.society",
	"agents.loops",
	"placement.methods",
	"time.environment",
	"model.model",
	"language.globals",
}) do
	private.require(name)
end

local entries = private.require("wiring.entries")
private.require("language.vocabulary")(_G)
private.require("language.originals").update(private)
isStarted = true

return entries
