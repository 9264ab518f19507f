-- Turns values into text for `print` and for messages. The text is the same in every process.

local object = require("base.object")
local order = require("base.order")

local display = {}

---LuaJIT writes numbers from `ROUNDED` up with an exponent, although whole ones are exact up to `EXACT`.
local EXACT = 2 ^ 53
local ROUNDED = 1e14
local KEYWORDS = " and break do else elseif end false for function goto if in local nil not or repeat return "
	.. "then true until while "

---A number as Lua 5.3 would write it if it were an integer: with all its digits and no `-0`.
---Any other value comes back as it is.
---@param value any
---@return any
function display.plain(value)
	if type(value) ~= "number" then return value end
	local size = math.abs(value)
	if size >= ROUNDED and size <= EXACT and value % 1 == 0 then return string.format("%.0f", value) end
	return value + 0
end

---@param key any
---@return string
local function label(key)
	if type(key) == "string" and key:find("^[%a_][%w_]*$") and not KEYWORDS:find(" " .. key .. " ") then
		return key
	end
	return "[" .. display.brief(key) .. "]"
end

display.label = label

---A name such as `birthRate` or `birth_rate` as "Birth Rate".
---@param name string
---@return string
function display.caption(name)
	return (
		name:gsub("(%l)([%u%d])", "%1 %2")
			:gsub("_", " ")
			:gsub("%f[%w\128-\255]%l", string.upper)
			:gsub("%s+$", "")
	)
end

---A value in a few words: a literal, or else its type.
---@param value any
---@return string
function display.brief(value)
	local kind = type(value)
	if kind == "string" then return (string.format("%q", value):gsub("\\\n", "\\n")) end
	if kind == "number" or kind == "boolean" or kind == "nil" then return tostring(display.plain(value)) end
	return object.kind(value)
end

---An object on one line: its type, its size if it has one, and its simple attributes.
---@param value table
---@return string
function display.summary(value)
	local parts, fields = {}, object.shown(value)
	for _, key in ipairs(order.keys(fields)) do
		local field = object.raw(fields, key, true)
		if type(field) ~= "table" and type(field) ~= "function" then
			parts[#parts + 1] = label(key) .. " = " .. display.brief(field)
		end
	end
	local size = value.unit_ and string.format(" of %d %s%s", #value, value.unit_, #value == 1 and "" or "s")
	local list = (parts[1] or not size) and (size and " {" or "{") .. table.concat(parts, ", ") .. "}"
	return object.kind(value) .. (size or "") .. (list or "")
end

---@param value any
---@param indent string
---@param open table<table, true> The tables being written, to stop at a cycle.
---@param isExact? boolean
---@return string
local function dump(value, indent, open, isExact)
	if isExact and type(value) == "number" and tonumber(tostring(value)) ~= value then
		return value == value and string.format("%.17g", value) or "0 / 0"
	elseif isExact and type(value) == "number" and math.abs(value) == math.huge then
		return value > 0 and "math.huge" or "-math.huge"
	end
	if type(value) ~= "table" then
		return type(value) == "function" and '"function"' or display.brief(value)
	end
	if open[value] then return '"<cycle>"' end
	if next(open) and object.is(value) then return display.brief(tostring(value)) end

	open[value] = true
	local lines, inner, position, fields = {}, indent .. "    ", 1, object.shown(value)
	for _, key in ipairs(order.keys(fields)) do
		local name = key == position and "" or label(key) .. " = "
		if key == position then position = position + 1 end
		lines[#lines + 1] = inner .. name .. dump(object.raw(fields, key), inner, open, isExact)
	end
	open[value] = nil

	local kind = object.kind(value)
	local body = lines[1] and "{\n" .. table.concat(lines, ",\n") .. "\n" .. indent .. "}" or "{}"
	return kind == "table" and body or kind .. body
end

---A value as Lua source, with one line for each field of a table.
---@param value any
---@param indent? string What to put before every line but the first.
---@param isExact? boolean Whether numbers get all the digits that they need to be read back.
---@return string
function display.dump(value, indent, isExact) return dump(value, indent or "", {}, isExact) end

---What `print` shows for a value.
---@param value any
---@return string
function display.text(value)
	local meta = getmetatable(value)
	if type(value) == "table" and not (type(meta) == "table" and meta.__tostring) then
		return display.dump(value)
	end
	return tostring(display.plain(value))
end

return display
