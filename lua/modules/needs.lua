---@meta
-- What this folder needs from the floors above it. `wiring/modules.lua` supplies it.

---@class ModulesNeeds
---@field loadObject fun(path: string): any Reads a `.trs` file.
---@field saveObject fun(path: string, name: string, value: any) Writes one. Messages call the value `name`.
---@field saveRun fun(subject: table, header: table) Writes a checkpoint.
---@field restoreRun fun(subject: table): Core Puts back the state that a checkpoint holds.
---@field fireWithCheckpoints fun(plan: table, waiting: Schedule, finalTime: number) Fires events, and calls `plan.save` when a checkpoint is due.
