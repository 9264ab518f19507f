-- Compares the contents of two files.

---@param path string
---@return string
local function contents(path)
	local source = File(path)
	local text = source:open("rb"):read("*a")
	source:close()
	return text
end

---@param first string
---@param second string
---@return boolean
return function(first, second) return contents(first) == contents(second) end
