---@meta
-- The private fields by which spaces, Societies and their selections tell this floor about their members.

---@class Collection: ApiObject
---@field members_ string The name of the list of members: `"cells"` or `"agents"`.
---@field open_ Opener Opens a loop over the members. Told which method it will call, with what, it may skip those that it has run itself.
---@field memberList_? fun(self: any): any[] The members, without handing the list to the model.
---@field column_? fun(self: any, name: any): Column? What they give for a name, if a store knows.
---@field prefetch_? fun(state: any, first: integer, last: integer) Brings some members into the cache.

---@class Observed An object that has `notify`.
---@field observers_? table[] The Charts, Maps and Logs that `notify` updates.

---A Trajectory or a Group.
---@class Selector
---@field new_ fun(options: table): any The constructor of its type.

---A Neighborhood or a SocialNetwork.
---@class LinkHolder
---@field holds_ string The type of what it links to.
---@field sorted_? boolean False while its list is not in the order in which it is seen.
---@field changed_ fun(self: any) Called before each change.
---@field settle_ fun(self: any): any[], Weights Tidies its list, and gives that and the weights.
