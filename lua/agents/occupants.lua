-- This module has moved.

return require("placement.occupants")
