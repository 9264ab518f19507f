-- Folders.

local check = require("base.check")
local errors = require("base.errors")
local object = require("base.object")
local order = require("base.order")
local service = require("base.service")
local sort = require("base.sort")

local directory = {}

---@param path string
---@return boolean
function isFile(path) return (service.attributes(check.is(1, path, "string")) or {}).mode == "file" end

---@param path string
---@return boolean
function isDirectory(path) return (service.attributes(check.is(1, path, "string")) or {}).mode == "directory" end

---A path from the root, with forward slashes, so that it survives a change of folder.
---@param path string
---@return string
function directory.absolute(path)
	path = path:gsub("\\", "/")
	if path:find("^/") or path:find("^%a:/") then return path end
	local here = service.currentDir():gsub("\\", "/"):gsub("/$", "")
	return path == "." and here or here .. "/" .. path:gsub("^%./", "")
end

---What the system knows of a file or folder: `mode`, `size`, `access` and `modification`.
---@param self File|Directory
---@param name? string Only this one.
---@return any
function directory.attributes(self, name)
	local all = service.attributes(tostring(self))
	if check.maybe(1, name, "string") and all then return (check.choose(1, name, all)) end
	return all
end

---A folder, which need not exist. `directory .. "name"` is the path of something in it.
---@class Directory
---@field fullpath string
Directory_ = { type_ = "Directory", attributes = directory.attributes }

---@return boolean
function Directory_:exists() return isDirectory(self.fullpath) end

---Creates the folder, and any missing ones above it.
---@return boolean created False if it was there already.
function Directory_:create()
	local isNew = not self:exists()
	service.createDir(self.fullpath)
	return isNew
end

---Deletes the folder with all that it holds.
---@return true
function Directory_:delete()
	service.deleteDir(self.fullpath)
	return true
end

---The names of what it holds, in order.
---@param all? boolean Whether to include those that start with a dot.
---@return string[]
function Directory_:list(all)
	local names = check.maybe(1, all, "boolean") and { ".", ".." } or {}
	for _, name in ipairs(service.list(self.fullpath)) do
		if all or name:sub(1, 1) ~= "." then names[#names + 1] = name end
	end
	sort(names, order.precedesText)
	return names
end

---@return string
function Directory_:name() return (self.fullpath:match("[^/]*$")) end

---The path of the folder that holds it, with a final slash.
---@return string
function Directory_:path() return (self.fullpath:match("^.*/")) end

---Its path from a folder above it.
---@param from Directory|string
---@return string
function Directory_:relativePath(from)
	return self.fullpath:sub(#tostring(check.is(1, from, "Directory|string")):gsub("/$", "") + 2)
end

---Makes it the working folder.
---@return true
function Directory_:setCurrentDir()
	service.setCurrentDir(self.fullpath)
	return true
end

local meta = object.metatable(Directory_)
directory.metatable = meta

---@param self Directory
function meta.__tostring(self) return self.fullpath end

function meta.__concat(left, right)
	local joins = object.kind(left) == "Directory" and not tostring(right):find("^[/\\]")
	return tostring(left) .. (joins and "/" or "") .. tostring(right)
end

local KEYS = check.set("name tmp")

---Names a folder. With `tmp = true` it creates a new one, which goes when the run ends.
---
---    Directory("results"):create()
---@param options string|File|{name?: string, tmp?: boolean}
---@return Directory
function Directory(options)
	local kind = object.kind(check.is(1, options, "string|File|table"))
	options = kind == "table" and check.options(options, KEYS)
		or { name = kind == "File" and options:path() or options }
	local isTemporary = check.maybe("tmp", options.tmp, "boolean")
	local name = check.is("name", options.name or isTemporary and ".tmp" or nil, "string")
	if name:find('["*<>?|]') then errors.fail('the name of a folder cannot hold any of " * < > ? |') end

	local path = directory.absolute(tostring(name)):gsub("(.)/+$", "%1")
	if isTemporary then path = service.temporaryDir(path:match("^(.*/)(.-)X*$")) end
	if isFile(path) then errors.fail("'" .. path .. "' is a file, not a folder") end
	return setmetatable({ fullpath = path }, meta)
end

---The working folder.
---@return Directory
function currentDir() return Directory(".") end

---@param folder Directory|string
---@param callback function
---@param visit fun(path: string): any
---@return boolean
local function forEachEntry(folder, callback, visit)
	if type(check.is(1, folder, "Directory|string")) == "string" then folder = Directory(tostring(folder)) end
	---@cast folder Directory
	check.is(2, callback, "function")
	for _, name in ipairs(folder:list()) do
		if visit(folder .. name) == false then return false end
	end
	return true
end

---Calls a function with each file in a folder, in order.
---@param folder Directory|string
---@param callback fun(file: File): boolean?
---@return boolean
function forEachFile(folder, callback)
	return forEachEntry(folder, callback, function(path) return not isFile(path) or callback(File(path)) end)
end

---Calls a function with each folder in a folder, in order.
---@param folder Directory|string
---@param callback fun(folder: Directory): boolean?
---@return boolean
function forEachDirectory(folder, callback)
	return forEachEntry(
		folder,
		callback,
		function(path) return not isDirectory(path) or callback(Directory(path)) end
	)
end

---Calls a function with each file under a folder, those of its subfolders first.
---@param folder Directory|string
---@param callback fun(file: File): boolean?
---@return boolean
function forEachRecursiveDirectory(folder, callback)
	check.is(2, callback, "function")
	local function descend(inner) return forEachRecursiveDirectory(inner, callback) end
	return forEachDirectory(folder, descend) and forEachFile(folder, callback)
end

return directory
