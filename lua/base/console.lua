-- Whether what the model prints reaches the user.
--
-- It is muted while a script runs for some other purpose than its results, such as listing its
-- parameters or getting back to the run that a checkpoint holds.

local console = {}

local isMuted = false

---@param wanted? boolean
function console.mute(wanted) isMuted = wanted or false end

---@return boolean
function console.isMuted() return isMuted end

return console
