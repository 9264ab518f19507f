---@meta
-- The private fields that every floor may use. Any other name that ends in `_` belongs to one folder.

---@class ApiObject
---@field type_ string What TerraME's `type` gives for the object.
---@field serial_ integer Its place in the order of creation, from `object.serial`.
---@field unit_? string What `#object` counts, such as "cell". It is printed with the count.
