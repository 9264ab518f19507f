---@meta
-- The private fields of anything that has a picture. Higher floors both define and read them.

---@class Pictured
---@field picture_? fun(self: any, isLive?: boolean, isUnfinished?: boolean): table Describes the picture for Rust to draw. `isLive` leaves out earlier frames, and `isUnfinished` skips what fails to be read after an error.
---@field exhibit_? string The stem of its files among the results. Default: its type.
