-- Operators and loops. Expected values are what lua5.3 gives.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

local function run(source, ...) return assert(load(source))(...) end

test("the remainder is exact, and has the sign of the divisor", function()
	local function check()
		equal({ 1 % 0.1, 5 % math.huge, -5 % math.huge }, { 0.09999999999999995, 5, math.huge })
		equal(
			{ 1e18 % 360, -7 % 3, 7 % -3, -0.5 % 2, 370.25 % 360, "7" % "4" },
			{ 280, 2, -2, 1.5, 10.25, 3 }
		)
	end
	for _ = 1, 2000 do
		check()
	end
	equal(setmetatable({}, { __mod = function(_, b) return b end, __metatable = false }) % 7, 7)
end)

test("an error names the operand at fault", function()
	fails("arithmetic on field 'size' (a nil value)", run, "local c = {} return c.size % 3")
	fails("arithmetic on variable 'n' (a table value)", run, "local n = {} return 7 // n")
	fails("concatenate field 'name' (a nil value)", run, "local c = {} return 'a' .. c.name .. 1")
	fails("concatenate a boolean value", run, "return 'a' .. (1 < 2)")
	fails("no integer representation", run, "return 1e100 & 1")
end)

test("__concat gets numbers as numbers, whatever the source spells", function()
	local meta = { [("tacnoc__"):reverse()] = function(a, b) return type(a) .. "+" .. type(b) end }
	local value = setmetatable({}, meta)
	equal({ 1 .. value, value .. 1e15, value .. 1 .. 2 }, { "number+table", "table+number", "table+string" })
	equal(run("return 1e15" .. (" .. 1"):rep(150)), "1000000000000000" .. ("1"):rep(150))
	equal((File("a") .. 1e15):sub(-17), "a1000000000000000")
end)

test("the __eq of either table decides", function()
	local function point(x)
		return setmetatable({ x = x }, { __eq = function(a, b) return a.x == b.x end })
	end
	local plain = { x = 1 }
	equal(
		{ point(1) == point(1), plain == point(1), point(2) ~= plain, point(1) == 1 },
		{ true, true, true, false }
	)
end)

test("a loop over fractions has Lua's values, and a step of zero counts as downward", function()
	local function values(first, last, step)
		local seen = {}
		for x = first, last, step do
			seen[#seen + 1] = x
		end
		return seen
	end
	equal(
		{ values(0.1, 0.2, 1), values(1, 3, 0), values(3, 1, -1) },
		{ { 0.099999999999999978 }, {}, { 3, 2, 1 } }
	)
	equal(run("for x = 0.1, 0.2 do return x end"), 0.099999999999999978)
	fails("'for' step must be a number", values, 1, 2, nil)
end)

test(
	"a statement that starts with a bracket stays apart from the one before",
	function() equal(run("local n = 7 % 3 (function() seen = true end)() return n"), 1) end
)

test("a function that is named like one of the API gets only its own arguments", function()
	equal(run("local function Event(...) return select('#', ...) end return Event{start = 1}"), 1)
	equal(
		run("local o = {config = function(...) return select('#', ...) end} return o:config{period = 1}"),
		2
	)
	equal(load("return next({}) == nil", "", "t", { next = function() return 1 end })(), false)
end)

test("a misspelt argument of an event is refused, however many calls came before", function()
	local timer, action = Timer(), function() end
	local event = Event { action = action }
	for _ = 1, 3000 do
		timer:add { action = action, period = 2 }
		event:config { period = 2 }
		Event { action = action, start = 1 }
	end
	local built = { action = action, [("doirpe"):reverse()] = 2 }
	fails("period", Event, built)
	fails("period", timer.add, timer, built)
	fails("period", event.config, event, { peroid = 2 })
	fails("period", function() event:config { peroid = 2 } end)
	fails("period", function() timer:add { action = action, peroid = 2 } end)

	local wrapper = {}
	function wrapper:config(options)
		options.peroid = 2
		event:config(options)
	end
	fails("period", function() wrapper:config { time = 2 } end)
end)
