---@meta
-- The private fields of cells and agents that the floors above may read.

---@class Member
---@field store_ Store The store that it is in. A CellularSpace or a Society has its own there too.
---@field index_ integer Its row.
