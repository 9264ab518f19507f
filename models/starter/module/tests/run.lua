-- Run these with: terrars module test NAME

return {
	runsToItsFinalTime = function(unitTest)
		local sim = spades(simInit { modules = { "NAME" }, times = { finalTime = 3 } })
		unitTest:assertEquals(sim:time(), 3)
		unitTest:assertEquals(sim:completed()[1].eventType, "init")
	end,
}
