---@meta
-- The private fields that this floor shares with those above it.

---@class Runnable What an Environment looks into for Timers.
---@field timer_? Timer The one that terrars has made for an instance of a Model.
