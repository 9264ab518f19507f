-- Makes Lua's other file functions follow `src/host/overlay`, as `io.open` and the services do.

local service = require("base.service")
local streams = require("language.streams")

streams.redirectReads()

---@type table<string, any>
local model = _G

---@param path any
---@return any
local function target(path) return type(path) == "string" and service.pathToWrite(path, "w") or path end

function model.os.remove(path)
	local isEmptyFolder = isDirectory(path) and not service.list(path)[1]
	local done, problem = pcall(isEmptyFolder and service.deleteDir or service.deleteFile, path)
	if done then return true end
	return nil, problem
end

function model.os.rename(from, to)
	if not isFile(from) then return os.rename(target(from), target(to)) end
	local done, problem = pcall(service.copyFile, from, to)
	if done then return model.os.remove(from) end
	return nil, problem
end

---Lua's own `searchpath` would bypass the overlay. It would not see the run's own files, and the
---paths that it tried would not be recorded as inputs.
---@diagnostic disable-next-line: duplicate-set-field
function package.searchpath(name, templates, separator, replacement) -- luacheck: ignore 122
	if separator ~= "" then
		name = name:gsub((separator or "."):gsub("%p", "%%%0"), function() return replacement or "/" end)
	end
	local tried = {}
	for template in templates:gmatch("[^;]+") do
		local path = template:gsub("%?", function() return name end)
		if isFile(path) then return path end
		tried[#tried + 1] = "\n\tno file '" .. path .. "'"
	end
	return nil, table.concat(tried)
end

model.package.searchpath = package.searchpath

for library, name in pairs({ [model.os] = "execute", [model.io] = "popen" }) do
	local start = library[name]
	library[name] = function(command, ...)
		if type(command) == "string" then service.announceProgram(command) end
		return start(command, ...)
	end
end

-- The worker's own input is not for the model.
model.io.stdin = io.input(assert(io.open(package.config:find("^/") and "/dev/null" or "NUL")))
