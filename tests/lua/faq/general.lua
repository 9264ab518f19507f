-- What TerraME's FAQ says about Lua, cells and Random.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

test("a callback gets name, value and type in that order, whatever it calls them", function()
	local lines = t.printed(function()
		forEachOrderedElement({ mass = 3, age = 7, size = "big" }, function(b, a, c) print(a, b, c) end)
	end)
	equal(lines, { "7\tage\tnumber", "3\tmass\tnumber", "big\tsize\tstring" })
end)

test("a callback may leave out its last arguments, and skip others with _", function()
	local total = 0
	forEachElement({ a = 1, b = 2 }, function(_, value) total = total + value end)
	forEachElement({ a = 1, b = 2 }, function() total = total + 10 end)
	equal(total, 23)
end)

test(
	"forEachElement visits each named key once, and here in a fixed order",
	function() equal(t.visits(forEachElement, { c = 1, a = 1, b = 1 }), { "a", "b", "c" }) end
)

test("a dot reads a function, and a colon calls it with the object first", function()
	local tree = Agent { rings = 10, grow = function(self, years) self.rings = self.rings + (years or 1) end }
	equal({ type(tree.grow), tree.rings }, { "function", 10 })
	tree.grow(tree)
	tree:grow()
	tree:grow(5)
	equal(tree.rings, 17)
	fails("self", tree.grow)
end)

test("ordered arguments go in parentheses, and named ones in braces in any order", function()
	local space, society =
		t.world(2, 2, Agent { on_message = function(_, message) return message.content end })
	society:get(1):move(space:get(1, 1))
	equal(society:get(1):getCell(), space:get(1, 1))
	equal(society:get(1):message { content = "hi", receiver = society:get(2) }, "hi")
end)

test("not equal is ~=, and != says so", function()
	equal(load("return 1 ~= 2")(), true)
	fails("~=", assert, load("return 1 != 2"))
end)

test("setting a cell's attribute to nil gives the instance's value back", function()
	local cell = CellularSpace { xdim = 2, instance = Cell { depth = 2 } }:sample()
	cell.depth = 9
	cell.depth = nil
	equal(cell.depth, 2)
end)

test("the default neighbourhood is Moore's, named 1, and others have their own names", function()
	local space = CellularSpace { xdim = 3 }
	space:createNeighborhood()
	space:createNeighborhood { strategy = "vonneumann", name = "cross", self = true }
	local centre, count = space:get(1, 1), 0
	forEachNeighbor(centre, "cross", function() count = count + 1 end)
	equal({ #centre:getNeighborhood("1"), count }, { 8, 5 })
	equal(t.visits(forEachNeighborhood, centre), { "1", "cross" })
end)

test("a Random in an instance is sampled for each member, and elsewhere by sample()", function()
	local die = Random { 1, 2, 3 }
	equal(type(Cell { roll = die }.roll), "Random")
	equal(type(die:sample()), "number")
	equal(getNames(CellularSpace { xdim = 10, instance = Cell { roll = die } }:split("roll")), { 1, 2, 3 })
	equal(getNames(Society { quantity = 100, instance = Agent { roll = die } }:split("roll")), { 1, 2, 3 })
end)
