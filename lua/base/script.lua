-- Where the main script is. A model finds its files, modules and packages from there.

---@class MainScript
---@field path? string Nil in a REPL that was started without a model.
---@field folder string With its final separator. Empty for the working folder.
local script = { folder = "" }

---Makes a file the main script.
---@param path string
function script.enter(path)
	script.path, script.folder = path, path:match("^.*[/\\]") or ""
end

return script
