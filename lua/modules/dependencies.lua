-- How modules depend on one another, and the order in which that makes them load.

local errors = require("base.errors")
local objects = require("modules.objects")

local dependencies = {}

---@class Edge
---@field from? Module Nil if no module makes the object.
---@field to Module
---@field input? Use Nil if a `loadOrder` asks for the edge.

---An edge from each producer of an object to each of its consumers.
---@param core Core
---@return Edge[]
function dependencies.edges(core)
	local edges = {}
	for _, module in ipairs(core.modules) do
		for _, input in ipairs(module.inputs) do
			local producers = objects.producers(core, input.name)
			for at = 1, math.max(#producers, 1) do
				edges[#edges + 1] = { from = producers[at], to = module, input = input }
			end
		end
	end
	return edges
end

---The edges between two different modules: those of their objects, and those that a `loadOrder` asks for.
---@param core Core
---@return Edge[]
local function constraints(core)
	local edges = {}
	local function add(from, to, input)
		if from and to and from ~= to then edges[#edges + 1] = { from = from, to = to, input = input } end
	end
	for _, edge in ipairs(dependencies.edges(core)) do
		add(edge.from, edge.to, edge.input)
	end
	for _, module in ipairs(core.modules) do
		for _, name in ipairs(module.metadata.after) do
			add(core.named[name], module)
		end
		for _, name in ipairs(module.metadata.before) do
			add(module, core.named[name])
		end
	end
	return edges
end

---Makes a function that tells whether an edge lies on a cycle of these edges.
---@param edges Edge[]
---@return fun(edge: Edge): boolean
local function cycleTest(edges)
	local leaving, reached = {}, {}
	for _, edge in ipairs(edges) do
		leaving[edge.from] = leaving[edge.from] or {}
		table.insert(leaving[edge.from], edge.to)
	end
	local function reach(module, seen)
		for _, other in ipairs(leaving[module] or {}) do
			if not seen[other] then
				seen[other] = true
				reach(other, seen)
			end
		end
		return seen
	end
	return function(edge)
		reached[edge.to] = reached[edge.to] or reach(edge.to, {})
		return reached[edge.to][edge.from] == true
	end
end

---The modules with producers before their consumers, and otherwise as they were listed. Objects that
---lie on a cycle are ignored, with a warning.
---@param core Core
---@return Module[]
local function sorted(core)
	local edges, kept, dropped = constraints(core), {}, {}
	local isOnCycle = cycleTest(edges)
	for _, edge in ipairs(edges) do
		if edge.input and isOnCycle(edge) then
			dropped[#dropped + 1] =
				string.format("'%s' from %s to %s", edge.input.name, edge.from.name, edge.to.name)
		else
			kept[#kept + 1] = edge
		end
	end
	isOnCycle = cycleTest(kept)
	local cycle = {}
	for _, edge in ipairs(kept) do
		if isOnCycle(edge) then cycle[#cycle + 1] = edge.from.name .. " before " .. edge.to.name end
	end
	if cycle[1] then
		errors.fail("the 'loadOrder' of the modules has a cycle: " .. table.concat(cycle, ", "))
	end
	if dropped[1] then
		errors.warn(
			"these objects lie on a cycle, and do not decide the load order: " .. table.concat(dropped, ", "),
			"give simInit a 'loadOrder'"
		)
	end

	local list, isLoaded = {}, {}
	while #list < #core.modules do
		local mustWait = {}
		for _, edge in ipairs(kept) do
			mustWait[edge.to] = mustWait[edge.to] or not isLoaded[edge.from]
		end
		for _, module in ipairs(core.modules) do
			if not (isLoaded[module] or mustWait[module]) then
				list[#list + 1], isLoaded[module] = module, true
				break
			end
		end
	end
	return list
end

---The modules in the order of a `loadOrder`, which must name each of them once.
---@param core Core
---@param names string[]
---@return Module[]
local function listed(core, names)
	local list = {}
	for at, name in ipairs(names) do
		if not core.named[name] then
			errors.fail(
				"'loadOrder' names '" .. name .. "', which is not a module of this simulation",
				errors.suggest(name, core.named)
			)
		elseif belong(core.named[name], list) then
			errors.fail("'loadOrder' has '" .. name .. "' twice")
		end
		list[at] = core.named[name]
	end
	for _, module in ipairs(core.modules) do
		if not belong(module, list) then
			errors.fail("'loadOrder' must list every module, but lacks '" .. module.name .. "'")
		end
	end
	return list
end

---Puts the modules in load order: the one that is given, or else one that puts producers first.
---@param core Core
---@param given string[]
function dependencies.arrange(core, given)
	core.modules = given[1] and listed(core, given) or sorted(core)
	for position, module in ipairs(core.modules) do
		module.position = position
	end
end

return dependencies
