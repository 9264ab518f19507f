-- TerraME packages: folders with a `description.lua`, Lua files in `lua/` and files in `data/`.
--
-- They are looked for beside the main script, in the working folder and in `TERRARS_PATH`.

local check = require("base.check")
local errors = require("base.errors")
local file = require("system.file")
local host = require("base.host")
local loading = require("language.loading")
local object = require("base.object")
local script = require("base.script")

local needs = ... ---@type SystemNeeds

---The packages inside the binary, each with the function that gives its contents.
---@type table<string, fun(): table>
local BUILT_IN = { base = function() return {} end, gis = needs.gisPackage }

---The version of TerraME whose API this is.
local API_VERSION = "2.0.1"

local WHERE = "put its folder beside the script, or in a folder of TERRARS_PATH"

local packages = {}

---@type table<string, true>
packages.imported = { base = true }

---The folder and the name of the package that the main script is in, if it is in one.
---@return string?
---@return string?
function packages.own()
	local start = script.folder:find("^/") and script.folder or (host.initialDir .. "/" .. script.folder)
	local folder = Directory(start) .. ""
	while folder:find("[^/]/") do
		if isFile(folder .. "description.lua") then return folder, folder:match("([^/]*)/$") end
		folder = folder:gsub("[^/]*/$", "")
	end
end

