---@meta
-- What this folder needs from the floors above it. `wiring/raster.lua` supplies it.

---@class RasterNeeds
---@field rasterOfCells fun(cells: Cells, name: string): Raster
