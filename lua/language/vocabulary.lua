-- Tells Rust the names that a model can call, for the loader and for spelling hints.

local host = require("base.host")
local object = require("base.object")

---@type table<any, true>
local declared = {}

---The tables whose members have been declared.
---@type table<table, true>
local opened = { [_G] = true }

---Declares the globals of a table that models can see, and their members, unless that has been done.
---@param globals table
return function(globals)
	local names = {}
	local function declare(name)
		if not declared[name] and type(name) == "string" and not object.isPrivate(name) then
			declared[name], names[#names + 1] = true, name
		end
	end
	for name, value in pairs(globals) do
		if not declared[name] and rawget(_G, name) ~= nil then declare(name) end
		if type(value) == "table" and not opened[value] and rawget(_G, name) ~= nil then
			-- `Raster_` is looked through each time, since a module that loads later adds to it.
			opened[value] = name ~= "Raster_" or nil
			for member in pairs(value) do
				declare(member)
			end
		end
	end
	if names[1] then host.declare(names) end
end
