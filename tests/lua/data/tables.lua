-- The types of attributes, from file to file.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

test("every format gives back the values and types that were saved", function()
	local columns = {
		alive = { false, true },
		digits = { "12", "7" },
		words = { "true", "NA" },
		blanks = { "", " a " },
		day = { "2020-02-29" },
		none = { [2] = "x" },
		large = { 2 ^ 53, -1234567890123456 },
	}
	local space = CellularSpace { xdim = 2, ydim = 1 }
	forEachOrderedElement(columns, function(name, values)
		space.cells[1][name], space.cells[2][name] = values[1], values[2]
	end)
	for _, extension in ipairs { "csv", "shp", "geojson" } do
		space:save("a." .. extension)
		local cells = CellularSpace { file = "a." .. extension, missing = 0 }.cells
		for name, values in pairs(columns) do
			equal({ cells[1][name], cells[2][name] }, values)
		end
	end
end)

test("missing stands for numbers only, even where a column of text is empty", function()
	CellularSpace { file = t.file("f.csv", "x,y,note,n\n0,0,,1\n1,0,,\n") }:save("f.shp")
	local cell = CellularSpace { file = "f.shp", missing = -1, as = { remark = "note" } }.cells[2]
	equal({ n = cell.n, remark = cell.remark }, { n = -1 })
end)

test("a table of nothing but text keeps its digits, and a new table drops the old types", function()
	DataFrame { code = { "12", "7" } }:save("b.csv")
	equal(DataFrame { file = "b.csv" }[1].code, "12")
	DataFrame { code = { 12, 7 } }:save("b.csv")
	equal(DataFrame { file = "b.csv" }[1].code, 12)
end)

test("every reader of tables takes the option header", function()
	t.file("c.csv", "2,0,5\n1,0,6\n")
	fails("header = false", DataFrame, { file = "c.csv" })
	equal({
		DataFrame { file = "c.csv", header = false }[2].column3,
		#File("c.csv"):read { header = true },
		Society { file = "c.csv", header = false, instance = Agent {} }:column3(),
		CellularSpace { file = "c.csv", header = false, xy = { "column1", "column2" } }:get(1, 0).column3,
		File(t.file("d.csv", "Soil survey,2020\nplot,depth\n1,8\n")):read { header = 2 }[1].depth,
	}, { 6, 1, 11, 6, 8 })
end)

test("text that is not UTF-8 is not saved as something else", function()
	local space = CellularSpace { xdim = 1, instance = Cell { town = "S\xE3o" } }
	fails("row 1 of 'town' is not UTF-8", space.save, space, "e.csv")
end)
