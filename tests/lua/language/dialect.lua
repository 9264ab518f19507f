-- Lua 5.3 source on LuaJIT. Expected values are from the Lua 5.3 manual.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

local function run(source, ...) return assert(load(source))(...) end

test("an operand may end in any kind of bracket", function()
	local grid, at = { { 7, n = { 9 } } }, 1
	local function same(value) return value end
	equal(
		"<" .. grid[at][1] .. grid[1].n[at] .. same { 5 }[1] .. #same { 1, 2 } .. same "s" .. grid[1][at],
		"<7952s7"
	)
	equal({ 20 // grid[1][at], grid[1][1] & grid[1].n[1], ~grid[1][1] }, { 2, 1, -8 })
end)

test("floor division and bit operators are 64 bits wide, with Lua's precedence", function()
	equal(
		{ 7 // 2, -7 // 2, 7.5 // 2, 1 + 7 // 2 * 2, 2 ^ 3 // 3, -2 ^ 2 // 3, "7" // 2 },
		{ 3, -4, 3, 7, 2, -2, 3 }
	)
	equal(
		{ 1 << 40, 2 ^ 40 >> 39, 5 & 3, 5 | 2 ^ 40, 5 ~ 1, ~0, -1 >> 63, 1 << 64, 8 << -2 },
		{ 2 ^ 40, 2, 1, 2 ^ 40 + 5, 4, -1, 1, 0, 2 }
	)
	equal({ 1 | 2 ~ 3 & 4 << 1, 1 << 2 + 1 }, { 3, 8 })
	equal(setmetatable({}, { __idiv = function(_, b) return b end }) // 9, 9)
	fails("no integer representation", run, "return 1.5 & 1")
	fails("arithmetic on variable 'x' (a nil value)", run, "return 1 // x")
end)

test("whole numbers are written with all their digits, and zero without a sign", function()
	local zero = 0
	equal(
		{ tostring(-zero), "" .. zero * -1, string.format("%.1f %s", -zero, -zero), math.ceil(-0.5) .. "" },
		{ "0", "0", "0.0 0", "0" }
	)
	equal(
		{ tostring(2 ^ 53), 1e15 .. "", tostring(10 / 2), 0.1 .. "" },
		{ "9007199254740992", "1000000000000000", "5", "0.1" }
	)
end)

test("the library has what 5.3 adds, and what old models still use", function()
	equal({ math.type(1), math.type(1.5), math.type("1") }, { "integer", "float" })
	equal({ math.tointeger(3.0), math.tointeger(3.5) }, { 3 })
	equal(
		{ math.pow(2, 3), table.getn { 1, 2 }, math.atan(1, -1), math.ult(1, -1) },
		{ 8, 2, 0.75 * math.pi, true }
	)
end)

test("utf8", function()
	local text = utf8.char(0x41, 0xE7, 0x20AC, 0x1F600)
	equal(
		{ text, utf8.len(text), utf8.codepoint(text, 1, -1) },
		{ "Aç€😀", 4, 0x41, 0xE7, 0x20AC, 0x1F600 }
	)
	equal(
		{ utf8.offset(text, 3), utf8.offset(text, -1), utf8.offset(text, 0, 5), utf8.offset(text, 6) },
		{ 4, 7, 4 }
	)
	equal({ utf8.len("a\xff") }, { nil, 2 })
	local positions = {}
	for position in utf8.codes(text) do
		table.insert(positions, position)
	end
	equal({ positions, select(2, text:gsub(utf8.charpattern, "")) }, { { 1, 2, 4, 7 }, 4 })
end)

test("source loads as people save it", function()
	equal(
		run("\xEF\xBB\xBF#!/usr/bin/env terrars\r\n-- cora\xE7\xE3o\r\nreturn 'S\xE3o' .. 9 // 2\r\n"),
		"S\xE3o4"
	)
	equal(run("local x = 1 if x > 0then return 9 // 2 end"), 4)
	equal(
		run(";;local f = function() ; return 9 // 2; end;; while true do ; break; f = nil end return f()"),
		4
	)
	equal(run("return 'a\\z\n  b\\u{48}' .. 0x.8p1 // 1 .. [==[]]]==] -- end"), "abH1]]")
	equal(run("for i = 1, 3 do if i < 3 then goto continue end do return i // 1 end ::continue:: end"), 3)
	equal(run("local const, continue = 8, 2 return const // continue"), 4)
end)

test("a syntax error has its own line, also after an operator that LuaJIT lacks", function()
	fails("f.lua:2:", assert, load("x = 1 // 2\ny = = 3", "@f.lua"))
	fails("break", assert, load("for i = 1, 2 do forEachElement({}, function() break end) end"))
	fails("x = x + 1", assert, load("x += 1"))
	equal(load("for i = 1, 2 do continue end"), nil)
	fails("nest more than", assert, load("return " .. ("("):rep(5000) .. "1" .. (")"):rep(5000)))
	fails("operators", assert, load("return " .. ("- "):rep(100000) .. "1 // 1"))
	equal(run("return 0" .. (" + 1"):rep(4000) .. " // 1"), 4000)
end)

test("_ENV has its 5.3 meaning", function()
	equal(run("local function f(_ENV) b = a + 1 end local e = {a = 1} f(e) return e.b, b"), 2)
	equal(
		{ run("do local _ENV = {print = 1} for i = 1, 1 do x = i end end return x, _ENV == _G") },
		{ nil, true }
	)
	equal(load("return y // 1", "chunk", "t", { y = 3 })(), 3)
end)

test(
	"tail calls of the model's own functions still take no stack",
	function()
		equal(
			run(
				"local o = {} function o:add(n) if n == 0 then return 'done' end return self:add(n - 1) end return o:add(1e6)"
			),
			"done"
		)
	end
)

test("a model cannot reach the FFI or load bytecode", function()
	fails("not found", require, "ffi")
	fails("not supported", assert, load(string.dump(function() end)))
	equal({ rawget(_G, "jit"), rawget(_G, "getfenv"), debug.getupvalue, package.loaded.ffi }, {})
end)

test("reusing a global name does not break the API", function()
	local original = table.insert
	table.insert = nil
	local space = CellularSpace { xdim = 2, instance = Cell { a = Random { 1 } } }
	table.insert = original
	equal(space:a(), 4)
end)
