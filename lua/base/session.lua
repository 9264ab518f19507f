-- The old names of what now has other homes. It goes with its last user.

local host = require("base.host")
local script = require("base.script")

---@type any
local session = {
	initialDir = host.initialDir,
	beforeRun = function() end,
	lasting = {},
}

local function driver() return require("model.registry").driver end

local GET = {
	script = function() return script.path end,
	folder = function() return script.folder end,
	round = function() return require("base.check").tolerance end,
	isMuted = require("base.console").isMuted,
	hidesPictures = function() return not require("system.preferences").graphics end,
	instantiate = function() return require("model.model").instantiate end,
	resumable = function() return driver().substitute end,
	pause = function() return driver().drive end,
	attend = function() return driver().attend end,
}

local SET = {
	round = function(value) require("base.check").tolerance = value end,
	isMuted = require("base.console").mute,
	hidesPictures = function(value) require("system.preferences").graphics = not value end,
	resumable = function(value) driver().substitute = value end,
	pause = function(value) driver().drive = value end,
}

return setmetatable(session, {
	__index = function(_, key) return GET[key] and GET[key]() end,
	__newindex = function(_, key, value)
		if SET[key] then return SET[key](value) end
		rawset(session, key, value)
	end,
})
