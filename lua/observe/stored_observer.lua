-- Defines the stored form of an observer, with the fields that all of them have.

local forms = require("base.forms")

---@param form Form It must have `own`, `save` and `load`.
return function(form)
	local save, load = assert(form.save), assert(form.load)
	form.own = form.own .. " exhibit_ isBackground_"
	form.fields.name, form.fields.isHidden = "string?", "boolean?"
	---@param self Observer
	form.save = function(self, saving)
		local fields = save(self, saving)
		fields.name, fields.isHidden = self.exhibit_, self.isBackground_ or nil
		return fields
	end
	---@param self Observer
	form.load = function(self, fields, loading)
		-- It becomes the name of a file among the results.
		loading.check(not (fields.name or ""):find("[/\\]"), "the name of a picture")
		self.exhibit_, self.isBackground_ = fields.name, fields.isHidden
		load(self, fields, loading)
	end
	forms.define(form)
end
