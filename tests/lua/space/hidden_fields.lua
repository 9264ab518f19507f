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
