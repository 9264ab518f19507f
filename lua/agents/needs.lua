---@meta
-- What agents need of higher floors. `wiring/agents.lua` gives it.

---@class AgentsNeeds
---@field readAgents fun(options: table): {file: any, rows: integer, names: string[]}, fun(row: integer): table Reads the file of a Society, and gives a function for the attributes in each row.
