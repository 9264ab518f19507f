-- The stored forms of Models and their instances. `docs/snapshots/model.md` lists their fields.

local forms = require("base.forms")
local model = require("model.model")
local parameters = require("model.parameters")
local registry = require("model.registry")

for tag, example in pairs({ Choice = Choice({ 1 }), Mandatory = Mandatory("number") }) do
	forms.define({ tag = tag, version = 1, metatable = getmetatable(example), own = "", fields = {} })
end

for name, method in pairs(model.metatable.__index) do
	if type(method) == "function" then forms.constant("Model:" .. name, method) end
end

forms.define({
	tag = "Model",
	version = 1,
	metatable = model.metatable,
	own = "definition_ random_",
	fields = {
		declarations = "table",
		isRandom = "boolean",
		name = "string?",
		file = "string?",
		latest = "table?",
	},
	save = function(self)
		local definition = self.definition_
		return {
			declarations = definition.declarations,
			isRandom = self.random_,
			name = definition.name,
			file = definition.path,
			latest = definition.values,
		}
	end,
	load = function(self, fields)
		self.random_ = fields.isRandom
		self.definition_ = {
			model = self,
			declarations = fields.declarations,
			name = fields.name,
			path = fields.file,
			values = fields.latest,
		}
	end,
	finish = function(self, fields) self.definition_.parameters = parameters.list(fields.declarations) end,
})

forms.define({
	tag = "ModelInstance",
	version = 1,
	metatable = model.instanceMetatable,
	own = "definition_ given_ runner_ timer_ type_",
	fields = {
		model = "Model",
		type = "string",
		given = "table",
		runner = "Timer|Environment?",
		timer = "Timer?",
	},
	save = function(self)
		return {
			model = self.definition_.model,
			type = self.type_,
			given = self.given_,
			runner = self.runner_,
			timer = self.timer_,
		}
	end,
	load = function(self, fields, loading)
		self.definition_, self.type_ = loading.need(fields.model).definition_, fields.type
		self.given_, self.runner_, self.timer_ = fields.given, fields.runner, fields.timer
	end,
})

forms.part({
	tag = "Models",
	version = 1,
	isOfScript = true,
	fields = { models = "Model[]" },
	save = function()
		local models = {}
		for _, definition in ipairs(registry.definitions) do
			models[#models + 1] = definition.model
		end
		return { models = models }
	end,
	restore = function(fields)
		local definitions = {}
		for at, stored in ipairs(fields.models) do
			definitions[at] = stored.definition_
		end
		-- The script has run again, and has made the definition of its simulation anew.
		for _, definition in ipairs(registry.definitions) do
			if not definition.model then table.insert(definitions, definition) end
		end
		registry.definitions = definitions
	end,
})
