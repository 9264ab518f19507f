-- `.trs` files, which hold any one object.

local catalogue = require("snapshot.catalogue")
local errors = require("base.errors")
local object = require("base.object")
local read = require("snapshot.reader")
local service = require("base.service")
local write = require("snapshot.writer")

local store = {}

---@param path string
---@param name string What messages call the value.
---@param value any
function store.save(path, name, value)
	local writer = write({ catalogue = catalogue.take(), file = path, omit = "observers_" })
	writer.finish({ value = writer.store(name, value), serial = object.serial(0) })
end

---@param path string
---@return any
function store.load(path)
	if not service.readHeader(path).value then
		errors.fail("'" .. path .. "' is a checkpoint, not an object")
	end
	local known = catalogue.take()
	local objects, header =
		read({ catalogue = known, file = path, isLenient = true, mayHaveMoved = function() return true end })

	-- Its objects are younger than all that are here.
	local shift, own = object.serial(header.serial), known.names
	for id = 4, header.objects do
		local serial = type(objects[id]) == "table"
			and not own[objects[id]]
			and rawget(objects[id], "serial_")
		if serial then objects[id].serial_ = serial + shift end
	end
	return objects[header.value][1]
end

return store
