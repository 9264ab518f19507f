---@meta
-- What this folder needs from the floors above it. `wiring/modules.lua` supplies it.

---@class ModulesNeeds
---@field loadObject fun(path: string): any Reads a `.trs` file.
---@field saveObject fun(path: string, name: string, value: any) Writes one. Messages call the value `name`.
