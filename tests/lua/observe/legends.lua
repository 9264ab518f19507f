local support = require("support")
local test, equal = support.test, support.equal

-- The labels of a Map's legend, over cells that hold some values, and then perhaps others.
local function legend(values, options, later)
	options.target, options.select = CellularSpace { xdim = #values, ydim = 1 }, "v"
	forEachCell(options.target, function(cell) cell.v = values[cell.x + 1] end)
	local map = Map(options)
	forEachCell(options.target, function(cell) cell.v = (later or values)[cell.x + 1] end)
	map:save("legend.svg")
	local labels = {}
	for label in support.contents("legend.svg"):gmatch(">([^<>]+)</text>") do
		labels[#labels + 1] = label
	end
	return table.concat(labels, "; ")
end

test("each grouping divides the values its own way", function()
	equal(legend({ 0, 1, 2, 100 }, { slices = 2 }), "0 – 50; 50 – 100")
	equal(
		legend({ 0, 1, 2, 100 }, { slices = 2, grouping = "quantil", precision = 1 }),
		"0.0 – 2.0; 2.0 – 100.0"
	)
	equal(
		legend({ 2, 4, 4, 4, 5, 5, 7, 9 }, { grouping = "stddeviation" }),
		"2 – 3; 3 – 5; 5 – 7; 7 – 9"
	)
	equal(legend({ "b", "a", "b" }, {}), "a; b")
end)

test("palettes are ColorBrewer's, by either name", function()
	for _, name in ipairs { "YlGn", "YellowishGreens" } do
		legend({ 0, 1 }, { slices = 3, color = name })
		assert(support.contents("legend.svg"):find("#f7fcb9.*#addd8e.*#31a354"))
	end
	legend({ 0, 1 }, { slices = 3, color = "PurpleRedGreen" })
	assert(support.contents("legend.svg"):find("#af8dc3.*#f7f7f7.*#7fbf7b"))
	legend({ 0, 1 }, { slices = 3, color = "YlGn", invert = true })
	assert(support.contents("legend.svg"):find("#31a354.*#addd8e.*#f7fcb9"))
end)

test("an end class says that it holds values beyond its bound", function()
	local function range() return { min = 0, max = 10, slices = 2 } end
	equal(legend({ 0, 10 }, range()), "0 – 5; 5 – 10")
	equal(legend({ 0, 11 }, range()), "0 – 5; 5 – 10, and above")
	equal(legend({ -1, 1 / 0 }, range()), "0 – 5, and below; 5 – 10, and above")
	equal(legend({ 0, 10 }, { slices = 2, label = { "dry", "wet" } }, { 0, 20 }), "dry; wet, and above")
end)

test("a legend has every class", function()
	for _, slices in ipairs { 17, 40, 255 } do
		equal(select(2, legend({ 0, 1 }, { slices = slices }):gsub("–", "")), slices)
	end
end)

test("labels have the digits that tell classes apart", function()
	equal(legend({ 1000, 1001 }, { slices = 2 }), "1000 – 1000.5; 1000.5 – 1001")
	equal(legend({ 1e6, 1e6 + 1 }, { slices = 2 }), "1000000 – 1000000.5; 1000000.5 – 1000001")
	equal(legend({ 0, 0.02 }, { slices = 2, precision = 1 }), "0.00 – 0.01; 0.01 – 0.02")
	equal(legend({ 0, 1 }, { slices = 3 }), "0 – 0.3333; 0.3333 – 0.6667; 0.6667 – 1")
end)

test("a field that starts flat gets its classes from what it becomes", function()
	equal(legend({ 0, 0 }, { slices = 2 }), "0")
	equal(legend({ 0, 0 }, { slices = 2 }, { 2, 8 }), "2 – 5; 5 – 8")
	equal(legend({ 0, 0 }, { slices = 2, min = 0 }, { 2, 8 }), "0 – 4; 4 – 8")
	equal(legend({ 0, 0 }, { slices = 2, min = 2 }, { 0, 8 }), "2 – 5, and below; 5 – 8")
	equal(legend({ 0, 0, 0 }, { slices = 2, grouping = "quantil" }, { 1, 2, 9 }), "1 – 2; 2 – 9")
	equal(legend({ 0, 0 }, {}, { 2, 8 }), "2; 8")

	local zeros, rising = {}, {}
	for at = 1, 21 do
		zeros[at], rising[at] = 0, at - 1
	end
	assert(legend(zeros, {}, rising):find("^0 – 2; .*; 18 – 20$"))
end)

test("values that were not listed get classes as they appear", function()
	equal(legend({ "tree", "tree" }, {}, { "ash", "tree" }), "tree; ash")
	equal(legend({ "tree", "tree" }, { value = { "tree" } }, { "ash", "tree" }), "tree")
end)
