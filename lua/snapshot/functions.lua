-- Makes the model's closures in a snapshot again, from its own source.

local closures = require("snapshot.closures")
local errors = require("base.errors")
local forms = require("base.forms")
local object = require("base.object")
local places = require("snapshot.places")

local functions = {}

---A stand-in for a function that a `.trs` file names and that cannot be given.
---@param problem string
---@return function
function functions.lost(problem)
	local recipe = forms.recipe("LostFunction", { problem = problem })
	return function() errors.fail("this function came from a stored file, and " .. recipe.problem) end
end

---What a file gives in place of `_G`, through which its objects could reach any function by name.
functions.NO_GLOBALS = functions.lost("such a file cannot hold _G")

---Gives the functions of such a file their globals, in tables to which nothing else in it leads.
---@param metatables table<table, table> Those that the file's tables will get.
---@return fun(stored: any): table
---@return table<any, table> copies Those that have been made.
function functions.privateGlobals(metatables)
	local copies = { [functions.NO_GLOBALS] = _G }
	return function(stored)
		local meta = metatables[stored]
		if not copies[stored] and meta and rawget(meta, "__index") == functions.NO_GLOBALS then
			copies[stored] = setmetatable(object.extend({}, stored), { __index = _G })
		end
		return copies[stored] or stored
	end,
		copies
end

---@class Maker
---@field make fun(): function
---@field indices? integer[] Where each stored upvalue goes; zero if it has no place now. Nil for a lost function.

---What makes the closures of one stored function.
---@param stored StoredFunction
---@param source StoredSource
---@param mayHaveMoved boolean
---@return Maker? maker
---@return string? problem
function functions.makerFor(stored, source, mayHaveMoved)
	local proto, problem = places.find(stored, source, mayHaveMoved)
	if not proto then return nil, problem end

	local indices, positions = {}, {}
	for at, name in ipairs(stored.upvalues) do
		indices[at], positions[name] = 0, at
	end
	for index, name in ipairs(closures.upvalues(proto)) do
		if positions[name] then
			indices[positions[name]] = index
		elseif not closures.helperFor(name) then
			return nil, "it has no value for '" .. name .. "' in " .. source.path
		end
	end
	return { make = closures.factory(proto), indices = indices }
end

return functions
