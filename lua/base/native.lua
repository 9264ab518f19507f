-- The functions of `src/host/bridge`, called through the FFI.
--
-- Indices start at one, and zero means none.

local ffi = require("ffi")
local host = require("base.host")

---An object of the engine, freed when Lua collects it.
---@class Handle

ffi.cdef("struct handle;")

local free = ffi.cast(host.natives.free.signature, host.natives.free.address)

---@type table<string, function>
local native = {}
local types = {}

-- A function that creates an object is wrapped, so that the collector frees the object.
for name, entry in pairs(host.natives) do
	types[entry.signature] = types[entry.signature] or ffi.typeof(entry.signature)
	local call = ffi.cast(types[entry.signature], entry.address) --[[@as function]]
	native[name] = call
	if entry.creates then
		native[name] = function(...)
			local handle = call(...)
			if handle ~= nil then
				return (
					ffi.gc(handle, free --[[@as function]])
				)
			end
		end
	end
end

---An array of numbers that a native function fills, and that Lua then reads directly. Index 0 holds its
---length.
---@param length integer
---@return any
function native.buffer(length)
	local numbers = ffi.new("double[?]", length + 1)
	numbers[0] = length
	return numbers
end

return native
