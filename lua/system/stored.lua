-- The stored forms of Files, Directories and the run's settings. `docs/snapshots/model.md` lists their fields.

local check = require("base.check")
local directory = require("system.directory")
local file = require("system.file")
local forms = require("base.forms")
local order = require("base.order")
local packages = require("system.packages")
local preferences = require("system.preferences")

require("system.stored_files")

forms.constant("sessionInfo()", sessionInfo())
forms.constant("Profiler()", Profiler())

forms.define({
	tag = "File",
	version = 1,
	metatable = file.metatable,
	writers = "delete deleteIfExists writeLine",
	own = "filename used_",
	fields = { path = "path", use = "string?" },
	save = function(self) return { path = self.filename, use = self.used_ } end,
	load = function(self, fields)
		self.filename, self.used_ = fields.path, fields.use
	end,
})

forms.define({
	tag = "Directory",
	version = 1,
	metatable = directory.metatable,
	writers = "create delete setCurrentDir",
	own = "fullpath",
	fields = { path = "path" },
	save = function(self) return { path = self.fullpath } end,
	load = function(self, fields) self.fullpath = fields.path end,
})

forms.part({
	tag = "Settings",
	version = 1,
	fields = { graphics = "boolean", round = "number" },
	save = function() return { graphics = preferences.graphics, round = check.tolerance } end,
	restore = function(fields)
		preferences.graphics, check.tolerance = fields.graphics, fields.round
	end,
})

forms.part({
	tag = "Packages",
	version = 1,
	isOfScript = true,
	fields = { names = "string[]" },
	save = function() return { names = { table.unpack(order.keys(packages.imported)) } } end,
	restore = function(fields)
		packages.imported = {}
		for _, name in ipairs(fields.names) do
			packages.imported[name] = true
		end
	end,
})
