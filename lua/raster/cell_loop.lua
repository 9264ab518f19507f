-- Applies a Lua function to every cell of some rasters.

local native = require("base.native")
local raster = require("raster.raster")
local loopCopies = require("base.loop_copies")

local cellLoop = {}

-- Generated for each number of rasters, since a loop over them would not compile well.
local TEMPLATE = [[
local get, set, number = ...
return function(result, rule, handles)
	local width, height, target = result.xdim, result.ydim, result.pixelHandle_
	local _ %s = nil, unpack(handles)
	for row = 0, height - 1 do
		for x = 0, width - 1 do
			local index = row * width + x + 1
			%s
			set(target, index, %s and number((rule(%s x, height - 1 - row))) or 0 / 0)
		end
	end
end]]

---`loopFor(rule)(count)` is the loop for one rule and that many rasters, which LuaJIT compiles by itself.
local loopFor = loopCopies(function()
	return loopCopies(function(count)
		local function each(pattern)
			local parts = {}
			for at = 1, count do
				parts[at] = pattern:gsub("#", at)
			end
			return table.concat(parts, " ")
		end
		local source = TEMPLATE:format(
			each(", h#"),
			each("local v# = get(h#, index)"),
			each("v# == v# and") .. " true",
			each("v#,")
		)
		return assert(load(source, "=terrars:map", "t", { unpack = unpack }))(
			native.raster_get,
			native.raster_set,
			raster.number
		)
	end)
end)

---Sets each cell to `rule(values..., x, y)`, or to nodata where any of the sources has none.
---@param result Raster
---@param rule function
---@param sources Raster[]
function cellLoop.fill(result, rule, sources)
	local handles = {}
	for at, source in ipairs(sources) do
		handles[at] = source.pixelHandle_
	end
	loopFor(rule)(#sources)(result, rule, handles)
end

return cellLoop
