-- The API's functions and tables, to which a snapshot refers by the names that a model uses for them.
--
-- Some of them reach outside the run: they start programs, load code, or change files.
-- A file alone must not be able to hand one of those to the model.

local check = require("base.check")
local forms = require("base.forms")
local loading = require("language.loading")
local object = require("base.object")
local order = require("base.order")
local originals = require("language.originals")
local sources = require("snapshot.sources")

local names = {}

local api = getfenv(1)

---What only computes, by its name, its library or class, or the folder that defines it.
local HARMLESS = check.set([[
	_G assert collectgarbage error getmetatable ipairs next pairs pcall print rawequal rawget rawlen rawset select
	setmetatable tonumber tostring type unpack xpcall bit coroutine math string table utf8
	io.stderr io.stdout io.type io.write os.clock os.date os.difftime os.time
	delay isDirectory isFile isLoaded Profiler Profiler_ sessionInfo DataFrame DataFrame_ Simulation_]])
local HARMLESS_FOLDERS =
	check.set("base random store collections space agents placement time raster observe model compat")

---The exceptions to those, which write files.
local WRITERS = check.set("Log save eventDiagram objectDiagram moduleDiagram")

local HAS_IDENTITY = check.set("table function userdata")

---@class Names
---@field nameOf table<any, string>
---@field values table<string, any>

---All the names, as they are now. Where a value has several, the shortest is stored.
---@return Names
function names.all()
	local self = { nameOf = {}, values = {} }
	local function add(name, value)
		if not HAS_IDENTITY[type(value)] then return end
		local other = self.nameOf[value]
		if not other or #name < #other or #name == #other and name < other then self.nameOf[value] = name end
		self.values[name] = value
	end
	for owner, original in pairs(originals.tables) do
		add(owner, original.live)
		for key, value in pairs(original.members) do
			if owner == "_G" then
				add(key, value)
				-- A global that few models use is a stub, until its module has been loaded.
				if rawequal(rawget(_G, key), rawget(api, key)) then add(key, rawget(api, key)) end
			elseif owner ~= "package.loaded" and not object.isPrivate(key) then
				add(owner .. "." .. key, value)
			end
		end
	end
	for name, value in pairs(forms.constants) do
		add(name, value)
	end
	return self
end

---Whether any file may name something.
---@param name string
---@return boolean
function names.isHarmless(name)
	local owner, key = name:match("^([%w_]*)%.?([%w_]*)")
	if WRITERS[owner] or WRITERS[key] then return false end
	if HARMLESS[name] or HARMLESS[owner] or forms.constants[name] or name == "outside" then return true end
	-- A class goes by its constructor.
	local defined = api[owner:gsub("_$", "")]
	local source = type(defined) == "function" and debug.getinfo(defined, "S").source or ""
	return HARMLESS_FOLDERS[source:match("^=terrars:(%a+)%.")] == true
end

---@param known Names
---@return fun(value: any): boolean isRestricted Whether a value is one of the API's that is not harmless.
function names.restrictedIn(known)
	return function(value) return known.nameOf[value] ~= nil and not names.isHarmless(known.nameOf[value]) end
end

---Whether a source has an expression as a value, and does not just call it or look into it.
---@param source string
---@param pattern string
---@return boolean
local function hasAsValue(source, pattern)
	for start, following in (source .. "\n;"):gmatch("()%f[%w_]" .. pattern .. "%f[^%w_]%s*(%S)") do
		local before = source:sub(math.max(start - 200, 1), start - 1):match("%S*%f[%s%z]%s*$") or ""
		local word = before:match("%S*")
		local startsValue = word:find("[=,{(]$") or word == "or" or word == "and" or word == "return"
		if startsValue and not following:find("[.:({[\"']") then return true end
	end
	return false
end

---Whether the model's own source keeps something in a variable or a table, as `local open = io.open` does.
---A checkpoint may then give it back, since the model has it anyway.
---@param name string
---@return boolean
function names.isKeptByModel(name)
	local owner, key = name:match("^([%w_]*)%.?([%w_]*)")
	local holder = object.isPrivate(owner) and "[%w_.]+" or owner
	for _, loaded in pairs(loading.chunks) do
		local function keeps(word, pattern)
			return sources.uses(loaded, word) and hasAsValue(loaded.source, pattern)
		end
		if keeps(owner, owner) or key ~= "" and keeps(key, holder .. "%." .. key) then return true end
	end
	return false
end

---Whether the model's own source can get hold of `_G`, or of a table that inherits from it. If not, a
---checkpoint does not give it one, since an Event or a Chart could call any function through that.
---@return boolean
function names.areGlobalsKeptByModel()
	for word in pairs(check.set("_G load loadfile getLuaFile getPackage")) do
		if sources.anyUses(word) then return true end
	end
	for _, loaded in pairs(loading.chunks) do
		if loaded.source:find("%f[%w_]_ENV%f[^%w_]") then return true end
	end
	return false
end

---@class Change Something that a model has put in the globals, a library or a class.
---@field owner string
---@field key any
---@field value any

---@return Change[]
function names.changes()
	local changes = {}
	for _, owner in ipairs(order.keys(originals.tables)) do
		local original = originals.tables[owner]
		for key, value in next, original.live do
			local isOurs = rawequal(value, original.members[key])
				or owner == "_G" and key ~= "_G" and rawequal(value, rawget(api, key)) and HAS_IDENTITY[type(
					value
				)]
				or owner ~= "_G" and not HAS_IDENTITY[type(value)] and object.isPrivate(key)
			if not isOurs then changes[#changes + 1] = { owner = owner, key = key, value = value } end
		end
	end
	return changes
end

---Makes a change again. One to `package` could lead `require` to other code, so the model's source must use that too.
---@param change Change
function names.apply(change)
	local isOfPackage = change.owner == "package" or change.owner == "_G" and change.key == "package"
	if isOfPackage and not sources.anyUses("package") then return end
	rawset(originals.tables[change.owner].live, change.key, change.value)
end

---Removes what a change has added, unless it stands in the place of something of the API's.
---@param change Change
function names.forget(change)
	local original = originals.tables[change.owner]
	if original.members[change.key] == nil then rawset(original.live, change.key, nil) end
end

return names
