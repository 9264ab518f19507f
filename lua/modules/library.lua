-- Finds modules, and loads each into globals of its own.

local declare = require("modules.declare")
local errors = require("base.errors")
local host = require("base.host")
local loading = require("language.loading")
local packages = require("system.packages")
local script = require("base.script")

local library = {}

local MAX_DEPTH = 100

---A module whose files have been run.
---@class Loaded
---@field metadata Metadata
---@field folder string With its final slash.
---@field parents string[] The groups that it is in, outermost first.

---Finds the folder of a module, in the `modulePath` or else among the sample modules.
---@param name string
---@param modulePaths string[]
---@return string folder
local function find(name, modulePaths)
	local places, known = {}, {}
	for _, path in ipairs(modulePaths) do
		places[#places + 1] = path:gsub("/*$", "/", 1)
		if not path:find("^/") then places[#places + 1] = script.folder .. places[#places] end
	end
	-- A module's own tests find it, and its neighbours, wherever they are run from.
	places[#places + 1] = script.folder:match("^(.-)[^/]+/tests/$")

	for _, place in ipairs(name:find("^%a[%w_]*$") and places or {}) do
		if isFile(place .. name .. "/" .. name .. ".lua") then return place .. name .. "/" end
		for _, other in ipairs(isDirectory(place) and Directory(place):list() or {}) do
			known[other] = other ~= name or nil
		end
	end
	if not host.sample(name .. "/" .. name .. ".lua") then
		errors.fail(
			string.format(
				"there is no module '%s': %s%s/%s.lua does not exist",
				name,
				places[1] or "",
				name,
				name
			),
			errors.suggest(name, known) or "name its folder in paths = {modulePath = ...}"
		)
	end
	return loading.SAMPLES .. name .. "/"
end

---Runs the files of a module, and gives what it declares.
---@param folder string
---@param name string
---@return Metadata
function library.load(folder, name)
	local globals, paths, metadata = setmetatable({}, { __index = _G }), {}, nil
	for _, file in ipairs(isDirectory(folder .. "lua") and Directory(folder .. "lua"):list() or {}) do
		if file:find("%.lua$") then paths[#paths + 1] = folder .. "lua/" .. file end
	end
	paths[#paths + 1] = folder .. name .. ".lua"

	function declare.receive(defined)
		if metadata then errors.fail("a file can define only one module") end
		if defined.name ~= name then
			errors.fail(
				"the module must be named '" .. name .. "', like its folder, not '" .. defined.name .. "'"
			)
		end
		metadata = defined
	end
	for _, path in ipairs(paths) do
		loading.compileFile(path, globals)()
	end
	declare.receive = nil
	if not metadata then errors.fail("'" .. paths[#paths] .. "' does not call defineModule") end
	return metadata --[[@as Metadata]]
end

---Loads some modules and the packages that they need. A group is replaced by its children.
---@param names string[]
---@param modulePaths string[]
---@return Loaded[]
function library.expand(names, modulePaths)
	local list, seen = {}, {}
	local function visit(name, parents)
		if belong(name, parents) then
			local cycle = table.concat(parents, " > ") .. " > " .. name
			errors.failAt(seen[parents[#parents]].at, "group '" .. name .. "' contains itself: " .. cycle)
		elseif #parents > MAX_DEPTH then
			errors.fail("groups of modules nest more than " .. MAX_DEPTH .. " deep")
		elseif seen[name] then
			return
		end
		local folder = find(name, modulePaths)
		local metadata = library.load(folder, name)
		seen[name] = metadata
		for _, entry in ipairs(metadata.reqdPkgs) do
			packages.need("module '" .. name .. "'", entry, metadata.at)
		end
		if metadata.doEvent then
			list[#list + 1] = { metadata = metadata, folder = folder, parents = parents }
		end
		for _, child in ipairs(metadata.childModules) do
			local inner = { table.unpack(parents) }
			inner[#inner + 1] = name
			visit(child, inner)
		end
	end
	for _, name in ipairs(names) do
		visit(name, {})
	end
	return list
end

---What `terrars module` needs to know of the module whose main file this is.
---@param path string
---@return {version: string, urls: string[]}
function library.describe(path)
	local metadata, urls = library.load(path:match("^(.-)([^/\\]*)%.lua$")), {}
	require("modules.parameters").checkDefaults(metadata)
	for _, input in ipairs(metadata.inputObjects) do
		urls[#urls + 1] = input.sourceURL or nil
	end
	return { version = metadata.version, urls = urls }
end

return library
