---@meta
-- What the floor of Rasters needs from the one that knows where cells lie.

---@class RasterNeeds
---@field rasterOfCells fun(cells: Cells, name: string): Raster
