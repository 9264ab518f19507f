-- What the test scripts share. They run with `--strict`, so a warning is an error.

local support = {}

-- Runs one test from a fixed seed. An error ends the script, and shows the test's line.
function support.test(name, body)
	Random { seed = 2008 }
	body()
	io.write("ok: ", name, "\n")
end

local function show(value)
	return type(value) == "table" and vardump(value):gsub("%s+", " ") or tostring(value)
end

local function same(a, b)
	if type(a) ~= "table" or type(b) ~= "table" then return a == b end
	for key, value in pairs(a) do
		if not same(value, b[key]) then return false end
	end
	return getn(a) == getn(b)
end

-- Plain tables are compared by their contents.
function support.equal(actual, expected)
	if not same(actual, expected) then error("expected " .. show(expected) .. ", got " .. show(actual), 2) end
end

function support.near(actual, expected, tolerance)
	local isNear = math.abs(actual - expected) <= tolerance
	if not isNear then error("expected " .. expected .. " ± " .. tolerance .. ", got " .. actual, 2) end
end

function support.fails(text, action, ...)
	local done, message = pcall(action, ...)
	if done then error("expected an error with: " .. text, 2) end
	if not message:find(text, 1, true) then
		error("expected an error with: " .. text .. "\ngot: " .. message, 2)
	end
end

-- The first argument of each call that a `forEach` function makes, or what `describe` makes of them.
function support.visits(forEach, target, describe)
	local seen = {}
	forEach(target, function(...)
		seen[#seen + 1] = (describe or function(first) return first end)(...)
	end)
	return seen
end

function support.ids(agents)
	return table.concat(support.visits(forEachAgent, agents, function(agent) return agent.id end), " ")
end

function support.point(cell) return cell.x .. "," .. cell.y end

-- A Society with a placement in a new square space, which has Moore neighbours.
function support.world(side, quantity, instance, placement)
	local space = CellularSpace { xdim = side }
	space:createNeighborhood()
	local society = Society { instance = instance or Agent {}, quantity = quantity }
	Environment { space, society }:createPlacement(placement)
	return space, society
end

-- The lines that `action` prints.
function support.printed(action)
	local original, lines = print, {}
	rawset(_G, "print", function(...)
		local texts = table.pack(...)
		for at = 1, texts.n do
			texts[at] = tostring(texts[at])
		end
		lines[#lines + 1] = table.concat(texts, "\t")
	end)
	action()
	rawset(_G, "print", original)
	return lines
end

-- Writes a file in the scratch folder, and returns its name.
function support.file(name, contents)
	local handle = assert(io.open(name, "wb"))
	handle:write(contents)
	handle:close()
	return name
end

function support.contents(name)
	local handle = assert(io.open(name, "rb"))
	return handle:read("a"), handle:close()
end

-- Runs an instance of a Model in silence.
function support.run(model)
	support.printed(function() model:run() end)
	return model
end

-- Writes a module whose declarations are `fields`, which it takes from a global.
function support.module(name, fields)
	if not isDirectory("modules/" .. name) then Directory("modules/" .. name):create() end
	fields.name, fields.version = fields.name or name, fields.version or "1.0.0"
	if not fields.childModules then
		fields.doEvent = fields.doEvent or {}
		fields.doEvent.init = fields.doEvent.init or function() end
	end
	_G["fields of " .. name] = fields
	support.file("modules/" .. name .. "/" .. name .. ".lua", 'defineModule(_G["fields of ' .. name .. '"])')
	return name
end

-- Rows of events as "module.type@time".
function support.agenda(rows)
	local words = {}
	for at, row in ipairs(rows) do
		words[at] = row.moduleName .. "." .. row.eventType .. "@" .. row.eventTime
	end
	return table.concat(words, " ")
end

function support.model(name) dofile(os.getenv("PROJECT") .. "/models/" .. name .. ".lua") end

return support
