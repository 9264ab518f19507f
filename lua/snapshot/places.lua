-- Functions by their place in a source: finding that place, and making closures of it again.
--
-- A snapshot holds no code. A function of the model is known by its file and lines. One of
-- the API is known by the statement that it is in, so that other edits do not move it.

local helpers = require("language.helpers")
local host = require("base.host")
local loading = require("language.loading")
local service = require("base.service")
local session = require("base.session")
local util = require("jit.util") ---@type any

local dump = string.dump ---@type any LuaJIT's takes a mode, in which "d" makes the bytes repeatable.

local places = {}

---Where a function was written. This is what a snapshot stores.
---@class Site
---@field module? string A module of the API, or else:
---@field path? string A file, from the main script's folder if `isBeside`.
---@field isBeside? boolean
---@field isMain? boolean
---@field digest? string Of the whole file.
---@field text? string The digest of the function's own lines.
---@field place string
---@field upvalues string[] The names of those that each closure has for itself.

---@class Written A function in a compiled source.
---@field proto any
---@field first integer
---@field last integer
---@field rank integer Among the functions on the same lines.
---@field place string
---@field shared table<string, true> The upvalues that are locals of an API module.

---@param code any A function or a prototype.
---@return string[]
function places.upvalues(code)
	local names = {}
	for at = 1, util.funcinfo(code).upvalues do
		names[at] = util.funcuvname(code, at - 1)
	end
	return names
end

---Calls `visit` with each constant of a function, and of the functions in it.
---@param code any
---@param visit fun(constant: any, parent: any)
function places.eachConstant(code, visit)
	for at = 1, util.funcinfo(code).gcconsts do
		local constant = util.funck(code, -at)
		visit(constant, code)
		if type(constant) == "proto" then places.eachConstant(constant, visit) end
	end
end

---The name that the top-level statement around a line defines.
---@param lines string[]
---@param line integer
---@return string
local function statementAt(lines, line)
	while not lines[line]:find("^%a") or lines[line]:find("^end%f[%W]") do
		line = line - 1
	end
	return (lines[line]:gsub("^local ", ""):gsub("^function ", ""):match("^[%w_.:]+"))
end

---@class Outline
---@field functions Written[]
---@field lines string[]
---@field digest string

---@type table<function, Outline>
local outlines = setmetatable({}, { __mode = "k" })

---@param chunk function
---@param source string
---@param isApi? boolean
---@return Outline
local function outline(chunk, source, isApi)
	if outlines[chunk] then return outlines[chunk] end
	local self, counts, shared = { functions = {}, lines = {}, digest = service.digest(source) }, {}, {}
	for line in source:gmatch("([^\n]*)\n?") do
		table.insert(self.lines, line)
	end
	local function add(proto, parent)
		if type(proto) ~= "proto" then return end
		local info = util.funcinfo(proto)
		local first, last = info.linedefined, info.lastlinedefined
		if isApi and parent == chunk then
			shared = require("base.check").set(table.concat(places.upvalues(proto), " "))
		end
		local name = isApi and statementAt(self.lines, first) or first .. "-" .. last
		counts[name] = (counts[name] or 0) + 1
		local place = name .. "#" .. counts[name]
		table.insert(
			self.functions,
			{ proto = proto, first = first, last = last, rank = counts[name], place = place, shared = shared }
		)
	end
	if not isApi then add(util.funcinfo(chunk).proto) end
	places.eachConstant(chunk, add)
	outlines[chunk] = self
	return self
end

local apiSources, apiChunks = host.apiSources(), {}

---@param module string
---@return Outline?
local function apiOutline(module)
	if not apiSources[module] then return nil end
	apiChunks[module] = apiChunks[module] or host.module(module)
	return outline(apiChunks[module], apiSources[module], true)
end

