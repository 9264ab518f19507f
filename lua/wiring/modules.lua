-- Lets a simulation of modules keep its objects in snapshots.

---@type ModulesNeeds
return {
	loadObject = function(path) return require("snapshot.store").load(path) end,
	saveObject = function(path, name, value) require("snapshot.store").save(path, name, value) end,
}
