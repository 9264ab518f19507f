-- A `past` table is filled again only while the model has never held it.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

test("a past is kept whole, however the model came by it", function()
	for _, take in ipairs({
		function(cell) return cell.past end,
		function(cell) return cell[("tsap"):reverse()] end,
		function(cell) return rawget(cell, "past") end,
		function(cell) return select(2, next(cell, "age")) end,
	}) do
		local space, kept = CellularSpace { xdim = 1, instance = Cell { age = 0 } }, {}
		local cell = space.cells[1]
		for step = 1, 4 do
			cell.age = step
			space:synchronize()
			kept[step] = step > 1 and take(cell) or { age = cell.past.age }
		end
		equal(kept, { { age = 1 }, { age = 2 }, { age = 3 }, { age = 4 } })
	end
end)

test("a key that synchronizes reads the past that was there before", function()
	local space = CellularSpace { xdim = 1, instance = Cell { age = 1 } }
	local cell = space.cells[1]
	local function step()
		cell.age = cell.age + 1
		space:synchronize()
		return "age"
	end
	step()
	equal(cell.past[step()], 2)
end)

test("a hook that synchronizes its own cell leaves no attribute behind", function()
	local isOn = true
	local function again(cell)
		if not isOn then return end
		isOn = false
		cell:synchronize()
	end
	local space = CellularSpace { xdim = 1, instance = Cell { a = 1, b = 2, on_synchronize = again } }
	space:synchronize("a")
	space:synchronize("a")
	equal(space.cells[1].past, { a = 1 })
end)

test("any other table's past is read as Lua reads it", function()
	local reads = 0
	local zeros = setmetatable({}, {
		__index = function(_, key)
			reads = reads + 1
			return key == "past" and { tense = "was" } or 0
		end,
	})
	local words = { verb = zeros }
	equal({ zeros.past.tense, words.verb.past.tense, reads }, { "was", "was", 2 })
	local nothing = nil
	fails("upvalue 'nothing'", function() return nothing.past.tense end)
	fails("field 'noun'", function() return words.noun.past.tense end)
	fails("field 'past'", function() return words.past.tense end)
	fails("field 'past'", function() return ({}).past.tense end)
end)
