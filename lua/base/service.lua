-- The functions of `src/host/services` that can fail. A failure becomes the model's error.

local errors = require("base.errors")
local host = require("base.host")

local services = host.services()

---@param done boolean
---@return any ...
local function results(done, ...)
	if not done then errors.fail((...)) end
	return ...
end

---@type table<string, function>
local service = {}
for name, serve in pairs(services) do
	service[name] = function(...) return results(serve(...)) end
end

return service
