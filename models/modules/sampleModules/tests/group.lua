return {
	loadsProducersFirst = function(unitTest)
		local sim = simInit { modules = { "sampleModules" } }
		unitTest:assertEquals(table.concat(sim:modules(), " "), "randomLandscapes fireSpread caribouMovement")
		unitTest:assertEquals(sim:finalTime(), sim:finalTime("month"))
	end,

	tenYearsHaveTenBurnsAnd120Moves = function(unitTest)
		local counts = {}
		local sim = simInit { modules = { "sampleModules" }, times = { timeunit = "year" } }
		for _, event in ipairs(spades(sim):completed()) do
			local name = event.moduleName .. " " .. event.eventType
			counts[name] = (counts[name] or 0) + 1
		end
		unitTest:assertEquals(counts["fireSpread burn"], 10)
		unitTest:assertEquals(counts["caribouMovement move"], 120)
		unitTest:assertEquals(counts["randomLandscapes plot"], 1)
		unitTest:assertEquals(counts["fireSpread plot"], 11)
		unitTest:assertEquals(counts["caribouMovement plot"], 121)
	end,
}
