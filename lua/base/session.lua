-- What the parts of the API need to know about the run as a whole.

local host = require("base.host")

---@class Session
---@field folder string The main script's folder, with its separator.
---@field usesPast boolean Whether any loaded source reads `past`.
---@field keepsPast boolean Whether the model could tell that `past` tables are reused.
---@field nilOperand? string The name of the nil that is about to be concatenated.
---@field beforeRun fun() Called whenever a Timer starts to run.
---@field pause? fun(schedule: Schedule, finalTime: number) Called before the events of an outermost run.
---@field instance? ModelInstance The latest to start running.
---@field initialDir string The working folder when the run started.
---@field hidesPictures? boolean Whether new pictures are left out of the results.
---@field afterScript? fun() Called when the script has ended.
---@field namesGif? boolean Whether the model or its parameters name a GIF, which needs every Map's film.
local session = {
	folder = "",
	initialDir = host.initialDir,
	usesPast = false,
	keepsPast = not host.settings.inline,
	beforeRun = function() end,
	---Numbers closer than this count as equal in arguments.
	round = 1e-5,
}

---Notes the main script.
---@param path string
function session.enter(path) session.folder = path:match("^.*[/\\]") or "" end

---The folder and the name of the package that the main script is in, if it is in one.
---@return string?
---@return string?
function session.package()
	local start = session.folder:find("^/") and session.folder
		or (session.initialDir .. "/" .. session.folder)
	local folder = Directory(start) .. ""
	while folder:find("[^/]/") do
		if isFile(folder .. "description.lua") then return folder, folder:match("([^/]*)/$") end
		folder = folder:gsub("[^/]*/$", "")
	end
end

return session
