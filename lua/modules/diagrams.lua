-- Pictures of a simulation's events, objects and modules.

local colors = require("observe.colors")
local dependencies = require("modules.dependencies")
local display = require("base.display")
local events = require("modules.events")
local object = require("base.object")
local observer = require("observe.observer")
local units = require("modules.units")

local diagrams = {}

---Bars closer than this share of the run become one.
local FINEST = 1 / 300

---@class Diagram: Observer
---@field core_ Core
---@field exhibit_ "events"|"objects"|"modules"
---@field showParents? boolean
local Diagram = { type_ = "Diagram", save = observer.save }

---The row of a module, which is added if it is not there yet.
---@param rows table[]
---@param indices table<string, integer>
---@param name string
---@return table
local function rowFor(rows, indices, name)
	if not indices[name] then
		rows[#rows + 1], indices[name] = { name = name, bars = {} }, #rows + 1
	end
	return rows[indices[name]]
end

---Gives each module's row a bar for each stretch of time in which it had events.
---@param core Core
---@param rows table[]
---@param indices table<string, integer>
local function addBars(core, rows, indices)
	local gap = units.fromSeconds(core.unit, core.schedule.now - core.start) * FINEST
	events.eachCompleted(core, function(kind, seconds)
		local bars, from = rowFor(rows, indices, kind.moduleName).bars, units.fromSeconds(core.unit, seconds)
		local to, last = from + units.fromSeconds(core.unit, units.toSeconds(kind.unit, 1)), bars[#bars]
		if last and (from < last[2] - units.SNAP or to - last[1] < 2 * gap) then
			last[2] = to
		else
			bars[#bars + 1] = { from, to }
		end
	end)
end

---@return table
function Diagram:picture_()
	local core, kind, rows, indices, links, seen = self.core_, self.exhibit_, {}, {}, {}, {}
	local edges = kind ~= "events" and dependencies.edges(core) or {}
	for _, edge in ipairs(edges) do
		if not edge.from then rowFor(rows, indices, "_INPUT_") end
	end
	for _, module in ipairs(core.modules) do
		rowFor(rows, indices, module.name).parents = self.showParents and module.parents or nil
	end
	if kind == "events" then addBars(core, rows, indices) end

	for _, edge in ipairs(edges) do
		local from, to = indices[edge.from and edge.from.name or "_INPUT_"] - 1, indices[edge.to.name] - 1
		if kind == "objects" or from ~= to and not seen[from .. " " .. to] then
			links[#links + 1], seen[from .. " " .. to] =
				{ from = from, to = to, label = observer.text(edge.input.name) }, true
		end
	end

	-- A module has the same colour in all three diagrams.
	local palette = colors.several(nil, math.max(#core.modules, 1))
	for _, row in ipairs(rows) do
		row.color = core.named[row.name] and palette[core.named[row.name].position] or { 150, 158, 166 }
	end
	return {
		diagram = {
			kind = kind,
			modules = rows,
			links = links,
			unit = display.caption(core.unit.name),
		},
	}
end

local meta = object.metatable(Diagram)
diagrams.metatable = meta

---The three diagrams of a simulation, as a list and by name.
---@param core Core
---@return table<string, Diagram>
function diagrams.of(core)
	local all = {}
	for at, kind in ipairs({ "events", "modules", "objects" }) do
		all[at] = setmetatable({ core_ = core, exhibit_ = kind }, meta)
		all[kind] = all[at]
	end
	return all
end

return diagrams
