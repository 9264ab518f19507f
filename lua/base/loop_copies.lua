-- Separate compiled code for each use of a shared loop.
--
-- LuaJIT compiles a loop for the first functions and keys that it meets, and adds
-- a slower side trace for each further one. A copy of the loop's bytecode for each
-- attribute or callback keeps every use on a straight path.

---@type table<function, string>
local placesOfFunctions = setmetatable({}, { __mode = "k" })

---Where a function was written, which all its closures share.
---@param callback function
---@return string
local function placeOf(callback)
	if not placesOfFunctions[callback] then
		local info = debug.getinfo(callback, "S")
		placesOfFunctions[callback] = info.short_src .. ":" .. info.linedefined
	end
	return placesOfFunctions[callback]
end

---A function with the same upvalues and its own bytecode, which LuaJIT compiles separately.
---@param original function
---@return function
local function copyOf(original)
	local copy = assert(load(string.dump(original), nil, "b", getfenv(original)))
	for index = 1, debug.getinfo(original, "u").nups do
		debug.upvaluejoin(copy, index, original, index)
	end
	return copy
end

---Returns a function that gives the copy of `make(key)` for a key, made once.
---A function as the key stands for the place where it was written.
---@generic F
---@param make fun(key: any): F
---@return fun(key: any): F
return function(make)
	local made = {}
	return function(key)
		local name = type(key) == "function" and placeOf(key) or key
		if not made[name] then made[name] = copyOf(make)(key) end
		return made[name]
	end
end
