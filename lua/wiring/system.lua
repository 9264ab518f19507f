-- Lets a File read and write a DataFrame, and `import` find the package `gis`.

---@type SystemNeeds
return {
	frameOf = function(rows) return require("data.data_frame").of(rows) end,
	columnsOf = function(frame) return require("data.data_frame").columnsOf(frame) end,
	gisPackage = function() return require("data.gis") end,
}
