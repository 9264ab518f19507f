-- Which cells the ids of a weights file stand for.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

local TOWNS = "x,y,name,POLY_ID,fips\n0,0,A,3,01001\n1,0,B,1,01003\n2,0,C,2,01005\n"

local function links(name, text, options, towns)
	local space, found = CellularSpace { file = t.file("my towns.v2.csv", towns or TOWNS) }, {}
	options = options or {}
	options.file = t.file(name, text)
	space:loadNeighborhood(options)
	forEachCell(space, function(cell)
		forEachNeighbor(cell, function(other) found[#found + 1] = cell.name .. other.name end)
	end)
	return table.concat(found, " ")
end

test("the header's attribute has the ids", function()
	equal(links("a.gwt", '0 3 "my towns.v2" poly_id\n1 2 1\n2 3.0 1\n'), "BC CA")
	equal(links("a.kwt", "0 3 my towns.v2.shp fips\n01001 01005 0.5\n"), "AC")
end)

test("a key that no attribute has is an error, never positions", function()
	local text = '0 3 "my towns.v2" CODE\n1 2 1\n'
	fails("values of 'CODE', but the cells have no such attribute", links, "a.gwt", text)
	equal(links("a.gwt", text, { key = "POLY_ID" }), "BC")
	fails("two cells have the name 'A'", links, "a.gwt", text, { key = "name" }, (TOWNS:gsub(",B", ",A")))
end)

test("without a key, positions count from 0 as in PySAL or from 1 as in GeoDa", function()
	equal(links("a.gal", "3\n0 1\n1\n1 1\n0\n2 0\n\n"), "AB BA")
	equal(links("a.gal", "3\n1 1\n2\n2 1\n1\n3 0\n\n"), "AB BA")
	equal(links("a.gwt", "0 3 Unknown Unknown\n0 2 1\n"), "AC")
end)

test("ids that fit two readings, or none, are refused", function()
	fails("two ways", links, "a.gwt", "0 3\n1 2 1\n")
	equal(
		{ links("a.gwt", "0 3\n1 2 1\n", { key = 0 }), links("a.gwt", "0 3\n1 2 1\n", { key = 1 }) },
		{ "BC", "AB" }
	)
	fails("two ways", links, "a.gwt", "0 3\n1 3 1\n", {}, (TOWNS:gsub("POLY_ID", "id")))
	fails("is for 2 cells", links, "a.gal", "2\n0 1\n1\n1 1\n0\n")
end)
