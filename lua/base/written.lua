-- The files that a run has started and may add to. A checkpoint must be able to put them
-- back as they were, or a resumed run would write some rows twice.

local session = require("base.session")

local written = {}

---For each path, whether a checkpoint holds the contents or only their length.
---@type table<string, boolean>
local files = {}

---Makes checkpoints hold a copy of a file.
---@param path string
function written.keep(path) files[path] = true end

---Lua's `io.open`. What is written before the run may be written again by a script that resumes.
---@param path string
---@param mode? string
---@return file*?
---@return string? problem
---@return integer? code
function written.open(path, mode)
	local handle, problem, code = io.open(path, mode)
	if not handle then return nil, problem, code end
	if mode and mode:find("^w") then files[path] = not session.hasRun end
	return handle
end

---@return table<string, string|integer>
function written.save()
	local saved = {}
	for path, isKept in pairs(files) do
		local handle = require("base.service").isPlainFile(path) and io.open(path, "rb")
		if handle then
			saved[path] = isKept and handle:read("*a") or handle:seek("end")
			handle:close()
		end
	end
	return saved
end

---@param saved table<string, string|integer>
---@param relocate fun(path: string): string
function written.restore(saved, relocate)
	for path, contents in pairs(saved) do
		files[relocate(path)] = type(contents) == "string"
		require("base.service").rewindFile(relocate(path), contents)
	end
end

return written
