-- A record of the members that the API itself has put in each library and class. A model may add others.
--
-- A snapshot stores these members by name, and stores everything else as a change that the model has made.

local forms = require("base.forms")
local initialGlobals = require("language.initial_globals")
local object = require("base.object")

local originals = {}

---By the name of each library and class: the table, and a copy of what the API put in it.
---@type table<string, {live: table, members: table}>
originals.tables = { _G = { live = _G, members = initialGlobals } }

---@type table<any, true>
local isOriginal = {}

---@param name string
---@param live table
local function add(name, live)
	originals.tables[name] = { live = live, members = object.extend({}, live) }
	for _, value in next, live do
		if type(value) == "function" then isOriginal[value] = true end
	end
end

---Whether a function that has appeared in a class is a method from a module that was loaded later.
---@param value function
---@return boolean
local function isNewMethod(value)
	return not isOriginal[value]
		and debug.getinfo(value, "S").source:find("^=terrars:") ~= nil
		and not forms.recipeOf(value)
end

---Call this whenever a module has been loaded, since it may have added a class or a method.
---@param api table The API's own globals.
function originals.update(api)
	for name, class in next, api do
		local known = originals.tables[name]
		if not known and type(class) == "table" and object.isPrivate(name) then
			add(name, class)
		elseif known and known.live == class and class ~= _G then
			for key, value in next, class do
				if known.members[key] == nil and type(value) == "function" and isNewMethod(value) then
					known.members[key], isOriginal[value] = value, true
				end
			end
		end
	end
end

for name, value in next, initialGlobals do
	if type(value) == "function" then isOriginal[value] = true end
	if type(value) == "table" and value ~= _G then add(name, value) end
end
add("package.loaded", _G.package.loaded)

return originals
