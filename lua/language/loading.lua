-- `load` and its relatives, which pass every source through the loader.

local check = require("base.check")
local helpers = require("language.helpers")
local host = require("base.host")
local script = require("base.script")

local loading = {}

---A path that starts like this names a file of the sample modules, which are inside the binary.
loading.SAMPLES = "<samples>/"

---The files that have been compiled, by their chunk names.
---One that `hasChanged` had another text before, from which some functions may remain.
---@type table<string, {chunk: function, source: string, hasChanged?: boolean}>
loading.chunks = {}

---Compiles Lua 5.3 source. Like `load`, it gives nil and a message on failure.
---@param source string
---@param name string A chunk name; that of a file is "@" and its path.
---@param environment? table
---@return function? chunk
---@return string? problem
function loading.compile(source, name, environment)
	if source:byte() == 27 then return nil, "compiled Lua is not supported" end
	local translation = host.translate(source, name:match("^@(.*)"))
	local chunk, problem
	if translation.plain then
		chunk, problem = load(translation.plain, name, "t", environment or _G)
	end
	if problem then return nil, problem end
	if translation.refusal or not chunk then
		return nil,
			string.format(
				"%s:%d: %s",
				name:match("^[@=](.*)") or "[string]",
				translation.line,
				translation.refusal
			)
	end

	chunk = translation.inlined and load(translation.inlined, name, "t", environment or _G) or chunk
	if name:find("^@") then
		local earlier = loading.chunks[name]
		local hasChanged = earlier and (earlier.hasChanged or earlier.source ~= source)
		loading.chunks[name] = { chunk = chunk, source = source, hasChanged = hasChanged }
	end
	return translation.wrapped and chunk(helpers) or chunk
end

---@param source string|fun(): string?
---@param name? string
---@param mode? string
---@param environment? table
---@return function? chunk
---@return string? problem
function loading.load(source, name, mode, environment)
	if type(check.is(1, source, "string|function")) == "function" then
		local pieces = {}
		for piece in source do
			if piece == "" then break end
			pieces[#pieces + 1] = piece
		end
		source = table.concat(pieces)
	end
	---@cast source string
	if mode and not mode:find("t") then return nil, "compiled Lua is not supported" end
	return loading.compile(source, name or source, environment)
end

---Reads a file from the working folder, or else from beside the main script.
---@param path string
---@return string? source
---@return string pathOrProblem
local function read(path)
	local sample = path:sub(1, #loading.SAMPLES) == loading.SAMPLES
		and host.sample(path:sub(#loading.SAMPLES + 1))
	if sample then return sample, path end
	local file, problem = io.open(path, "rb")
	if not file then
		path = script.folder .. path
		file = io.open(path, "rb")
	end
	if not file then return nil, "cannot open " .. problem end
	local source, failure = file:read("*a")
	file:close()
	return source, source and path or "cannot read " .. path .. ": " .. failure
end

---@param path any A string or a File.
---@param _? string
---@param environment? table
---@return function? chunk
---@return string? problem
function loading.loadfile(path, _, environment)
	local source, found = read(tostring(check.is(1, path, "string|File")))
	if not source then return nil, found end
	return loading.compile(source, "@" .. found, environment)
end

---Like `loadfile`, but a file that cannot be read or compiled is an error.
---@param path any A string or a File.
---@param environment? table
---@return function chunk
function loading.compileFile(path, environment)
	local chunk, problem = loading.loadfile(path, "t", environment)
	return chunk or error(problem, 0)
end

---@param path any A string or a File.
---@return any ...
function loading.dofile(path) return loading.compileFile(path)() end

---Finds a module for `require`, beside the main script or on `package.path`.
---@param name string
---@return function|string loaderOrProblem
---@return string? path
function loading.search(name)
	local beside = script.folder .. "?.lua;" .. script.folder .. "?/init.lua;"
	local path, tried = package.searchpath(name, beside .. _G.package.path)
	if not path then
		return tried --[[@as string]]
	end
	return loading.compileFile(path), path
end

return loading
