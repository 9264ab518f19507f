-- The globals as the API gives them to a model, so that they can be told from the model's own.
--
-- `init.lua` loads this when the API is complete, and before any of the model has run.

return require("base.object").extend({}, _G)
