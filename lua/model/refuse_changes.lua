-- Refuses to resume a checkpoint with another seed or other parameters than it was made with.

local errors = require("base.errors")
local order = require("base.order")

---Fails, and names each value that differs. A name that only one side has is passed over.
---@param file string The checkpoint.
---@param ... {stored?: table<string, string>, now: table<string, string>} Values as text, by name.
return function(file, ...)
	local changes = {}
	for _, group in ipairs({ ... }) do
		for name, value in order.pairs(group.stored or {}) do
			local now = group.now[name]
			if now and now ~= value then
				changes[#changes + 1] = name .. " = " .. tostring(value) .. ", not " .. now
			end
		end
	end
	if changes[1] then
		errors.fail(
			"'" .. file .. "' was made with " .. table.concat(changes, "; "),
			"give those values to go on from it, or remove it to start afresh"
		)
	end
end
