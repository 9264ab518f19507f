-- Loads the modelling API into a fresh state, and returns what Rust may call.
--
-- The API runs in an environment of its own, with Lua's original functions, so a
-- model that reuses a global name breaks nothing. Each global that the API
-- defines is also given to the model.

---@type Host
local host = ...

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
		local exists, chunk = pcall(host.module, name)
		if not exists and tostring(chunk):find("syntax") then error(chunk) end
		modules[name] = exists and private.setfenv(chunk, private)()
	end
	return modules[name] or nil
end

---A module, if something has already loaded it.
---@param name string
---@return any
function private.ifLoaded(name) return modules[name] end

---@param name string
---@return any
function private.require(name)
	if modules[name] == nil then
		modules[name] = private.setfenv(host.module(name), private)(needsOf(name:match("^%a+"))) or true
		if modules["model.launch"] then modules["language.vocabulary"](private) end
	end
	return modules[name]
end

---The globals that few models use, by the module that defines them when one is first called.
local LAZY = {
	["compat.arguments"] = [[
		customError customWarning defaultTableValue defaultValueMsg defaultValueWarning deprecatedFunction
		deprecatedFunctionMsg incompatibleTypeError incompatibleTypeMsg incompatibleValueError
		incompatibleValueMsg integerArgument integerArgumentMsg integerTableArgument
		invalidFileExtensionError invalidFileExtensionMsg levenshtein mandatoryArgument
		mandatoryArgumentError mandatoryArgumentMsg mandatoryTableArgument namedArgumentsMsg
		optionalArgument optionalTableArgument positiveArgument positiveArgumentMsg positiveTableArgument
		replaceLatinCharacters resourceNotFoundError resourceNotFoundMsg strictWarning suggestion suggestionMsg switch
		switchInvalidArgument switchInvalidArgumentMsg switchInvalidArgumentSuggestionMsg tableArgumentMsg
		toLabel unnecessaryArgumentMsg valueNotFoundError valueNotFoundMsg verify verifyNamedTable
		verifyUnnecessaryArguments
	]],
	["data.data_frame"] = "DataFrame",
	["modules.declare"] = "defineModule defineParameter expectsInput createsOutput",
	["modules.simulation"] = "simInit spades",
	["observe.chart"] = "Chart",
	["observe.log"] = "Log",
	["observe.map"] = "Map",
	["observe.observer"] = "clean",
	["observe.sheets"] = "TextScreen VisualTable Clock",
	["raster.raster"] = "Raster",
	["placement.continuous_space"] = "ContinuousSpace",
	["system.directory"] = "Directory currentDir isFile isDirectory forEachFile forEachDirectory forEachRecursiveDirectory",
	["system.file"] = "File",
	["system.packages"] = "import getPackage packageInfo isLoaded filePath filesByExtension getLuaFile",
	["system.process"] = "sessionInfo runCommand delay InternetSender",
	["system.profiler"] = "Profiler",
	["verify.unit_test"] = "UnitTest",
	["time.integration"] = "integrate d integrationEuler integrationHeun integrationRungeKutta",
}

local homes, stubs = {}, {}
for module, names in pairs(LAZY) do
	for name in names:gmatch("%S+") do
		homes[name], stubs[name] = module, function(...) return private[name](...) end
		_G[name] = stubs[name]
	end
end

setmetatable(private, {
	__index = function(_, name)
		if homes[name] then private.require(homes[name]) end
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
	"base.elements",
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

private.require("language.vocabulary")(_G)

local launch = private.require("model.launch")
private.require("base.session").given = private.require("language.initial_globals")

return {
	launch = function(path, source, request)
		return private.require("base.errors").attempt(
			function()
				return launch.script(
					path,
					source,
					request,
					private.require("wiring.drivers")(request, source)
				)
			end
		)
	end,
	salvage = launch.salvage,
	verify = function(tool, path, source)
		private.require("base.script").enter(path)
		return private.require("verify." .. tool)(path, source)
	end,
	metadata = function(path)
		return private.require("base.errors").attempt(private.require("modules.library").describe, path)
	end,
	doc = function(name)
		local manual = private.require("explore.manual")
		return name and manual.describe(name) or not name and manual.reference() or nil
	end,
	survey = function() return private.require("snapshot.catalogue").survey() end,
	explore = function(...) return private.require("explore.explore")(...) end,
}
