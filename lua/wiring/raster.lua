-- Lets a Raster be made of the cells of a space.

---@type RasterNeeds
return {
	rasterOfCells = function(cells, name) return require("data.saving").toRaster(cells, name) end,
}
