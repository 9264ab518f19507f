---@meta
-- The private field of cells and spaces that the floors above may read.

---@class InCellStore
---@field store_ CellStore The store of a CellularSpace, or the one that a Cell is in.
