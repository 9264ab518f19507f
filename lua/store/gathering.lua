-- Reads attributes out of a list of tables, into columns.
--
-- A long list is far larger than the processor's cache. So all the attributes of a few tables are
-- read before the next few, and each table is fetched from memory once.

local column = require("store.column")
local loopCopies = require("base.loop_copies")
local native = require("base.native")

local encode = column.encode

local gathering = {}

---@alias Reader fun(owner: table, name: any): any

---@class Gathering
---@field objects table[]
---@field [integer] {name: any, read: Reader, column: Column}

local BATCH = 256

local copierFor = loopCopies(function()
	return function(wanted, objects, first, last, buffer)
		local into, name, read = wanted.column, wanted.name, wanted.read
		for at = first, last do
			local place = 2 * (at - first)
			buffer[place + 1], buffer[place + 2] = encode(into, (read(objects[at], name)))
		end
		native.column_extend(into.handle, buffer, last - first + 1)
	end
end)

---@param objects table[]
---@return Gathering
function gathering.new(objects) return { objects = objects } end

---@type Reader
local function index(owner, name) return owner[name] end

---Asks for one attribute. The column stays empty until `gathering.run`.
---@param self Gathering
---@param name any
---@param read? Reader Default: `owner[name]`.
---@return Column
function gathering.add(self, name, read)
	self[#self + 1] = { name = name, read = read or index, column = column.reserve(#self.objects) }
	return self[#self].column
end

---Fills the columns. The collector does not learn of their size, so keep them or clear them.
---@param self Gathering
---@param visit? fun(first: integer, last: integer) Looks at some of the objects while they are in the cache.
function gathering.run(self, visit)
	local objects, count = self.objects, #self.objects
	local buffer, copiers = native.buffer(2 * math.min(count, BATCH)), {}
	for at, wanted in ipairs(self) do
		copiers[at] = copierFor(wanted.read)
	end
	for first = 1, count, BATCH do
		local last = math.min(first + BATCH - 1, count)
		if visit then visit(first, last) end
		for at, wanted in ipairs(self) do
			copiers[at](wanted, objects, first, last, buffer)
		end
	end
end

---Frees the columns' rows now, rather than at the collector's next run.
---@param self Gathering
function gathering.clear(self)
	for _, wanted in ipairs(self) do
		column.clear(wanted.column)
	end
end

---One attribute of each object of a list.
---@param objects table[]
---@param name any
---@param read? Reader
---@return Column
function gathering.column(objects, name, read)
	local self = gathering.new(objects)
	local values = gathering.add(self, name, read)
	gathering.run(self)
	return (column.weigh(values))
end

return gathering
