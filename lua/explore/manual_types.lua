-- The types that the reference names and that have no constructor, such as Message.

local annotations = require("explore.annotations")
local host = require("base.host")
local order = require("base.order")

local manualTypes = {}

---A class or an alias, as the first source that declares it describes it.
---@param sources table<string, string>
---@param name string
---@return Entry?
local function declared(sources, name)
	for _, source in order.pairs(sources) do
		local self = { name = name, call = name, text = {}, parts = {} }
		local parents, after = source:match("\n%-%-%-@class " .. name .. "%f[%W]([^\n]*)\n()")
		local meaning, aliasEnd = source:match("\n%-%-%-@alias " .. name .. " ([^\n]*)\n()")
		if meaning then
			annotations.addComment(self, source, aliasEnd)
			self.parts = { annotations.partOf("stands for", meaning) }
			return self
		elseif parents then
			while source:find("^%-%-%-@field", after) do
				after = source:find("\n", after) + 1
			end
			annotations.addComment(self, source, after)
			local inherited = parents:match("%u%a*Options")
			self.parts[#self.parts + 1] = inherited and annotations.partOf("also", inherited)
			return self
		end
	end
end

---The types that some entries mention, directly or through other types. A type that has entries of
---its own, such as a constructor or methods, is left out.
---@param entries Entry[]
---@param wanted? string A type to include even if it has methods among the entries.
---@return Entry[] named In the order of their names.
function manualTypes.namedBy(entries, wanted)
	local sources, found, seen = host.apiSources(), {}, {}
	for _, entry in ipairs(entries) do
		seen[entry.owner or entry.name] = entry.owner ~= wanted or not wanted
	end
	local function visit(entry)
		for _, part in ipairs(entry.parts) do
			for name in part.type:gsub('"[^"]*"', ""):gmatch("%f[%w]%u%w+") do
				if not seen[name] then
					seen[name], found[name] = true, declared(sources, name)
					if found[name] then visit(found[name]) end
				end
			end
		end
	end
	for _, entry in ipairs(entries) do
		visit(entry)
	end

	local named = {}
	for at, name in ipairs(order.keys(found)) do
		named[at] = found[name]
	end
	return named
end

return manualTypes
