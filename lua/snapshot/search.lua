-- A walk over all that some values reach, nearest first.

local display = require("base.display")
local order = require("base.order")

---@alias Test fun(value: any, closure?: function, index?: integer): boolean? True ends the walk.

---Calls `isFound` with each value, and with the closure if an upvalue holds it.
---@param roots table<string, any> The values to start from, by name.
---@param known table<any, any> Objects not to enter.
---@param isFound Test
---@return string? way How the value that was found is reached.
return function(roots, known, isFound)
	local queue, owners, keys = {}, {}, {}

	local function wayTo(owner, key)
		if not owner then return key end
		local start = wayTo(owners[owner], keys[owner])
		if type(owner) == "function" then
			local info = debug.getinfo(owner, "S")
			local place = info.source:find("^@")
				and " of the function at " .. info.short_src .. ":" .. info.linedefined
			return place and "the variable '" .. key .. "'" .. place or start
		end
		local isName = type(key) == "string" and key:find("^[%a_][%w_]*$")
		return start .. (isName and "." .. key or "[" .. display.brief(key) .. "]")
	end

	local way
	local function meet(value, owner, key, index)
		if not way and isFound(value, index and owner, index) then way = wayTo(owner, key) end
		if
			(type(value) == "table" or type(value) == "function")
			and owners[value] == nil
			and not known[value]
		then
			queue[#queue + 1], owners[value], keys[value] = value, owner, key
		end
	end

	for _, name in ipairs(order.keys(roots)) do
		meet(roots[name], false, name)
	end
	for _, owner in ipairs(queue) do
		if way then break end
		if type(owner) == "table" then
			for key, value in next, owner do
				meet(key, owner, key)
				meet(value, owner, key)
			end
			meet(debug.getmetatable(owner), owner, "metatable")
		else
			for index = 1, debug.getinfo(owner, "u").nups do
				local name, value = debug.getupvalue(owner, index)
				meet(value, owner, name, index)
			end
			local globals = getfenv(owner)
			if globals ~= getfenv(1) then meet(globals, owner, "_ENV") end
		end
	end
	return way
end
