-- The process in which a model runs: its settings, and other programs.

local check = require("base.check")
local errors = require("base.errors")
local host = require("base.host")
local preferences = require("system.preferences")
local service = require("base.service")

local settings = host.settings
local SYSTEMS = { Windows = "windows", OSX = "mac" }
local MODES = check.set("default normal strict debug quiet")

local mode = settings.strict and "debug" or settings.quiet and "quiet" or "normal"

---The fields of `sessionInfo()`.
---@type table<string, fun(): any>
local FACTS = {
	graphics = function() return preferences.graphics end,
	initialDir = function() return Directory(host.initialDir) end,
	interface = function() return false end,
	mode = function() return mode end,
	path = function() return packageInfo().path end,
	round = function() return check.tolerance end,
	separator = function() return package.config:sub(1, 1) end,
	silent = function() return settings.quiet end,
	system = function() return SYSTEMS[jit.os] or "linux" end,
	time = os.clock,
	version = function() return packageInfo().version end,
}

---@type table<string, fun(value: any)>
local SETTERS = {}

function SETTERS.graphics(value) preferences.graphics = check.is("graphics", value, "boolean") end

function SETTERS.mode(value)
	check.choose("mode", value, MODES)
	mode, settings.strict, settings.quiet = value, value == "debug", value == "quiet"
end

function SETTERS.round(value)
	if check.probability("round", value) == 1 then check.refuse("round", "less than 1", value) end
	check.tolerance = value
end

local info = setmetatable({}, {
	__index = function(_, name) return FACTS[name] and FACTS[name]() end,
	__newindex = function(_, name, value)
		if not SETTERS[name] then
			errors.fail("'" .. tostring(name) .. "' cannot be set", "set one of " .. check.list(SETTERS))
		end
		SETTERS[name](value)
	end,
})

---Facts about the run. `graphics`, `mode` and `round` can also be set.
---@return table
function sessionInfo() return info end

---Runs a command in the system's shell.
---@param command string
---@return string[] output The lines that it printed.
---@return string[] errors
function runCommand(command) return service.runCommand(check.is(1, command, "string")) end

---Waits.
---@param seconds? number Default: 1.
function delay(seconds) service.sleep(check.finite(1, check.positive(1, seconds or 1, true))) end

---Not supported.
function InternetSender()
	errors.fail("InternetSender is not supported", "write a Log, or watch the run with --view")
end
