-- A large space or Society has fields that are not in its tables yet. Every way to them finds them.

local t = require("support")
local test, equal = t.test, t.equal

local function large() return CellularSpace { xdim = 100, instance = Cell { depth = 2, soil = "sand" } } end

local function crowd()
	return Society { instance = Agent { age = Random { min = 1, max = 2 } }, quantity = 1e4 }
end

test("getn and belong see the fields that pairs sees", function()
	local cell, agent = large():get(1, 1), crowd():get(2)
	equal({ getn(cell), belong("sand", cell), belong(102, cell) }, { 4, true, false })
	equal({ getn(agent), belong(agent.age, agent), belong("2", agent) }, { 2, true, true })
end)

test("a space that is given a list of cells synchronizes those and no others", function()
	for _, names in ipairs { { "depth" }, {} } do
		local space = large()
		space:synchronize()
		local listed, other = space:get(0, 0), space:get(0, 1)
		space.cells, listed.depth, other.depth = { listed }, 3, 3
		space:synchronize(names)
		equal({ listed.past.depth, listed.past.soil }, { names[1] and 3 })
		equal({ other.past.depth, other.past.soil }, { 2, "sand" })
	end
end)

test("a cell that returns to the list has only the named attributes in its past", function()
	local space = large()
	local all = space.cells
	space:synchronize()
	space.cells = { all[1] }
	space:synchronize("depth")
	space.cells = all
	space:synchronize("depth")
	equal(all[2].past, { depth = 2 })
end)

test("an attribute that is set to nil is one that the cells have", function()
	local space = large()
	space:get(0, 0).owner = nil
	space:createNeighborhood()
	space:synchronize()
	equal(space:get(1, 1):countNeighbors("owner", "me"), 0)
end)

test("under a metatable of the model's, a cell keeps its past and a space its cells", function()
	local space = large()
	space:synchronize()
	local cell = space:get(1, 1)
	setmetatable(cell, { __index = function(_, key) return key == "type_" and "Lake" or nil end })
	equal(cell.past, { depth = 2, soil = "sand" })
	cell.depth = 3
	space:synchronize()
	equal(cell.past, { depth = 3, soil = "sand" })
	equal(#setmetatable(large(), nil).cells, 1e4)
end)

test("a cell or an agent can be the metatable of a table", function()
	for _, prototype in ipairs { large():get(1, 1), crowd():get(2) } do
		prototype.__index, prototype.legs = prototype, 4
		equal(setmetatable({}, prototype).legs, 4)
	end
end)

test(
	"a cell of a large space can be the instance of another",
	function() equal(CellularSpace({ xdim = 3, instance = large():get(1, 1) }):depth(), 18) end
)

test("a large space synchronizes a name that no column can hold", function()
	local space = large()
	space:get(1, 1).secret_ = 7
	space:synchronize { "depth", "secret_" }
	equal(space:get(1, 1).past, { depth = 2, secret_ = 7 })
end)

test("attributes stay in the tables once a cell has a metatable of the model's", function()
	local space = CellularSpace { xdim = 2, instance = Cell { depth = 2 } }
	local cell = setmetatable(space:get(0, 0), nil)
	for _ = 1, 100 do
		forEachCell(space, function() equal(cell.depth, 2) end)
	end
end)
