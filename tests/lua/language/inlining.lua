-- The traps of turning callbacks into loops. Each test also runs with `--no-inline`.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

local LIST = { 10, 20, 30 }

test("return goes on with the next item, and false stops, also inside a loop of the callback", function()
	local seen = {}
	local finished = forEachElement({ 1, 2, 3, 4 }, function(_, value)
		if value == 1 then return end
		for _ = 1, 2 do
			if value == 2 then return nil, table.insert(seen, "second") end
			if value == 3 then return value < 0 end
		end
		table.insert(seen, value)
	end)
	equal({ seen, finished }, { { "second" }, false })
end)

test("the call's result can be returned, from a callback too", function()
	local function lacks(rows, wanted)
		return forEachElement(rows, function(_, row)
			return forEachElement(row, function(_, value) return value ~= wanted end)
		end)
	end
	equal({ lacks({ { 1 }, LIST, { 2 } }, 20), lacks({ LIST }, 5) }, { false, true })
end)

test("a local that takes the result is not in scope inside the call", function()
	local found = "outer"
	local found = forEachElement(LIST, function() return found ~= "outer" end) -- luacheck: ignore
	equal(found, false)
end)

test("arguments are evaluated once, in order, and a call among them gives one value", function()
	local calls = 0
	local function several()
		calls = calls + 1
		return LIST, "extra"
	end
	forEachElement(several(), function() calls = calls + 10 end)
	equal(calls, 31)
end)

test("closures capture their own turn's parameters, which the callback may assign", function()
	local getters = {}
	forEachElement(LIST, function(at, value)
		getters[at] = function() return value end
		at, value = 99, value + at -- luacheck: ignore
	end)
	equal({ getters[1](), getters[2](), getters[3]() }, { 11, 22, 33 })
end)

test("varargs and labels keep their meaning", function()
	local function count(...)
		local total = 0
		forEachElement({ ... }, function(...) total = total + select("#", ...) end)
		forEachElement({ ... }, function(at)
			if at == 1 then goto skip end
			total = total + 100
			::skip::
		end)
		goto skip
		::skip::
		return total
	end
	equal(count("a", "b"), 106)
end)

test("a callback can yield", function()
	local nextValue = coroutine.wrap(function()
		forEachElement(LIST, function(_, value) coroutine.yield(value) end)
	end)
	equal({ nextValue(), nextValue() }, { 10, 20 })
end)

test("a shadowed name calls the model's own function", function()
	local source = [[
		local kept
		local function forEachCell(_, callback) kept = callback end
		forEachCell(nil, function(x) return x * 2 end)
		return kept(4)]]
	equal(load(source)(), 8)
end)

test("a name that another file replaces later calls the replacement", function()
	local sum = load(
		"local sum = 0 local r = forEachCell(3, function(n) sum = sum + n return n < 3 and n end) return sum, r"
	)
	local original = _G.forEachCell
	load([[function forEachCell(count, callback)
		local results = {}
		for n = 1, count do results[n] = callback(n) end
		return results
	end]])()
	local results = { sum() }
	_G.forEachCell = original
	equal(results, { 6, { 1, 2, false } })
end)

test("a function with too many locals for loops still runs", function()
	local source = ("local a = 0 "):rep(195)
		.. "forEachElement({1, 2}, function(_, v) a = a + v end) return a"
	equal(load(source)(), 3)
end)

test("errors keep their lines", function()
	fails("f.lua:3:", load("forEachElement({1},\nfunction()\nerror('here')\nend)", "@f.lua"))
	fails("f.lua:2:", load("local function f()\nreturn forEachCell(1, function() end)\nend\nf()", "@f.lua"))
	fails("f.lua:2:", load("local function f()\nreturn Random():integer(0.5)\nend\nf()", "@f.lua"))
end)
