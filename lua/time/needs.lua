---@meta
-- What this folder needs from the floors above it. `wiring/time.lua` supplies it.

---@class TimeNeeds
---@field readNeighborhood fun(environment: Environment, options: table) Links two of its spaces, as a file says.
