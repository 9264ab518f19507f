-- Lets a simulation of modules keep its objects and its checkpoints in snapshots.

---@type ModulesNeeds
return {
	loadObject = function(path) return require("snapshot.store").load(path) end,
	saveObject = function(path, name, value) require("snapshot.store").save(path, name, value) end,
	saveRun = function(subject, header) require("snapshot.state").save(subject, header) end,
	restoreRun = function(subject) return require("snapshot.state").restore(subject) end,
	fireWithCheckpoints = function(...) require("snapshot.fire_with_checkpoints")(...) end,
}
