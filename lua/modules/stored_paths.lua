-- Where a simulation that has come out of a snapshot may write its outputs and figures.
--
-- Their paths are in the snapshot, which could name any file. So a path must be one that the
-- script of this very run has asked for, or have the form of one and be in a place for such files.

local errors = require("base.errors")
local service = require("base.service")

-- A snapshot can change the methods of strings, but not the API's own copy of their library.
local find, gmatch = string.find, string.gmatch

local storedPaths = {}

---The files, and the folders with a final slash, that this run's own calls of `simInit` have named.
---@type table<string, true>
local named = {}

---How terrars ends the name of each file that a simulation saves, as in `_year3.csv`.
local TIME_AND_EXTENSION = "_%a+%-?[%d.]+%.[^./\\]+$"

---Notes a file or a folder that the script has named for a simulation's outputs.
---@param core Core
---@param path string
function storedPaths.note(core, path)
	if not core.isStored then named[path] = true end
end

---@param path string
---@return boolean
local function isInNamedFolder(path)
	local folder = ""
	for part in gmatch(path, "[^/]*/") do
		folder = folder .. part
		if named[folder] and not find(path, "..", #folder, true) then return true end
	end
	return false
end

---Fails unless the simulation may write the file.
---@param core Core
---@param path string
function storedPaths.check(core, path)
	if not core.isStored or named[path] then return end
	local isOrdinary, isAllowed, howToAllow = service.judgeStoredPath(path)
	if isAllowed or find(path, TIME_AND_EXTENSION) and (isOrdinary or isInNamedFolder(path)) then return end
	errors.fail(
		"a stored simulation would write '" .. path .. "', which this script has not named",
		"if that is right, " .. howToAllow
	)
end

return storedPaths
