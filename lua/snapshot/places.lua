-- The model's functions by their place in its source. A snapshot holds no code, only these places.

local closures = require("snapshot.closures")
local loading = require("language.loading")
local service = require("base.service")
local sources = require("snapshot.sources")
local util = require("jit.util") ---@type any

local dump = string.dump ---@type any LuaJIT's takes a mode, in which "d" makes the bytes repeatable.

local places = {}

---A function, as a snapshot's header has it.
---@class StoredFunction
---@field source integer Its position among the header's sources.
---@field place string Its first and last lines, and its rank among the functions on the same lines.
---@field text string The digest of those lines, and the rank.
---@field upvalues string[]

---@class SourceFunction A function in a compiled source.
---@field proto any
---@field first integer
---@field last integer
---@field rank integer
---@field place string
---@field text? string Worked out when it is first needed.

---@class Outline
---@field functions SourceFunction[]
---@field byPlace table<string, SourceFunction>
---@field lines string[]

---@type table<LoadedSource, Outline>
local outlines = setmetatable({}, { __mode = "k" })

---@param loaded LoadedSource
---@return Outline
local function outlineOf(loaded)
	if outlines[loaded] then return outlines[loaded] end
	local self, counts = { functions = {}, byPlace = {}, lines = {} }, {}
	for line in loaded.source:gmatch("([^\n]*)\n?") do
		table.insert(self.lines, line)
	end
	local function add(proto)
		if type(proto) ~= "proto" then return end
		local info = util.funcinfo(proto)
		local first, last = info.linedefined, info.lastlinedefined
		local lines = first .. "-" .. last
		counts[lines] = (counts[lines] or 0) + 1
		local place = lines .. "#" .. counts[lines]
		self.byPlace[place] =
			{ proto = proto, first = first, last = last, rank = counts[lines], place = place }
		table.insert(self.functions, self.byPlace[place])
	end
	add(util.funcinfo(loaded.chunk).proto)
	closures.eachConstant(loaded.chunk, add)
	outlines[loaded] = self
	return self
end

---@param outline Outline
---@param found SourceFunction
---@return string
local function textOf(outline, found)
	local first, last = math.max(found.first, 1), math.min(found.last, #outline.lines)
	found.text = found.text
		or service.digest(table.concat(outline.lines, "\n", first, last)) .. "#" .. found.rank
	return found.text
end

---@param outline Outline
---@param info table What `funcinfo` says of a closure.
---@return SourceFunction?
local function match(outline, info)
	local candidates, proto = {}, closures.originalOf(info.proto)
	repeat
		local rank = #candidates + 1
		candidates[rank] = outline.byPlace[info.linedefined .. "-" .. info.lastlinedefined .. "#" .. rank]
	until not candidates[rank]
	for _, candidate in ipairs(candidates) do
		if #candidates == 1 or candidate.proto == proto then return candidate end
	end
	-- The source has been compiled more than once.
	for _, candidate in ipairs(candidates) do
		if dump(candidate.proto, "d") == dump(proto, "d") then return candidate end
	end
end

---Where a Lua function was written, unless that was in no file of the model.
---@param closure function
---@return StoredFunction? stored Its `source` is left for the caller to set.
---@return string? chunkName
function places.locate(closure)
	local info = util.funcinfo(closure)
	local outline = loading.chunks[info.source] and outlineOf(loading.chunks[info.source])
	local found = outline and match(outline, info)
	if not found then return nil end

	local stored = { source = 0, place = found.place, text = textOf(outline, found), upvalues = {} }
	for _, name in ipairs(closures.upvalues(closure)) do
		if not closures.helperFor(name) then table.insert(stored.upvalues, name) end
	end
	return stored, info.source
end

---The prototype of a stored function, in the sources as they are now.
---@param stored StoredFunction
---@param source StoredSource
---@param mayHaveMoved boolean Whether other parts of its file may have changed.
---@return any proto
---@return string? problem
function places.find(stored, source, mayHaveMoved)
	local loaded = sources.find(source)
	if loaded and sources.digest(loaded) ~= source.digest then
		local outline = outlineOf(loaded)
		for _, candidate in ipairs(mayHaveMoved and outline.functions or {}) do
			if textOf(outline, candidate) == stored.text then return candidate.proto end
		end
		loaded = sources.releasedSample(source) or loaded
	end

	local found = loaded
		and sources.digest(loaded) == source.digest
		and outlineOf(loaded).byPlace[stored.place]
	if found then return found.proto end
	local problem = loaded and "' has changed since" or "' is missing, or is not a file that this model loads"
	return nil, "'" .. sources.pathOf(source) .. problem
end

return places
