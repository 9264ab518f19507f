-- Makes random rules for cells, runs each on a small space, and prints all that it has changed.
-- The output must be the same with and without the compiler. FIRST and COUNT choose the cases.

local state = 1

local function roll(sides)
	state = state * 48271 % 2147483647
	return state % sides + 1
end

local function pick(list) return list[roll(#list)] end

-- In a template, <n> is a number, <b> a condition, <t> a text, <c> a cell, <v> any value, and <s> some statements.
local FORMS = {
	n = {
		leaves = {
			"0",
			"1",
			"2",
			"3",
			"0.5",
			"-1",
			"255",
			"1e300",
			"i",
			"j",
			"k",
			"level",
			"total",
			"Shared",
			"params.rate",
			"params.count",
			"<c>.a",
			"<c>.b",
			"<c>.past.a",
			"<c>.past.b",
			"<c>.x",
			"<c>.y",
			"<c>[name]",
			"cell.a",
			"cell.b",
			"weight",
			"#cell:getNeighborhood()",
			"#short",
			"math.huge",
			"#space",
		},
		"(<n> + <n>)",
		"(<n> - <n>)",
		"(<n> * <n>)",
		"(<n> / <n>)",
		"(<n> % <n>)",
		"(<n> // <n>)",
		"(<n> ^ <n>)",
		"(- <n>)",
		"(<n> % 3)",
		"(<b> and <n> or <n>)",
		"math.min(<n>, <n>)",
		"math.max(<n>, <n>, <n>)",
		"math.floor(<n>)",
		"math.ceil(<n>)",
		"math.abs(<n>)",
		"math.sqrt(<n>)",
		"math.sin(<n>)",
		"math.exp(<n>)",
		"math.log(<n>)",
		"math.atan(<n>, <n>)",
		"math.log(<n>, 10)",
		"(short[<n>] or <n>)",
		"(long[<n>] or <n>)",
		"(costs[<t>] or 7)",
		"twice(<n>)",
		"either(<b>, <n>, <n>)",
		"<c>:sum(<n>)",
		"bump(<n>)",
		"Random():number()",
		"Random():number(<n>, <n>)",
		"Random():integer(-2, 5)",
		"math.random(4)",
		"normal:sample()",
		"steps:sample()",
		"<c>:countNeighbors('s', <t>)",
		"cell:distance(<c>)",
		"(tonumber(<c>.m) or 0)",
		"depth(<n>)",
		"round(<n>)",
		"Random { min = -1, max = 1 + math.abs(<n>) }:sample()",
		"Random { <n>, <n>, 3 }:sample()",
		"Random { mean = <n>, sd = 1 }:sample()",
		"Random { min = 1, max = 3, step = 1 }:sample()",
		"({ u = <n>, v = <n> }).v",
		"(({ <n>, <v>, both(<n>, 1) })[<n>] or 0)",
		"(box.u or 1)",
		"#box",
		faults = {
			"<c>.m",
			"<c>.missing",
			"<t>",
			"'12'",
			"<v>",
			"#({ <n> })[1]",
			"#{ <v>, <n> }",
			"(<n> & 1)",
		},
	},
	b = {
		leaves = {
			"true",
			"false",
			"<c>.f",
			"<c>.past.f",
			"flag",
			"params.on",
			"coin:sample()",
			"<c>.m",
			"<c>.missing",
		},
		"(<n> < <n>)",
		"(<n> <= <n>)",
		"(<n> > <n>)",
		"(<n> >= <n>)",
		"(<n> == <n>)",
		"(<n> ~= <n>)",
		"(<t> == <t>)",
		"(<t> ~= <t>)",
		"(<v> == <v>)",
		"(<c> == <c>)",
		"(not <b>)",
		"(<b> and <b>)",
		"(<b> or <b>)",
		"(<v> ~= nil)",
		"(type(<v>) == 'number')",
		"(<c>.past.s == <t>)",
		"(<c>.b == 1)",
		"Random { p = 1 / (1 + math.abs(<n>)) }:sample()",
		faults = { "(<t> < <t>)", "(<v> < <v>)", "(short == long)" },
	},
	t = {
		leaves = {
			"'red'",
			"'green'",
			"'blue'",
			"<c>.s",
			"<c>.past.s",
			"word",
			"params.word",
			"colours:sample()",
		},
		"(<b> and <t> or <t>)",
		"either(<b>, <t>, <t>)",
		"('r' .. 'ed')",
		"(names[<n>] or 'none')",
		faults = { "(<t> .. <n>)", "nil" },
	},
	c = {
		leaves = { "cell", "cell", "cell", "other", "other", "corner" },
		"(<b> and <c> or <c>)",
		"(space:get(cell.x + 1, cell.y) or cell)",
		"(cell.parent:get(1, 1))",
		"cell:sample()",
		"other:getNeighborhood():sample()",
		faults = { "space:get(cell.x - 1, cell.y)", "space:get(<n>, 0)" },
	},
	v = {
		leaves = { "nil", "any", "<c>.m", "<c>.past.m" },
		"<n>",
		"<b>",
		"<t>",
		"(<v> and <v>)",
		"(<v> or <v>)",
		"either(<b>, <v>, <v>)",
		faults = { "<c>", "short" },
	},
	s = {
		leaves = {
			"cell.a = <n>",
			"cell.b = <n>",
			"cell.b = 1",
			"cell.b = 0",
			"cell.s = <t>",
			"cell.f = not <b>",
			"cell.m = <v>",
			"i = <n>",
			"j = j + 1",
			"any = <v>",
			"other = <c>",
			"cell[name] = <n>",
			"cell.a, i = i, cell.a",
		},
		"<s> <s>",
		"<s> <s> <s>",
		"<s> <s>",
		"if <b> then <s> end",
		"if <b> then <s> else <s> end",
		"if <b> then <s> elseif <b> then <s> else <s> end",
		"if <b> then return end",
		"do local i, j = <n>, <n> <s> end",
		"for k = 1, 3 do <s> end",
		"for k = cell.x, 0, -2 do <s> if <b> then break end end",
		"for k = 1, params.count % 20 do <s> end",
		"for k, level in ipairs(short) do <s> end",
		"do local n = 0 while n < 4 and <b> do n = n + 1 <s> end end",
		"do local n = 0 repeat n = n + 1 local done = <b> <s> until done or n > 2 end",
		"forEachNeighbor(cell, function(other, weight) <s> end)",
		"forEachNeighbor(cell, function(other, weight) i = i + weight * other.past.a end)",
		"forEachNeighbor(<c>, 'wide', function(other, weight) <s> end)",
		"forEachNeighbor(cell, function(other) if <b> then return false end <s> end)",
		"cell.f = forEachNeighbor(cell, function(other) return <b> end)",
		"do local function inner(k) <s> return <n> end i = inner(<n>) + j end",
		"do local function inner() <s> end forEachNeighbor(cell, inner) end",
		"other.a = <n>",
		"other.s = <t>",
		"total = total + <n>",
		"Shared = <n>",
		"params.count = params.count + 1",
		"params.word = <t>",
		"flag = <b>",
		"cell.fresh = <v>",
		"i, j = both(<n>, <n>)",
		"short[2] = <n>",
		"box.u = <n>",
		"box[2] = <v>",
		"do local box = { <n>, u = <n> } <s> box[2] = <n> <s> i = box.u + #box end",
		"do local box = { <n>, <v> } fill(box, <b>, <n>) <s> for _, each in ipairs(box) do any = each j = j + 1 end end",
		"if cell.x == 2 and cell.y == 1 then print(<n>) <s> end",
		faults = {
			"if <b> then error('stop') end",
			"if <b> then return false end",
			"cell.m = <c>",
			"cell.past.a = 1",
			"cell.x = 3",
			"name = 'b'",
			"for k = 0, 1, 0.4 do <s> end",
			"if <b> then space:synchronize() end",
			"if <b> then twice = either end",
			"cell.s = nil",
		},
	},
}

-- Rules of texts, booleans and small whole numbers, many of which can run in lanes.
local SMALL_FORMS = {
	n = {
		leaves = {
			"0",
			"1",
			"2",
			"127",
			"255",
			"i",
			"j",
			"Shared",
			"cell.b",
			"<c>.past.b",
			"#cell:getNeighborhood()",
		},
		"(<n> + <n>)",
		"(<b> and <n> or <n>)",
		"math.max(<n>, <n>)",
		"math.min(<n>, <n>)",
		"cell:countNeighbors('s', <t>)",
		"either(<b>, <n>, <n>)",
	},
	b = {
		leaves = { "cell.f", "<c>.past.f", "flag", "true", "(<c>.past.s == <t>)" },
		"(<n> < <n>)",
		"(<n> >= <n>)",
		"(<n> == <n>)",
		"(<t> ~= <t>)",
		"(not <b>)",
		"(<b> and <b>)",
		"(<b> or <b>)",
		"(<b> == <b>)",
	},
	t = {
		leaves = { "'red'", "'green'", "word", "cell.s", "<c>.past.s" },
		"(<b> and <t> or <t>)",
		"(<b> and <t>)",
	},
	c = { leaves = { "cell", "other" }, "other" },
	s = {
		leaves = { "cell.s = <t>", "cell.f = <b>", "cell.b = <b> and 1 or 0", "i = <n>", "j = j + 1" },
		"<s> <s>",
		"if <b> then <s> end",
		"if <b> then <s> else <s> end",
		"if <b> then return end",
		"cell.b = <c>.past.b",
		"forEachNeighbor(cell, function(other) <s> end)",
		"forEachNeighbor(cell, function(other) i = i + other.past.b end) <s>",
	},
}

local function expand(template, depth, faultiness, grammar)
	return (
		template:gsub("<(%l)>", function(kind)
			local forms = grammar[kind]
			local list = roll(100) <= faultiness and forms.faults or roll(5) > depth and forms.leaves or forms
			return expand(pick(list), depth - 1, faultiness, grammar) .. (kind == "s" and ";\n" or "")
		end)
	)
end

local PROGRAM = [[
local params, short, long = { rate = 0.25, count = 0, on = true, word = "red" }, { 4, 0.5, 2 }, {}
local costs, names = { red = 1, green = 2.5 }, { [0] = "red", "green", "blue" }
for at = -3, 12 do long[at] = at * at end
local level, total, flag, word, name = 2, 0, false, "green", "a"
Shared = 1
local coin, normal, steps = Random { p = 0.5 }, Random { mean = 0, sd = 2 }, Random { min = 0, max = 3, step = 1 }
local colours = Random { red = 0.5, green = 0.3, blue = 0.2 }
local function twice(n) return n + n end
local function either(condition, a, b) if condition then return a end return b end
local function both(a, b) if a < b then return b, a end return a, b end
local function bump(n) total = total + 1 return n end
local function depth(n) if n > 0 and n < 30 then return 1 + depth(n - 1) end return 0 end
local box = { 1 }
local function fill(list, skips, n) list.u = n if skips then return end list[3] = n end
local space, corner
local instance = Cell {
	a = Random { min = -2, max = 5 }, b = Random { 0, 1 }, s = colours, f = coin,
	init = function(cell) if cell.x > 1 then cell.m = cell.y > 1 and cell.y or "blue" end end,
	sum = function(cell, n)
		return cell.a + n
	end,
	execute = function(cell, k)
		local i, j, other, weight, any = 0, 1, cell, 1
		RULE
	end,
}
space = CellularSpace { xdim = 5, ydim = HEIGHT, instance = instance }
corner = space:get(0, 0)
space:createNeighborhood(NEAR)
space:createNeighborhood(WIDE)
local isDone, problem = pcall(function()
	local cells = CELLS
	for step = 1, 3 do
		space:synchronize()
		level = level + 0.5
		local result = CALL
		print(result)
	end
end)
print(isDone, problem, total, Shared, flag, name, params.count, params.word, short[2], Random():number())
for x = 0, 4 do
	local line = {}
	for y = 0, HEIGHT - 1 do
		local cell = space:get(x, y)
		for _, key in ipairs { "a", "b", "s", "f", "m", "fresh", "x" } do
			local value = cell[key]
			line[#line + 1] = type(value) == "number" and string.format("%a", value) or type(value) == "string" and value or type(value) .. (value and "+" or "")
		end
	end
	print(table.concat(line, " "))
end]]

local CHOICES = {
	NEAR = { "{}", "{ wrap = true }", "{ strategy = 'vonneumann', self = true }" },
	WIDE = {
		"{ name = 'wide', strategy = 'diagonal' }",
		"{ name = 'wide', strategy = 'mxn', weight = function(_, b) return b.y / 4 end }",
	},
	CELLS = {
		"space",
		"space",
		"space",
		"space.cells and space",
		"Trajectory { target = space, random = true }",
	},
	CALL = {
		"cells:execute(step)",
		"forEachCell(cells, instance.execute)",
		"forEachCell(cells, function(cell, k)\nlocal i, j, other, weight, any = 0, 1, cell, 1\nRULE end)",
	},
}

local first = tonumber(os.getenv("FIRST") or 1)
for case = first, first + tonumber(os.getenv("COUNT")) - 1 do
	state = case * 7919 % 2147483646 + 1
	local isSmall = case % 3 == 0
	local source = PROGRAM:gsub("HEIGHT", isSmall and 37 or 6)
	local rule = expand("<s> <s>", roll(4) + 1, pick { 0, 0, 1, 4 }, isSmall and SMALL_FORMS or FORMS)
	for _, name in ipairs { "NEAR", "WIDE", "CELLS", "CALL" } do
		source = source:gsub(name, pick(CHOICES[name]))
	end
	source = source:gsub("RULE", function() return rule end)
	print("case " .. case)
	if os.getenv("SHOW") then print(source) end
	Random { seed = case }
	assert(load(source, "@case" .. case .. ".lua"))()
end
