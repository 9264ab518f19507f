-- A model that keeps old `past` tables, which must therefore never be reused.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

local SOURCE = [[
local space, kept = CellularSpace{xdim = 1, instance = Cell{age = 0}}, {}
local cell = space.cells[1]
for step = 1, 3 do
	cell.age = step
	space:synchronize()
	%s
end
return {kept[1].age, kept[2].age, kept[3].age}]]

-- Once one way has been seen, nothing is reused any more. So the one that the loader cannot see goes first.
test("a past that is reached by walking a cell is kept whole", function()
	local keep = "for _, value in pairs(cell) do if type(value) == 'table' then kept[step] = value end end"
	equal(load(SOURCE:format(keep))(), { 1, 2, 3 })
end)

test("a past that is stored is kept whole", function()
	equal(load(SOURCE:format("kept[step] = cell.past"))(), { 1, 2, 3 })
	fails("nil", load(SOURCE:format("kept[step] = cell.past.age and nil")))
end)
