---@meta
-- The private fields by which a cell lets translated source read its `past`. See `helpers.peek`.

---@class PastOwner
---@field unsharedPast_? table|false Its `past`, for as long as the model has never held that table.
---@field lendPast_? fun(self: table): table? In its metatable: gives a `past` that is valid only for one immediate read.
