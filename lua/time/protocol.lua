---@meta
-- The private fields that this floor shares with those above it.

---@class Runnable Something in which an Environment looks for Timers.
---@field timer_? Timer The Timer that calls `execute`, in an instance of a Model that made no Timer itself.
