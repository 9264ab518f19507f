-- An ordered selection of cells, and the methods that it shares with a whole space.

local cellStore = require("space.cell_store")
local check = require("base.check")
local compiled = require("space.compiled")
local errors = require("base.errors")
local object = require("base.object")
local past = require("space.past")
local selection = require("collections.selection")

local needs = ... ---@type SpaceNeeds

local trajectory = {}

---A CellularSpace or a Trajectory.
---@class Cells: Collection
---@field cells Cell[]
---@field [string] any
local Cells = {
	members_ = "cells",
	unit_ = "cell",
	createNeighborhood = require("space.strategies"),
	synchronize = past.ofCells,
	open_ = compiled.open,
	notify = require("collections.notify"),
}
trajectory.shared = Cells

---@return Cell[]
function Cells:memberList_() return self.cells end

---One of the cells, at random.
---@return Cell
function Cells:sample() return (self:at_(selection.draw(self))) end

---A Trajectory for each value of an attribute, or of a function of the cell.
---@param by string|fun(cell: Cell): any
---@return table<any, Trajectory>
function Cells:split(by) return (selection.split(self, by, Trajectory)) end

---Writes attributes to a `.csv`, `.shp`, `.geojson`, `.tif` or `.asc` file, or to a new layer.
---@param target File|string
---@param names? string|string[] Attributes, or functions of the cell. Default: all simple attributes.
function Cells:save(target, names) needs.saveCells(self, target, names) end

local BOUNDS = check.set("xmin xmax ymin ymax")

---The cells inside a rectangle, its borders included.
---@param bounds? {xmin?: number, xmax?: number, ymin?: number, ymax?: number}
---@return Trajectory
function Cells:cut(bounds)
	bounds = check.options(bounds, BOUNDS)
	local xmin, xmax =
		check.maybe("xmin", bounds.xmin, "number", -math.huge),
		check.maybe("xmax", bounds.xmax, "number", math.huge)
	local ymin, ymax =
		check.maybe("ymin", bounds.ymin, "number", -math.huge),
		check.maybe("ymax", bounds.ymax, "number", math.huge)

	local part = Trajectory({ target = self, build = false })
	for _, cell in ipairs(self:memberList_()) do
		if cell.x >= xmin and cell.x <= xmax and cell.y >= ymin and cell.y <= ymax then
			part.cells[#part.cells + 1] = cell
		end
	end
	return part
end

---Some cells of a space, in some order. It has the summaries of its target.
---@class Trajectory: Cells, Selection
Trajectory_ = object.extend(object.extend({ type_ = "Trajectory" }, Cells), selection.methods)

---Selects from the target again, and then sorts or shuffles.
function Trajectory_:rebuild()
	selection.methods.rebuild(self)
	compiled.noteLuaLoop(self)
end

---An index of the cells by their coordinates, made again when the list has been replaced.
---@return Locator
function Trajectory_:locator_()
	if self.locatedList_ ~= self.cells or self.located_.count ~= #self.cells then
		self.located_, self.locatedList_ = cellStore.locator(self.cells), self.cells
	end
	return self.located_
end

---@param position integer
---@return Cell
function Trajectory_:at_(position) return self.cells[position] end

---Appends a cell.
---@param cell Cell
function Trajectory_:add(cell)
	local locator = self:locator_()
	if cellStore.find(locator, check.is(1, cell, "Cell").x, cell.y) then
		errors.fail("the Trajectory already has a cell at (" .. cell.x .. ", " .. cell.y .. ")")
	end
	cellStore.append(locator, cell)
	self.cells[#self.cells + 1] = cell
end

---Removes all cells.
function Trajectory_:clear() self.cells = {} end

---The cell at some coordinates, if it is in the Trajectory.
---@param x integer
---@param y integer
---@return Cell?
function Trajectory_:get(x, y)
	return (cellStore.find(self:locator_(), check.is(1, x, "number"), check.is(2, y, "number")))
end

local meta = object.metatable(Trajectory_)
trajectory.metatable = meta

---@param self Trajectory
---@return integer
function meta.__len(self) return #self.cells end

---@class TrajectoryOptions
---@field target CellularSpace|Trajectory|Cells
---@field select? fun(cell: Cell): boolean Which cells to take. Default: all.
---@field greater? fun(a: Cell, b: Cell): boolean Whether `a` comes before `b`.
---@field random? boolean Whether to shuffle instead.
---@field build? boolean False starts it empty.

---Selects and orders cells. As the action of an Event, it does so again before each `execute`.
---
---    local space = CellularSpace{xdim = 10}
---    local west = Trajectory{target = space, select = function(cell) return cell.x == 0 end}
---@param options TrajectoryOptions
---@return Trajectory
function Trajectory(options)
	local types = "CellularSpace|Trajectory"
	check.required(check.named(options), "target", types)
	return selection.start(setmetatable({ cells = {}, serial_ = object.serial() }, meta), options, types)
end

Trajectory_.new_ = Trajectory

return trajectory
