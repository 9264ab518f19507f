---@meta
-- The private fields by which higher floors give pictures, and ask for them.

---@class Pictured
---@field picture_? fun(self: any, isLive?: boolean, isUnfinished?: boolean): table What the services draw. A live picture has only the present, and an unfinished one does without what cannot be read.
---@field exhibit_? string The stem of its files among the results. Default: its type.
