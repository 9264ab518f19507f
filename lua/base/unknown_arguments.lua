-- What to say about a named argument that a function does not know.
--
-- One that was meant for a known argument would have changed the result, so it is an error.
-- Any other is only a warning.

local errors = require("base.errors")

local unknownArguments = {}

---The names that arguments had in TerraME 1.x, with their names now.
local RENAMED = {
	attributes = "select",
	curveLabels = "label",
	filter = "select",
	id = "name",
	message = "action",
	mode = "overwrite",
	onthefly = "inmemory",
	outfile = "file",
	sort = "greater",
	source = "file",
	subject = "target",
	time = "start",
}

---Arguments that are named differently from one function to another, with the other name.
local ELSEWHERE = { start = "time", sep = "separator", separator = "sep", select = "filter" }

---The arguments that a call has left out.
---@param options table
---@param allowed table<string, any>
---@return table<string, true>
local function leftOut(options, allowed)
	local names = {}
	for name in pairs(allowed) do
		names[name] = options[name] == nil or nil
	end
	return names
end

---Advice for an unknown argument that was probably meant for one that the call has left out.
---@param key string
---@param options table
---@param allowed table<string, any>
---@return string? help Nil if it resembles none of those.
function unknownArguments.mistake(key, options, allowed)
	local absent = leftOut(options, allowed)
	if absent[RENAMED[key] or false] then
		return "it is from TerraME 1.x, so write '" .. RENAMED[key] .. "'"
	end
	if absent[ELSEWHERE[key] or false] then return "here it is called '" .. ELSEWHERE[key] .. "'" end
	for name in pairs(absent) do
		if type(name) == "string" and name:lower() == key:lower() then
			return "did you mean '" .. name .. "'?"
		end
	end
	return errors.suggest(key, absent)
end

return unknownArguments