---@param whole Outline
---@param written Written
---@return string
local function textOf(whole, written)
	local text =
		table.concat(whole.lines, "\n", math.max(written.first, 1), math.min(written.last, #whole.lines))
	return service.digest(text) .. "#" .. written.rank
end

---For each prototype that a resume has made, the one in the source that it is a copy of.
---@type table<any, any>
local originals = setmetatable({}, { __mode = "k" })

---@param copy any
---@param original any
local function noteCopy(copy, original)
	originals[copy] = original
	for at = 1, util.funcinfo(original).gcconsts do
		local inner = util.funck(original, -at)
		if type(inner) == "proto" then noteCopy(util.funck(copy, -at), inner) end
	end
end

---@param whole Outline
---@param info table
---@return Written?
local function match(whole, info)
	local found, proto = {}, originals[info.proto] or info.proto
	for _, written in ipairs(whole.functions) do
		if written.first == info.linedefined and written.last == info.lastlinedefined then
			found[#found + 1] = written
		end
	end
	for _, written in ipairs(found) do
		if #found == 1 or written.proto == proto then return written end
	end
	-- The source has been compiled more than once.
	for _, written in ipairs(found) do
		if dump(written.proto, "d") == dump(proto, "d") then return written end
	end
end

---@param name string
---@return any helper What an upvalue holds, if the loader introduced it.
local function helperFor(name) return helpers[name:match("^terrars_(.*)") or false] end

---Where a Lua function was written, unless that was in no file.
---@param closure function
---@return Site?
---@return Written?
function places.locate(closure)
	local info = util.funcinfo(closure)
	local module, loaded = info.source:match("^=terrars:(.*)"), loading.chunks[info.source]
	local whole = module and apiOutline(module) or loaded and outline(loaded.chunk, loaded.source)
	local written = whole and match(whole, info)
	if not (whole and written) then return nil end

	local site = { module = module, place = written.place, upvalues = {} }
	for _, name in ipairs(places.upvalues(closure)) do
		if not (written.shared[name] or helperFor(name)) then table.insert(site.upvalues, name) end
	end
	if not module then
		local path, folder = info.source:sub(2), session.folder
		site.isMain, site.digest, site.text = path == session.script, whole.digest, textOf(whole, written)
		site.isBeside = path:sub(1, #folder) == folder and not path:sub(#folder + 1):find("^[/<]")
		site.path = site.isBeside and path:sub(#folder + 1) or path
	end
	return site, written
end

---The function at a site, in the sources as they are now.
---@param site Site
---@param mayHaveMoved boolean Whether other parts of its file may have changed.
---@return Written?
---@return string? problem
function places.find(site, mayHaveMoved)
	local path = site.isMain and session.script
		or (site.isBeside and session.folder or "") .. (site.path or "")
	local whole = site.module and apiOutline(site.module)
	if not site.module then
		if not loading.chunks["@" .. path] and not loading.loadfile(path) then
			return nil, "'" .. path .. "' is missing or cannot be read"
		end
		local loaded = loading.chunks["@" .. path] or loading.chunks["@" .. session.folder .. path]
		whole = outline(loaded.chunk, loaded.source)
	end
	local isSame = site.module or whole and whole.digest == site.digest
	for _, written in ipairs(whole and whole.functions or {}) do
		if isSame and written.place == site.place then return written end
		if
			not isSame
			and mayHaveMoved
			and textOf(whole --[[@as Outline]], written) == site.text
		then
			return written
		end
	end
	return nil,
		site.module and "this terrars lacks " .. site.module .. " " .. site.place
			or "'" .. path .. "' has changed since"
end

---Splits a dump of bytecode into its header and its prototypes, innermost first.
---@param bytes string
---@return string
---@return string[]
local function split(bytes)
	---@param at integer Where a length starts, in ULEB128.
	local function skip(at)
		local length, scale = 0, 1
		repeat
			local byte = bytes:byte(at)
			length, scale, at = length + byte % 128 * scale, scale * 128, at + 1
		until byte < 128
		return at + length
	end
	local at, protos = skip(6), {}
	local header = bytes:sub(1, at - 1)
	while bytes:byte(at) ~= 0 do
		protos[#protos + 1], at = bytes:sub(at, skip(at) - 1), skip(at)
	end
	return header, protos
end

---The bytecode of a function that returns a closure of its one child. It has as many locals
---and upvalues as Lua allows, so any function can take that child's place.
local PARENT = (function()
	local function list(prefix, count)
		local names = {}
		for at = 1, count do
			names[at] = prefix .. at
		end
		return table.concat(names, ", ")
	end
	local source =
		"local %s return function() if u1 then return %s end local %s return function() return v1 end end"
	local parent = assert(load(source:format(list("u", 60), list("u", 60), list("v", 200))))()
	return select(2, split(dump(parent)))[2]
end)()

---A function that makes closures of one prototype, which they share as the originals did.
---Their upvalues are not yet their own, except for the loader's helpers.
---@param written Written
---@return fun(): function
function places.factory(written)
	local header, protos = split(dump(written.proto))
	local make, given = assert(load(header .. table.concat(protos) .. PARENT .. "\0", nil, "b")), {}
	noteCopy(util.funcinfo(make()).proto, written.proto)
	for at, name in ipairs(places.upvalues(written.proto)) do
		local helper = helperFor(name)
		given[at] = helper and function() return helper end
	end
	return function()
		local closure = make()
		for at, holder in pairs(given) do
			debug.upvaluejoin(closure, at, holder, 1)
		end
		return closure
	end
end

return places
