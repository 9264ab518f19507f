local function landscape()
	return spades(simInit { modules = { "randomLandscapes" }, globals = { ny = 60, plots = false } }).landscape
end

return {
	fieldsFillTheirRanges = function(unitTest)
		local space = landscape()
		for name, range in pairs { DEM = { 300, 30 }, forestAge = { 100, 1 }, percentPine = { 100, 10 } } do
			local field = Raster { target = space, select = name }
			unitTest:assertEquals(field:min(), 0)
			unitTest:assertEquals(field:max(), range[1])
			unitTest:assert(forEachCell(space, function(cell) return cell[name] % range[2] == 0 end))
		end
		local quality = Raster { target = space, select = "habitatQuality" }
		unitTest:assert(quality:min() >= 0.026 and quality:max() == 1)
	end,

	neighboursAreAlike = function(unitTest)
		local space = landscape()
		for _, name in ipairs { "DEM", "forestAge", "percentPine" } do
			local mean, together, alone = space[name](space) / #space, 0, 0
			forEachCell(space, function(cell)
				together = together
					+ (cell[name] - mean) * ((space:get(cell.x + 1, cell.y) or cell)[name] - mean)
				alone = alone + (cell[name] - mean) ^ 2
			end)
			unitTest:assert(together / alone > 0.5)
		end
	end,
}
