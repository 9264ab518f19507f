-- Finds the source files that a snapshot names, among those that are the model's own.
--
-- A file must not be able to bring in other code. So a `.trs` gets only sources that are already
-- loaded. A checkpoint also gets those that the model's source would load itself.

local closures = require("snapshot.closures")
local host = require("base.host")
local loading = require("language.loading")
local script = require("base.script")
local service = require("base.service")

local sources = {}

---A source file, as a snapshot's header has it.
---@class StoredSource
---@field path string From the main script's folder if `isBeside`.
---@field digest string
---@field isBeside? boolean
---@field isMain? boolean

---@alias LoadedSource {chunk: function, source: string}

---@type table<LoadedSource, string>
local digests = setmetatable({}, { __mode = "k" })

---@param loaded LoadedSource
---@return string
function sources.digest(loaded)
	digests[loaded] = digests[loaded] or service.digest(loaded.source)
	return digests[loaded]
end

---Whether the code of a source has a word, which its comments do not give it.
---@param loaded LoadedSource
---@param word string
---@return boolean
function sources.uses(loaded, word)
	local isFound = false
	closures.eachConstant(loaded.chunk, function(constant) isFound = isFound or constant == word end)
	return isFound
end

---Whether any source that the model has loaded uses a word.
---@param word string
---@return boolean
function sources.anyUses(word)
	for _, loaded in pairs(loading.chunks) do
		if sources.uses(loaded, word) then return true end
	end
	return false
end

---@param chunkName string
---@return StoredSource
function sources.describe(chunkName)
	local path, folder = chunkName:sub(2), script.folder
	local isBeside = path:sub(1, #folder) == folder and not path:sub(#folder + 1):find("^[/<]")
	return {
		path = isBeside and path:sub(#folder + 1) or path,
		digest = sources.digest(loading.chunks[chunkName]),
		isBeside = isBeside,
		isMain = path == script.path,
	}
end

---@param stored StoredSource
---@return string
function sources.pathOf(stored)
	return stored.isMain and script.path or (stored.isBeside and script.folder or "") .. stored.path
end

---The loaded source that has the same text, or else the same path.
---@param stored StoredSource
---@return LoadedSource?
function sources.find(stored)
	local path = sources.pathOf(stored)
	local named = loading.chunks["@" .. path] or loading.chunks["@" .. script.folder .. path]
	if named and sources.digest(named) == stored.digest then return named end
	for _, loaded in pairs(loading.chunks) do
		if sources.digest(loaded) == stored.digest then return loaded end
	end
	return named
end

local LOADERS = { "require", "dofile", "loadfile", "getLuaFile" }

---Whether a source has a call that loads a file by this name, or by a name that it works out.
---@param loaded LoadedSource
---@param stem string
---@return boolean
local function mayLoad(loaded, stem)
	for _, loader in ipairs(LOADERS) do
		local source = sources.uses(loaded, loader) and loaded.source or ""
		for rest in source:gmatch("%f[%w_]" .. loader .. "%s*([(\"'][^\n]*)") do
			local name, following = rest:match("^%(?%s*[\"']([^\"']*)[\"']%s*(.?)")
			if not name or following == "." or name:gsub("%.lua$", ""):match("[^./\\]*$") == stem then
				return true
			end
		end
	end
	return false
end

---@param stored StoredSource
---@return string? path Among the sample modules, if it is one of their files.
local function samplePath(stored) return stored.path:match("^" .. loading.SAMPLES .. "(.*)") end

---Whether a file is a sample module, or is near the script and one that a loaded source may load.
---@param stored StoredSource
---@return boolean
local function belongsToModel(stored)
	if samplePath(stored) then
		return host.sample(samplePath(stored) --[[@as string]]) ~= nil
	end
	local stem = stored.path:match("([^/\\]*)%.lua$")
	if not stem or stored.path:find("^[/\\]") or stored.path:find(":") or stored.path:find("%.%.") then
		return false
	end
	for _, loaded in pairs(loading.chunks) do
		if mayLoad(loaded, stem) then return true end
	end
	return false
end

---Compiles those sources of a checkpoint that belong to the model and are not loaded. It runs none of them.
---@param list StoredSource[]
---@return boolean isComplete If not, only a run of the script can show that the others are the model's.
function sources.compileMissing(list)
	local isComplete, hasGrown = true, false
	for _, stored in ipairs(list) do
		if not sources.find(stored) then
			if belongsToModel(stored) then loading.loadfile(sources.pathOf(stored)) end
			hasGrown = hasGrown or sources.find(stored) ~= nil
			isComplete = false
		end
	end
	return isComplete or hasGrown and sources.compileMissing(list)
end

---A sample module as it was in the release that wrote a snapshot.
---@param stored StoredSource
---@return LoadedSource?
function sources.releasedSample(stored)
	local path = samplePath(stored)
	local text = path and service.releasedSample(path, stored.digest)
	return text and loading.compile(text, "@" .. stored.path) and loading.chunks["@" .. stored.path] or nil
end

---The text of the main script for a resume. A built-in model goes on as it was in the release that began the run.
---@param checkpoint string
---@param source string The script as it is now.
---@return string
function sources.mainFor(checkpoint, source)
	local run = service.readHeader(checkpoint).run
	return run and run.digest ~= service.digest(source) and service.releasedModel(source, run.digest)
		or source
end

return sources
