-- Replaces the empty tables that have stood for values which could be found only at the end of loading.

---@param resolved table<table, any> The value for each such table.
---@param lists table<any, any>[] The tables that may hold them are among the values of these.
---@param variables table<integer, [function, integer]>
return function(resolved, lists, variables)
	for _, list in ipairs(lists) do
		for _, holder in pairs(list) do
			local found = {}
			for key, value in next, type(holder) == "table" and holder or found do
				if resolved[key] or resolved[value] then found[key] = value end
			end
			for key, value in pairs(found) do
				rawset(holder, key, nil)
				rawset(holder, resolved[key] or key, resolved[value] or value)
			end
		end
	end
	for _, variable in pairs(variables) do
		local _, value = debug.getupvalue(variable[1], variable[2])
		if resolved[value] then debug.setupvalue(variable[1], variable[2], resolved[value]) end
	end
end
