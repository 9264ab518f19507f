-- This module has moved.

return require("placement.continuous_space")
