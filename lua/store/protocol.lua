---@meta
-- The private field of cells and agents that the floors above may read.

---@class Member
---@field index_ integer Its row.