---@param name string
---@return string? folder With a final slash.
local function find(name)
	local separator = package.config:sub(1, 1) == "/" and ":" or ";"
	local folders = { script.folder == "" and "." or script.folder, "." }
	for folder in (os.getenv("TERRARS_PATH") or ""):gmatch("[^" .. separator .. "]+") do
		folders[#folders + 1] = folder
	end
	local home, own = packages.own()
	if own == name then return home end
	for _, folder in ipairs(folders) do
		if isFile(folder .. "/" .. name .. "/description.lua") then
			return Directory(folder) .. name .. "/"
		end
	end
end

---Runs a Lua file with globals of its own, and returns them.
---@param source File|string
---@param globals? table Those to start with.
---@return table
function getLuaFile(source, globals)
	globals = setmetatable(check.maybe(2, globals, "table", {}), { __index = _G })
	loading.compileFile(file.source(1, source), globals)()
	return setmetatable(globals, nil)
end

---@param version string
---@return integer[]
local function numbersOf(version)
	local numbers = {}
	for number in version:gmatch("%d+") do
		numbers[#numbers + 1] = tonumber(number)
	end
	return numbers
end

---@alias Dependency {package: string, operator?: string, version: integer[]}

---@param owner string Who depends on it, for messages.
---@param entry string As in `"ca"` or `"ca (>= 0.2)"`.
---@param at? {path: string, line: integer}
---@return Dependency
local function parseDependency(owner, entry, at)
	local name, operator, version = entry:match("^%s*([%w_]+)%s*%(([<>=]=)%s*([%d.]+)%)%s*$")
	name = name or entry:match("^%s*([%w_]+)%s*$")
	if not name then
		errors.failAt(at, owner .. " depends on '" .. entry .. "'", "write it as: ca (>= 0.2)")
	end
	return { package = name, operator = operator, version = numbersOf(version or "") }
end

---What a package's `description.lua` says, with its `path`, its `data` folder and `tdepends`.
---@param name? string Default: `"base"`.
---@return table
function packageInfo(name)
	name = check.maybe(1, name, "string", "base")
	name = name == "terrame" and "base" or name
	local folder = find(name)
	if not folder and BUILT_IN[name] == nil then
		errors.fail("there is no package '" .. name .. "'", WHERE)
	end

	local info = BUILT_IN[name] == nil and getLuaFile(folder .. "description.lua")
		or { package = name, version = API_VERSION }
	info.path = Directory(folder or script.folder .. ".")
	info.data = Directory(info.path .. "data")
	for entry in (info.depends or ""):gmatch("[^,]+") do
		info.tdepends = info.tdepends or {}
		table.insert(info.tdepends, parseDependency("package '" .. name .. "'", entry))
	end
	return info
end

---Imports a package that another depends on, after checking its version.
---@param owner string
---@param dependency Dependency
---@param at? {path: string, line: integer}
local function satisfy(owner, dependency, at)
	if
		dependency.package ~= "terrame"
		and BUILT_IN[dependency.package] == nil
		and not find(dependency.package)
	then
		errors.failAt(
			at,
			owner .. " needs the package '" .. dependency.package .. "', which is not there",
			WHERE
		)
	end
	local version, difference = tostring(packageInfo(dependency.package).version), 0
	for part = #dependency.version, 1, -1 do
		local gap = (numbersOf(version)[part] or 0) - dependency.version[part]
		difference = gap ~= 0 and gap or difference
	end
	if difference ~= 0 and dependency.operator ~= (difference > 0 and ">=" or "<=") then
		local wanted = dependency.package
			.. " "
			.. dependency.operator
			.. " "
			.. table.concat(dependency.version, ".")
		errors.failAt(at, owner .. " needs " .. wanted .. ", but its version is " .. version)
	end
	if dependency.package ~= "terrame" then import(dependency.package) end
end

---Imports a package, if its version is one that an entry such as `"ca (>= 0.2)"` allows.
---@param owner string
---@param entry string
---@param at? {path: string, line: integer}
function packages.need(owner, entry, at) satisfy(owner, parseDependency(owner, entry, at), at) end

---Runs the files of a package, in the order of its `load.lua` or else by name.
---@param name string
---@param globals table
local function run(name, globals)
	if BUILT_IN[name] then return object.extend(globals, BUILT_IN[name]()) end
	local info = packageInfo(name)
	for _, dependency in ipairs(info.tdepends or {}) do
		satisfy("package '" .. name .. "'", dependency)
	end
	if not isDirectory(info.path .. "lua") then return end

	local listed = isFile(info.path .. "load.lua")
		and check.is("files", getLuaFile(info.path .. "load.lua").files, "table")
	for _, entry in ipairs(listed or Directory(info.path .. "lua"):list()) do
		if entry:find("%.lua$") then loading.compileFile(info.path .. "lua/" .. entry, globals)() end
	end
end

---Loads a package into the globals.
---@param name string
---@param reload? boolean Whether to load it again if it has been.
function import(name, reload)
	if packages.imported[check.is(1, name, "string")] and not check.maybe(2, reload, "boolean") then
		return
	end
	packageInfo(name)
	packages.imported[name] = true
	run(name, _G)
end

---Whether a package has been imported.
---@param name string
---@return boolean
function isLoaded(name) return packages.imported[check.is(1, name, "string")] == true end

---Loads a package into a table of its own.
---@param name string
---@return table contents
---@return table<string, true> shadowed The names that are globals too.
function getPackage(name)
	local contents, shadowed = setmetatable({}, { __index = _G }), {}
	run(check.is(1, name, "string"), contents)
	for key in pairs(contents) do
		shadowed[key] = rawget(_G, key) ~= nil or nil
	end
	return contents, shadowed
end

---A data file. Without a package it is looked for beside the main script, in its `data/`, then
---in the `data/` of `base`.
---@param name string
---@param package? string
---@return File
function filePath(name, package)
	check.is(1, name, "string")
	local folders = { packageInfo(check.maybe(2, package, "string")).data .. "/" }
	if package == nil then folders = { script.folder .. "./", script.folder .. "data/", folders[1] } end
	for _, folder in ipairs(folders) do
		if isFile(folder .. name) then return File((folder:gsub("%./$", "")) .. name) end
	end
	file.refuseMissing(name, folders)
	return File(name)
end

---The data files of a package that have an extension.
---@param package string
---@param extension string
---@return File[]
function filesByExtension(package, extension)
	local data, found = packageInfo(check.is(1, package, "string")).data, {}
	check.is(2, extension, "string")
	if not data:exists() then return found end
	forEachFile(data, function(candidate)
		if candidate:extension() == extension then found[#found + 1] = candidate end
	end)
	return found
end

return packages
