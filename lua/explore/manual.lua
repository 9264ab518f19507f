-- Describes a function of the API from its annotations.

local host = require("base.host")
local order = require("base.order")

---The comment that ends just before a position, as a reader wants it.
---@param source string
---@param position integer
---@return string[]
local function commentBefore(source, position)
	local lines = {}
	for line in source:sub(1, position - 1):gmatch("(.-)\n") do
		local comment = line:match("^%-%-%-(.*)")
		local tag, rest = (comment or ""):match("^@(%a+) (.*)")
		if not comment then
			lines = {}
		elseif not tag then
			lines[#lines + 1] = comment
		elseif tag == "return" then
			lines[#lines + 1] = "  returns " .. rest
		elseif tag ~= "class" and not rest:find("^self ") and not rest:find("^%w+_%?? ") then
			lines[#lines + 1] = "  " .. rest
		end
	end
	return lines
end

---The source in which a function is written, and where its line starts.
---@param sources table<string, string>
---@param name string
---@param value function
---@return string?
---@return integer?
local function locate(sources, name, value)
	local info = debug.getinfo(value, "S")
	local source, position = sources[info.source:match("^=terrars:(.*)")], 1
	for _ = 2, source and info.linedefined or 0 do
		position = source:find("\n", position, true) + 1
	end
	if source and source:find("^%a", position) then return source, position end

	-- It was made by another function, and is described where it gets its name.
	for _, text in order.pairs(sources) do
		local start = text:match("\n()" .. name .. " = ")
			or text:match("\n()%u[%w_., ]-%." .. name .. "%f[, ][%w_., ]*= ")
		if start then return text, start end
	end
end

---@param sources table<string, string>
---@param label string
---@param value function
---@return string?
local function entry(sources, label, value)
	local source, position = locate(sources, label:match("[%w_]*$"), value)
	if not (source and position) then return nil end
	local lines = commentBefore(source, position)
	local class = table.concat(lines, "\n"):match("%u%a*Options")
	local fieldsEnd = class and source:match("%-%-%-@class " .. class .. ".-\n()\n")
	for _, field in ipairs(fieldsEnd and commentBefore(source, fieldsEnd) or {}) do
		lines[#lines + 1] = "  " .. field
	end
	local arguments = source:match("^function[^(]*%(([^)]*)", position)
		or source:match("^return function%(([^)]*)", position)
		or "..."
	return label .. "(" .. arguments:gsub("^self,? ?", "") .. ")\n" .. table.concat(lines, "\n")
end

---@param wanted string A global, a method, or `Type:method`.
---@return string?
return function(wanted)
	local owner, name = wanted:match("^(%a-)[.:]?([%a_][%w_]*)%(?%)?$")
	if not name then return nil end
	if not wanted:find("[.:]") then
		owner, name = "", owner .. name
	end

	local sources, entries, api = host.apiSources(), {}, getfenv(1)
	local global = owner == "" and api[name]
	if type(global) == "function" then return entry(sources, name, global) end
	for _, module in ipairs({
		"data.data_frame",
		"observe.chart",
		"observe.map",
		"raster.operations",
		"system.directory",
	}) do
		require(module)
	end
	for _, key in ipairs(order.keys(_G)) do
		local class = rawget(api, tostring(key) .. "_")
		local method = (owner == "" or owner == key) and type(class) == "table" and rawget(class, name)
		if type(method) == "function" then
			entries[#entries + 1] = entry(sources, key .. ":" .. name, method)
		end
	end
	return entries[1] and table.concat(entries, "\n\n")
end
