-- What the parts of the API need to know about the run as a whole.

local host = require("base.host")
local object = require("base.object")

---State of the API that a checkpoint must hold, and that no model can reach.
---@class Lasting
---@field isOfScript? boolean Whether only a checkpoint of the whole script holds it.
---@field save fun(): any
---@field restore fun(saved: any, relocate: fun(path: string): string)

---@class Session
---@field script? string The main script's path.
---@field given table The globals as the API gave them to the model.
---@field hasRun? boolean Whether any Timer has started to run.
---@field isMuted? boolean Whether what the model prints is dropped.
---@field context? fun(): string? What is going on, for an error message.
---@field instantiate? function What makes an instance of a Model.
---@field resumable? fun(run: any, finalTime: number): any, number Swaps a run that is starting for one in a checkpoint.
---@field lasting table<string, Lasting>
---@field folder string The main script's folder, with its separator.
---@field usesPast boolean Whether any loaded source reads `past`.
---@field keepsPast boolean Whether the model could tell that `past` tables are reused.
---@field beforeRun fun() Called whenever a Timer starts to run.
---@field pause? fun(schedule: Schedule, finalTime: number) Called before the events of an outermost run.
---@field attend? fun() Called now and then during a long event, so that the viewer can stop it.
---@field instance? table The latest instance to start running, or the objects of the latest simulation.
---@field initialDir string The working folder when the run started.
---@field hidesPictures? boolean Whether new pictures are left out of the results.
---@field afterScript? fun(isUnfinished?: boolean) Called when the script has ended.
local session = {
	folder = "",
	initialDir = host.initialDir,
	usesPast = false,
	keepsPast = not host.settings.inline,
	beforeRun = function() end,
	lasting = {},
	---Numbers closer than this count as equal in arguments.
	round = 1e-5,
}

---Notes the main script.
---@param path string
function session.enter(path)
	session.script, session.folder = path, path:match("^.*[/\\]") or ""
end

session.lasting.session = {
	save = function()
		---@type table<string, any>
		local saved = { serial = object.serial(0), directory = require("base.service").currentDir() }
		for _, key in ipairs({ "usesPast", "keepsPast", "hidesPictures", "round" }) do
			saved[key] = session[key]
		end
		return saved
	end,
	restore = function(saved, relocate)
		object.serial(math.max(saved.serial - object.serial(0), 0))
		require("base.service").setCurrentDir(relocate(saved.directory))
		session.usesPast, session.keepsPast = saved.usesPast, saved.keepsPast or session.keepsPast
		session.hidesPictures, session.round = saved.hidesPictures, saved.round
	end,
}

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
