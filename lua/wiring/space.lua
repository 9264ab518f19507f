-- Lets a space read and write files, measure the shapes that came from them, and compile its rules.

---@type SpaceNeeds
return {
	readCells = function(options) return require("data.cells").read(options) end,
	saveCells = function(cells, target, names) require("data.saving").save(cells, target, names) end,
	readNeighborhood = function(space, options) require("data.weights").intoSpace(space, options) end,
	startRule = function(space, cells, rule) return require("compiler.rules").start(space, cells, rule) end,
	geometry = function(origin, row) return require("data.geometry").of(origin, row) end,
	cellArea = function(origin) return require("data.geometry").cellArea(origin) end,
	checkSystems = function(first, second) require("data.geometry").checkSystems(first, second) end,
	borders = function(origin, corners) return require("data.geometry").borders(origin, corners) end,
}
