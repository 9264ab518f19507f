-- Tells Rust the names that a model can call, for the loader and for spelling hints.

local host = require("base.host")
local object = require("base.object")

---@type table<any, true>
local declared = {}

---@param globals table
return function(globals)
	local names = {}
	local function declare(name)
		if type(name) == "string" and not object.isPrivate(name) and not declared[name] then
			declared[name], names[#names + 1] = true, name
		end
	end
	for name, value in pairs(globals) do
		if rawget(_G, name) ~= nil then
			declare(name)
			for member in pairs(type(value) == "table" and value ~= _G and value or {}) do
				declare(member)
			end
		end
	end
	host.declare(names)
end
