-- This module has moved.

return require("agents.agent_list")
