-- The parameters of a Model: their declarations, and the values that an instance gets.
--
-- A plain table groups parameters, which are then named "group.name".

local check = require("base.check")
local display = require("base.display")
local errors = require("base.errors")
local object = require("base.object")
local order = require("base.order")

local kind = object.kind

local parameters = {}

---@class Parameter
---@field name string Its full name.
---@field group? string
---@field key string Its name within its group.
---@field alias? string A shorter name that `--set` also takes.
---@field accepts? string What it accepts, in words.
---@field step? number
---@field isHidden? boolean Whether `--params` leaves it out.
---@field declared any Its default, Choice or Mandatory.
---@field module? string For a parameter of a module, which has a `declaration` and limits instead.
---@field declaration? Declaration
---@field min? number|false
---@field max? number|false

local DECLARABLE = check.set("Choice Mandatory number string boolean function")

---Checks the declarations of a Model, and lists them in order.
---@param declarations table
---@param group? string
---@param list? Parameter[]
---@return Parameter[]
function parameters.list(declarations, group, list)
	list = list or {}
	for _, key in ipairs(order.keys(declarations)) do
		if type(key) ~= "string" then
			errors.fail(
				"every parameter" .. (group and " in '" .. group .. "'" or "") .. " needs a name",
				"for a list of options, use Choice{...}"
			)
		end
		local declared, name = declarations[key], group and group .. "." .. key or key
		if kind(declared) == "table" and not group then
			parameters.list(declared, key, list)
		elseif DECLARABLE[kind(declared)] then
			list[#list + 1] = { name = name, group = group, key = key, declared = declared }
		else
			errors.fail("parameter '" .. name .. "' cannot be a " .. kind(declared), "make it inside 'init'")
		end
	end
	return list
end

---Whether a parameter is declared as file patterns, such as `"*.csv;*.shp"`.
---@param declared any
---@return boolean
local function isFilePattern(declared) return type(declared) == "string" and declared:find("^%*%.") ~= nil end

---@param declared any
---@return any
function parameters.default(declared)
	if kind(declared) == "Mandatory" or isFilePattern(declared) then return nil end
	if kind(declared) == "Choice" then return declared.default end
	return declared
end

---The type of the values that a parameter is given.
---@param declared any
---@return string
function parameters.type(declared)
	if isFilePattern(declared) then return "File" end
	return kind(declared) == "Mandatory" and declared.value or kind(parameters.default(declared))
end

---Whether it is a Choice of named values, such as `Choice{slow = 0.1, fast = 2}`.
---@param declared any
---@return boolean
local function hasNames(declared)
	return kind(declared) == "Choice" and declared.values ~= nil and declared.values[1] == nil
end

---@param choice Choice
---@return table<any, any>? options The values that may be given, as keys.
local function optionsOf(choice)
	if hasNames(choice) then return choice.values end
	if choice.step or not choice.values then return nil end
	local options = {}
	for _, value in ipairs(choice.values) do
		options[value] = true
	end
	return options
end

---What a parameter accepts, in words.
---@param declared any
---@return string
function parameters.accepts(declared)
	if isFilePattern(declared) then return "a file like " .. declared end
	if kind(declared) ~= "Choice" then
		return parameters.type(declared) == "boolean" and "true or false" or "a " .. parameters.type(declared)
	end
	local options = optionsOf(declared)
	if options then return "one of " .. check.list(options) end
	local from, to = declared.min and " from " .. declared.min, declared.max and " up to " .. declared.max
	return "a number"
		.. (from or "")
		.. (to or "")
		.. (declared.step and " in steps of " .. declared.step or "")
end

---@param declared any
---@param value any
---@return boolean
local function fits(declared, value)
	if isFilePattern(declared) and (kind(value) == "string" or kind(value) == "File") then
		return (declared:lower() .. ";"):find(
			"*" .. (tostring(value):lower():match("%.[^./]*$") or "?") .. ";",
			1,
			true
		) ~= nil
	end
	if kind(value) ~= parameters.type(declared) then return false end
	if kind(declared) ~= "Choice" then return true end
	local options = optionsOf(declared)
	if options then return options[value] ~= nil end
	return value >= (declared.min or -math.huge)
		and value <= (declared.max or math.huge)
		and not (declared.step and select(2, check.steps(value, declared.min, declared.step)))
end

---Calls `refuse` with a message and a hint unless a value suits a parameter.
---@param parameter Parameter
---@param value any
---@param refuse fun(message: string, help?: string)
function parameters.check(parameter, value, refuse)
	local declared = parameter.declared
	if fits(declared, value) then return end
	local start = "parameter '" .. parameter.name .. "' "
	if value == nil then refuse(start .. "is missing; it must be " .. parameters.accepts(declared)) end
	local help = kind(declared) == "Choice" and errors.suggest(value, optionsOf(declared) or {}) or nil
	refuse(start .. "must be " .. parameters.accepts(declared) .. ", not " .. display.brief(value), help)
end

---The value that an instance stores for one that was given.
---@param declared any
---@param value any
---@return any
function parameters.resolve(declared, value)
	if isFilePattern(declared) then return require("system.file").source("file", value) end
	if hasNames(declared) then return declared.values[value] end
	return value
end

return parameters
