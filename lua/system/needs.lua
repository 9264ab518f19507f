---@meta
-- What this folder needs from the floors above it. `wiring/system.lua` supplies it.

---@class SystemNeeds
---@field frameOf fun(rows: table): DataFrame Makes a DataFrame of what was read from a CSV file.
---@field columnsOf fun(frame: DataFrame): table The columns of a DataFrame, to write them.
---@field gisPackage fun(): table The contents of the built-in package `gis`.
