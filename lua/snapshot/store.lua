-- `.trs` files, which hold any one object.

local errors = require("base.errors")
local metatables = require("base.metatables")
local names = require("snapshot.names")
local read = require("snapshot.reader")
local service = require("base.service")
local write = require("snapshot.writer")

local store = {}

---@param path string
---@param name string What messages call the value.
---@param value any
function store.save(path, name, value)
	metatables.without(function(replacements)
		local writer =
			write({ file = path, names = names.all(), isCheckpoint = false, replacements = replacements })
		writer.store(name, value)
		writer.finish(writer.saving.as("Object", { value = value }) --[[@as table]], {})
	end)
end

---@param path string
---@return any
function store.load(path)
	local header, value = service.readHeader(path), nil
	if type(header) == "table" and (header.run or header.simulation) then
		errors.fail("'" .. path .. "' is a checkpoint, not an object")
	end
	read({
		file = path,
		names = names.all(),
		isCheckpoint = false,
		mayHaveMoved = function() return true end,
		use = function(root) value = root.value end,
	})
	return value
end

return store
