-- The start of each generated program: how a case is run and shown, and the values that cases use.

-- Numbers are shown with all their bits, and alike whether Lua holds them as integers or not.
local function show(value)
	local kind = type(value)
	if kind == "number" then return value ~= value and "nan" or string.format("%.17g", value + 0.0 + 0) end
	if kind == "string" then
		local bytes = {}
		for at = 1, #value do
			local byte = value:byte(at)
			bytes[at] = byte >= 32 and byte < 127 and string.char(byte) or "\\" .. byte
		end
		return '"' .. table.concat(bytes) .. '"'
	end
	if kind ~= "table" then return kind == "function" and kind or tostring(value) end
	if rawget(value, "tag") then return "<" .. rawget(value, "tag") .. ">" end
	local items = {}
	for at = -1, 12 do
		if rawget(value, at) ~= nil then items[#items + 1] = at .. "=" .. show(rawget(value, at)) end
	end
	return "{" .. table.concat(items, " ") .. "}"
end

function all(...)
	local values = table.pack(...)
	for at = 1, values.n do
		values[at] = show(values[at])
	end
	return table.concat(values, " ")
end

-- The wording of an error is not compared.
local function outcome(isDone, ...)
	if isDone then return all(...) end
	return type((...)) == "string" and "error" or "error " .. all(...)
end

function case(body) io.write(outcome(pcall(body)), "\n") end

-- Like `case`, once the body has run often enough to be compiled.
function hot(body, loop)
	pcall(loop, body)
	io.write(outcome(pcall(loop, body)), "\n")
end

-- Adds an access to a log. TerraME's `type` looks for the key `type_`, which is left out.
function note(log, event, ...)
	if ... ~= "type_" then log[#log + 1] = event .. all(...) end
end

function same(...) return ... end

-- What an iterator gives, up to a limit.
function drain(step, state, key)
	local rows = {}
	for a, b, c in step, state, key do
		rows[#rows + 1] = all(a, b, c)
		if #rows == 40 then break end
	end
	return table.concat(rows, ";")
end

-- A table whose metamethods, for the events that are named, tell what they were given.
function object(tag, events)
	local meta = {}
	for event in events:gmatch("%a+") do
		meta["__" .. event] = function(a, b)
			if event == "eq" or event == "lt" or event == "le" then return tag < "c" and 1 or nil end
			if event == "len" then return 2 end
			return tag .. ":" .. event .. "(" .. all(a, b) .. ")"
		end
	end
	if events:find("hidden") then meta.__metatable = false end
	return setmetatable({ tag = tag }, meta)
end

-- A value whose operators give another, named after the whole expression.
function term(tag)
	local meta = {}
	for event in
		("add sub mul div mod pow unm idiv band bor bxor shl shr bnot concat len eq lt le"):gmatch("%a+")
	do
		meta["__" .. event] = function(a, b) return term(event .. " " .. all(a, event ~= "len" and b)) end
	end
	return setmetatable({ tag = tag }, meta)
end

-- An empty table that stands for a list.
function proxy(list)
	return setmetatable({}, { __index = list, __newindex = list, __len = function() return #list end })
end

-- The name of a file with some contents.
function saved(contents)
	assert(io.open("case.txt", "wb")):write(contents):close()
	return "case.txt"
end
