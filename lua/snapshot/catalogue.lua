-- Names for the API's own objects, to which a snapshot refers instead of copying them.
--
-- A fresh state surveys the API, and lists the steps that lead to each object. Taking the
-- same steps here finds the same objects, and none of the model's.

local host = require("base.host")
local object = require("base.object")
local order = require("base.order")
local places = require("snapshot.places")
local service = require("base.service")
local session = require("base.session")
local util = require("jit.util") ---@type any

local catalogue = {}

local api = getfenv(1)

---What no snapshot may lead to.
local HIDDEN = { [api] = true, [host] = true, [require("ffi")] = true, [util] = true }

---@class Step
---@field from? integer The step that leads to the owner.
---@field via "given"|"global"|"module"|"field"|"meta"|"upvalue"|"iterator"
---@field key string
---@field name string
---@field mark string Tells the object from one that a model has put in its place.

---The modules whose objects a model can come to hold.
---@return string[]
local function loadAll()
	local names = {}
	for _, name in ipairs(order.keys(host.apiSources())) do
		local folder = name:match("^%a+")
		local isTool = folder == "explore"
			or folder == "snapshot"
			or folder == "experiment"
			or folder == "verify" and name ~= "verify.unit_test"
		if not isTool and name ~= "base.host" then names[#names + 1] = require(name) and name end
	end
	return names
end

catalogue.loadAll = loadAll

---@param value any
---@return string
local function markOf(value)
	if type(value) ~= "function" then return type(value) end
	local info = util.funcinfo(value)
	return info.proto and info.source .. ":" .. info.linedefined or "built-in " .. (info.ffid or "")
end

---@param closure function
---@param name string
---@return integer
local function upvalueIndex(closure, name)
	for at, other in ipairs(places.upvalues(closure)) do
		if other == name then return at end
	end
	return 0
end

---@type table<string, fun(owner: any, key: string): any>
local FOLLOW = {
	given = function(_, key) return session.given[key] end,
	global = function(_, key) return rawget(api, key) end,
	module = function(_, key) return require(key) end,
	iterator = function() return (ipairs({})) end,
	field = rawget,
	meta = debug.getmetatable,
	upvalue = function(owner, key) return (select(2, debug.getupvalue(owner, upvalueIndex(owner, key)))) end,
}

local HAS_IDENTITY = { table = true, ["function"] = true, userdata = true, cdata = true }

---Lists the steps to every object of the API, shortest first. Call it in a fresh state.
---@return Step[]
function catalogue.survey()
	local modules, steps, values = loadAll(), {}, {}
	local seen = object.extend({ [_G] = true, [session.given] = true }, HIDDEN)
	local function add(from, via, key, name)
		local value = FOLLOW[via](values[from], key)
		if not (HAS_IDENTITY[type(value)] or via == "upvalue") then return end
		steps[#steps + 1] = { from = from, via = via, key = key, name = name, mark = markOf(value) }
		values[#steps] = value
	end

	for _, key in ipairs(order.keys(session.given)) do
		add(nil, "given", key, "_G." .. key)
	end
	for _, key in ipairs(order.keys(api)) do
		if key:find("_$") or session.given[key] and markOf(api[key]):find("^=") then
			add(nil, "global", key, key)
		end
	end
	for _, name in ipairs(modules) do
		add(nil, "module", name, name .. ":")
	end
	add(nil, "iterator", "", "ipairs()")

	for at, step in ipairs(steps) do
		local value = values[at]
		if type(value) == "table" and not seen[value] then
			local keys = {}
			for key in next, value do
				if type(key) == "string" then keys[#keys + 1] = key end
			end
			table.sort(keys)
			for _, key in ipairs(keys) do
				add(at, "field", key, step.name .. "." .. key)
			end
			add(at, "meta", "", step.name .. "^")
		elseif type(value) == "function" and not seen[value] and step.mark:find("^=") then
			local site, written = places.locate(value)
			for _, key in ipairs(written and places.upvalues(value) or {}) do
				local isShared = site and written and written.shared[key]
				add(
					at,
					"upvalue",
					key,
					isShared and site and site.module .. ":" .. key or step.name .. "^" .. key
				)
			end
		end
		if HAS_IDENTITY[type(value)] then seen[value] = true end
	end
	return steps
end

---@class Catalogue
---@field names table<any, string>
---@field objects table<string, any>
---@field holders table<string, [function, integer]> A closure that has a module's local, and its index there.
---@field open table<table, table> The tables that models add to, each with what the API put in it.

local steps ---@type Step[]?

---The API's objects in this state, as they are now.
---@return Catalogue
function catalogue.take()
	loadAll()
	steps = steps or service.surveyApi(host.settings)
	local self =
		{ names = { [_G] = "_G" }, objects = { _G = _G }, holders = {}, open = { [_G] = session.given } }
	local values = {}
	for at, step in ipairs(steps) do
		local owner = values[step.from]
		local value = (owner or not step.from) and FOLLOW[step.via](owner, step.key)
		if owner and step.via == "upvalue" then
			self.holders[step.name] = { owner, upvalueIndex(owner, step.key) }
		end
		if HAS_IDENTITY[type(value)] and not HIDDEN[value] and markOf(value) == step.mark then
			values[at], self.objects[step.name], self.names[value] =
				value, value, self.names[value] or step.name
			if
				type(value) == "table" and (not step.from and step.via ~= "module" or value == package.loaded)
			then
				self.open[value] = self.open[value] or {}
			end
			if step.via == "field" and self.open[owner] then self.open[owner][step.key] = value end
		end
	end
	return self
end

---What a model has added to the globals, the libraries and the classes, or changed in them.
---@param self Catalogue
---@return {owner: table, key: any, value: any}[]
function catalogue.changes(self)
	local changes = {}
	for owner, original in pairs(self.open) do
		for key, value in next, owner do
			local isOurs = rawequal(value, original[key])
				or owner == _G and self.names[value] and rawequal(value, rawget(api, key))
				or owner ~= _G and not HAS_IDENTITY[type(value)] and object.isPrivate(key)
			if not isOurs then changes[#changes + 1] = { owner = owner, key = key, value = value } end
		end
	end
	return changes
end

return catalogue
