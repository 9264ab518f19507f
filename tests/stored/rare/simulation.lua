-- Holds a simulation with inputs and outputs that are still to come.

local sim = simInit {
	modules = { "stock" },
	times = { finalTime = 3, timeunit = "year" },
	params = { pond = { seed = { breed = 4 }, saveObjects = "fish", saveInitialTime = 0, saveInterval = 15 } },
	inputs = { { file = "rain", loadTime = 0.5, intervals = 1, args = 1, fun = function(_, args) return args end } },
	outputs = { { objectName = "fish", saveTime = { 1, 3 }, fun = function(fish, path) print(path, fish) end } },
	progress = { interval = 1 },
}
sim:moduleDiagram { showParents = true }
spades(sim)
print(sim, sim.fish, sim:P("pond").rate, #sim:completed(), #sim:outputs(), sim:inputs()[1].loaded)
for _, event in ipairs(sim:events()) do
	print(event.eventTime, event.moduleName, event.eventType, event.eventPriority)
end
for _, edge in ipairs(sim:depsEdgeList()) do
	print(edge.from, edge.to, edge.objName, edge.objClass)
end
