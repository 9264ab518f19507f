---@meta
-- The private fields of agents that higher floors use.

---@class Agent
---@field dead_ boolean Whether it has died. A dead agent has lost all that it inherited.
---@field cell_? Cell Its cell in the default placement. A newborn's table has room for it.
---@field seat_? integer Its seat there.
---@field vacate_ fun(agent: Agent) Takes it out of every cell and space. `lua/placement` gives this and the next two.
---@field joinParent_ fun(child: Agent, parent: Agent, attributes?: table) Puts a newborn where its parent is.
---@field joinSociety_ fun(newcomer: Agent, society: Society) Lets it take part in the placements of its new Society.

---@class Cell
---@field openAgents_ Opener Opens the loop of `forEachAgent`. `lua/placement` gives it.
