---@meta
-- The private fields that every floor may use. Any other name that ends in `_` belongs to one folder.

---@class ApiObject
---@field type_ string What TerraME's `type` gives for the object.
---@field serial_ integer Its place in the order of creation, from `object.serial`.
---@field whole_? fun(self: table): table A copy that also has the inherited attributes. See `object.shown`.
---@field unit_? string What `#object` counts, such as "cell". It is printed with the count.

---What the metatable of an object may have, if some of the object's fields are not in its table.
---@class ApiMetatable
---@field hiddenKeys_? fun(self: table): any[] The keys of those fields.
---@field hidden_? fun(self: table, key: any, isGlance?: boolean): any The value of one. See `object.raw`.
---@field pin_? fun(self: table) Makes them ordinary fields for good. See `object.pin`.
---@field rawset_? fun(self: table, key: any, value: any) Called before a model's `rawset` on the object.
---@field stored_? string The tag of the object's stored form. See `base.forms`.
