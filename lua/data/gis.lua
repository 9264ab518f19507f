-- What `import("gis")` gives: the part of TerraME's package by which models reach their files.

local projects = require("data.projects")

return {
	Project = projects.Project,
	Layer = projects.Layer,
	TerraLib = projects.TerraLib,
	forEachLayer = projects.forEachLayer,
}
