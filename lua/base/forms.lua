-- Stored forms: how each type of the API becomes plain data for a checkpoint or a `.trs` file, and back.
--
-- Each folder defines its own in `stored.lua`, which is loaded only when a file is written or
-- read. `docs/snapshots.md` describes the format, and the order in which a file is loaded.

local forms = {}

---@class Saving What a form's `save` is given.
---@field isCheckpoint boolean False for a `.trs` file, which holds no observers of its object.
---@field replacements table<table, table|false> The metatables that the model has given to objects. They have the API's for now.
---@field afterwards function[] What to call once the file is written, to free what was made for it.
---@field as fun(tag: string, part: table?): table? Says which form stores a table that has no metatable to say so.

---@class Loading What a form's `load` is given.
---@field isCheckpoint boolean
---@field need fun(object: any): any Loads another object first, unless it is already being loaded.
---@field check fun(condition: any, what: string) Refuses the file as damaged unless the condition holds.
---@field tagOf fun(value: any): string? The tag under which a value was stored.
---@field path fun(path: string): string Where a stored path is now, if the run has moved to another folder.
---@field serial fun(serial: integer): integer What a stored serial number is in this run.
---@field isRestricted fun(value: any): boolean Whether a function of the API reaches outside the run.

---@class Form
---@field tag string Its name in files, which never changes.
---@field version integer
---@field fields table<string, string> The type of each field, such as `"number"`, `"Timer|Environment?"` or `"Event[]"`.
---@field metatable? table The one that all its objects have. Otherwise theirs must have the tag in `stored_`.
---@field claims? fun(userdata: userdata): boolean Whether an object of a service has this form.
---@field writers? string Its methods that change files. A loaded object has one only if the model's source uses that name.
---@field own? string The keys that the form takes care of. If given, all other keys are stored as `attributes`.
---@field save? fun(self: any, saving: Saving): table Gives the fields. Default: a copy of those that `self` has.
---@field make? fun(fields: table, loading: Loading): any Makes what is not a new table. Other objects are still empty.
---@field load? fun(self: any, fields: table, loading: Loading) Fills the object in. Default: copies the fields.
---@field finish? fun(self: any, fields: table, loading: Loading) Runs when every object has been loaded.
---@field resolve? fun(fields: table, loading: Loading): any After that, gives the value that takes the record's place.
---@field complete? fun(self: any, fields: table) Runs when all such values are in their places.
---@field firstMetatable? fun(self: any): table The one that an object was made with, if the API may change it.

---@class Part: Form State of the run that no object holds. Only a checkpoint has it.
---@field isOfScript? boolean Whether a simulation's own checkpoint leaves it out.
---@field save fun(saving: Saving): table?
---@field restore fun(fields: table, loading: Loading)

---@type table<string, Form>
forms.byTag = {}

---@type table<table, Form>
forms.byMetatable = {}

---All forms, in the order of their definition.
---@type Form[]
forms.all = {}

---@type Part[]
forms.parts = {}

---@type table<string, any>
forms.constants = {}

---@param form Form
function forms.define(form)
	assert(not forms.byTag[form.tag], form.tag)
	forms.byTag[form.tag], forms.all[#forms.all + 1] = form, form
	if form.metatable then forms.byMetatable[form.metatable] = form end
end

---The form of the objects that have a metatable, if they have one.
---@param meta table
---@return Form?
function forms.ofMetatable(meta)
	return forms.byMetatable[meta] or forms.byTag[rawget(meta, "stored_") or false]
end

---Parts are restored after all objects have been loaded, in the order of their definition.
---@param part Part
function forms.part(part)
	forms.define(part)
	table.insert(forms.parts, part)
end

---Names a value that is the same in every run, and that is not a global or a method of a global class.
---@param name string Its name in files, which never changes.
---@param value any
function forms.constant(name, value) forms.constants[name] = value end

---@type table<string, table>
local recipeMetatables = {}

---Marks a table as all that is needed to make a closure again. The closure must use the table
---itself, since a snapshot finds it among the closure's upvalues. The form's `save` gets the
---recipe, and its `make` gives a new closure.
---@generic T: table
---@param tag string
---@param recipe T
---@return T
function forms.recipe(tag, recipe)
	recipeMetatables[tag] = recipeMetatables[tag] or { recipe_ = tag }
	return setmetatable(recipe, recipeMetatables[tag])
end

---The recipe of a closure that has one.
---@param closure function
---@return table? recipe
---@return string? tag
function forms.recipeOf(closure)
	for index = 1, debug.getinfo(closure, "u").nups do
		local _, value = debug.getupvalue(closure, index)
		local meta = debug.getmetatable(value)
		local tag = meta and rawget(meta, "recipe_")
		if tag and recipeMetatables[tag] == meta then return value, tag end
	end
end

return forms
