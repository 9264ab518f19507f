-- The functions of the API, as their annotations describe them.

local host = require("base.host")
local initialGlobals = require("language.initial_globals")
local object = require("base.object")
local order = require("base.order")

local annotations = {}

---One function, method or type in the manual.
---@class Entry
---@field name string
---@field owner? string The type whose method it is.
---@field call string How it is called.
---@field text string[] Its description. An example is indented.
---@field parts {name: string, type: string, text: string}[] Its arguments, results and options.

---Splits what follows a name in an annotation. A type may hold spaces, in brackets or after a colon or comma.
---@param name string
---@param rest string
---@return {name: string, type: string, text: string}
local function partOf(name, rest)
	local masked = rest
	for _, brackets in ipairs({ "%b()", "%b{}", "%b<>" }) do
		masked = masked:gsub(brackets, function(inside) return ("_"):rep(#inside) end)
	end
	local length = #masked:gsub("[:,] ", "__"):match("^%S*")
	return { name = name, type = rest:sub(1, length), text = rest:sub(length + 2) }
end

---Fills an entry from the comment that ends just before a position in a source.
---@param self Entry
---@param source string
---@param position integer
---@param isClass? boolean Whether only its fields count.
local function addComment(self, source, position, isClass)
	local lines = {}
	for line in source:sub(1, position - 1):gmatch("(.-)\n") do
		lines = line:find("^%-%-%-") and lines or {}
		lines[#lines + 1] = line:match("^%-%-%-(.*)")
	end
	for _, line in ipairs(lines) do
		local tag, rest = line:match("^@(%a+) ?(.*)")
		local name, after = (rest or ""):match("^(%S+) (.*)")
		if not tag and not isClass then
			table.insert(self.text, line)
		elseif tag == "return" or tag == "type" then
			table.insert(self.parts, partOf(tag == "type" and "signature" or "returns", rest))
		elseif (tag == "param" or tag == "field") and name ~= "self" and not name:find("_%??$") then
			table.insert(self.parts, partOf(name:find("^%[") and "others" or name, after))
		end
	end
end

annotations.addComment, annotations.partOf = addComment, partOf

---The source in which a function is written, and where its line starts.
---@param sources table<string, string>
---@param name string
---@param value function
---@return string?
---@return integer?
local function locate(sources, name, value)
	local info = debug.getinfo(value, "S")
	if info.what == "C" or info.linedefined < 0 then return nil end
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

---The entry of a function, with the fields of its options. Nil if it has no source to read.
---@param sources table<string, string>
---@param owner? string
---@param name string
---@param value function
---@return Entry?
local function entryOf(sources, owner, name, value)
	local source, position = locate(sources, name, value)
	if not (source and position) then return nil end
	local arguments = source:match("^[%a ]*function[^(\n]*%(([^)]*)", position) or "..."
	local receiver = owner and not source:find("^function [%w_]+:", position) and arguments:match("^[%w_]+")
	if receiver then arguments = arguments:gsub("^[%w_]+,? ?", "") end
	local call = (owner and owner .. ":" or "") .. name .. "(" .. arguments .. ")"
	local self = { name = name, owner = owner, call = call, text = {}, parts = {} }
	addComment(self, source, position)
	if self.parts[1] and self.parts[1].name == receiver then table.remove(self.parts, 1) end
	for _, part in ipairs(self.parts) do
		local class = part.type:match("^%u%a*Options")
		for _, text in order.pairs(class and sources or {}) do
			local fieldsEnd = text:match("%-%-%-@class " .. class .. ".-\n()\n")
			if fieldsEnd then addComment(self, text, fieldsEnd, true) end
		end
		if class then break end
	end
	return self
end

---The entries of all globals and methods, by name, with each type's methods after its constructor.
---@param wanted? string Only those of this name.
---@return Entry[]
function annotations.entries(wanted)
	local sources, api, entries, names = host.apiSources(), getfenv(1), {}, {}
	for name in pairs(initialGlobals) do
		local _ = api[name] -- This loads the module of a lazy global.
	end
	for name in pairs(api) do
		names[name:match("^(.-)_?$")] = true
	end
	local function add(owner, name, value)
		local isWanted = type(value) == "function" and not object.isPrivate(name) and (wanted or name) == name
		entries[#entries + 1] = isWanted and entryOf(sources, owner, name, value) or nil
	end
	for _, name in ipairs(order.keys(names)) do
		if initialGlobals[name] and name ~= "require" then add(nil, name, rawget(api, name)) end
		local class = rawget(api, name .. "_")
		for _, method in ipairs(class and order.keys(class) or {}) do
			add(name, method, rawget(class, method))
		end
	end
	return entries
end

return annotations
