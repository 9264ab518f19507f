-- The standard library, where LuaJIT's differs. Expected values are what lua5.3 gives.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

local LONG = 355030805000001

local function collect(...)
	local items = {}
	for first, second in ... do
		items[#items + 1] = second or first
	end
	return items
end

local function proxy(list)
	return setmetatable({}, { __index = list, __newindex = list, __len = function() return #list end })
end

test("no empty match follows a match", function()
	equal(collect(("a,b,,c"):gmatch("[^,]*")), { "a", "b", "", "c" })
	equal({ ("a b"):gsub("%w*", "<%0>") }, { "<a> <b>", 2 })
	equal({ ("abc"):gsub("b*", { b = "B" }) }, { "aBc", 3 })
	equal({ ("abc"):gsub("", "-", 2) }, { "-a-bc", 2 })
end)

test("patterns may hold zero bytes, and a replacement no stray percent sign", function()
	equal({ ("a\0b"):match("a\0."), ("a\0b\200"):match("[\0-z]+") }, { "a\0b", "a\0b" })
	fails("invalid use of '%'", string.gsub, "a", "a", "50%")
end)

test("a long whole number keeps its digits wherever it becomes text", function()
	local text = "355030805000001"
	equal(
		{ table.concat { LONG }, ("%s"):format(LONG), string.sub(LONG, 1), (("x"):gsub("x", LONG)) },
		{ text, text, text, text }
	)
	io.open("long.txt", "w"):write(LONG, " ", -0):close()
	equal(t.contents("long.txt"), text .. " 0")
end)

test("format", function()
	equal(("%q %q %q %5.1s|%%"):format(0.5, 7, nil, "abc"), "0x1p-1 7 nil     a|%")
	equal(("%.2f %f"):format(1e-200, -1e-300), "0.00 -0.000000")
	fails("no integer representation", string.format, "%d", 2.5)
	fails("#3 to 'format' (no value)", string.format, "%s %s", 1)
	fails("invalid option", string.format, "%p", {})
end)

test("positions are whole numbers, of any size", function()
	equal({ ("abc"):sub(2, math.maxinteger), ("abc"):sub(math.mininteger, 1) }, { "bc", "a" })
	fails("no integer representation", string.sub, "abc", 1.5)
	fails("no integer representation", string.rep, "-", 2.5)
	fails("no integer representation", table.remove, { 1, 2 }, 1.5)
end)

test("tonumber reads only Lua's numerals", function()
	equal(
		{ tonumber("NaN"), tonumber("inf"), tonumber("0b11"), tonumber("1.5", 10), tonumber("0x1", 16) },
		{}
	)
	equal({ tonumber("1e999"), tonumber("0xb"), tonumber(" -ff ", 16) }, { math.huge, 11, -255 })
end)

test("logarithms, and the greatest and least with a NaN", function()
	equal({ math.log(1000, 10), math.log(8, 2), math.tointeger("3") }, { 3, 3, 3 })
	equal(
		{ math.max(0, 0 / 0), math.min(1, 0 / 0, 2), math.max(1, 5, 2, 4, 3), math.max("a", "b") },
		{ 0, 1, 5, "b" }
	)
	fails("#3 to 'max'", math.max, 1, 2, nil)
end)

test("lists may stand behind a metatable", function()
	local list = { 30, 10, 20 }
	local standIn = proxy(list)
	equal({ collect(ipairs(standIn)), { table.unpack(standIn) } }, { list, list })
	table.sort(standIn)
	table.insert(standIn, 1, 5)
	equal({ table.remove(standIn, 2), table.concat(standIn, " "), next(standIn) }, { 10, "5 20 30" })
	equal(table.move(standIn, 2, 3, 1, {}), { 20, 30 })
end)

test("a table with a default value is a table", function()
	equal(type(setmetatable({}, { __index = function() return 0 end })), "table")
end)

test("a position outside a list is refused", function()
	fails("position out of bounds", table.insert, { 1 }, 3, "x")
	fails("position out of bounds", table.remove, { 1 }, 3)
	equal({ select("#", table.remove({})), table.remove({ 1 }, 2) }, { 1 })
end)

test("pack and unpack", function()
	local packed = string.pack(">i2<I3!4fs1z", -2, 70000, 1.5, "ab", "c")
	equal(packed, "\255\254\112\17\1\0\0\0\0\0\192\63\2abc\0")
	equal({ string.unpack(">i2<I3!4fs1z", packed) }, { -2, 70000, 1.5, "ab", "c", 18 })
	equal(string.packsize("!bd"), 16)
	fails("overflow", string.pack, "b", 128)
	fails("too short", string.unpack, "i4", "abc")
end)

test("reading a number leaves a word unread", function()
	local file = io.open(t.file("numbers.txt", " 0x10 -1.5e1\nnan name"))
	equal({ file:read("n", "n", "n") }, { 16, -15 })
	equal(file:read("a"), "nan name")
	file:close()
	equal(collect(io.lines("numbers.txt", "n")), { 16, -15 })
	fails("missing.txt", io.lines, "missing.txt")
end)

test("a call may have thousands of arguments", function()
	local ones = {}
	for at = 1, 3000 do
		ones[at] = 1
	end
	io.open("ones.txt", "w"):write(table.unpack(ones)):close()
	equal(
		{ t.contents("ones.txt"), math.max(table.unpack(ones)) },
		{ ("%d"):rep(3000):format(table.unpack(ones)), 1 }
	)
end)

test("os.time brings the fields of a date into their ranges", function()
	local date = { year = 2000, month = 14, day = 1 }
	os.time(date)
	equal({ date.year, date.month, date.yday }, { 2001, 2, 32 })
end)

test("an error may be a number", function()
	equal({ pcall(function() error(42) end) }, { false, 42 })
end)

test("lines of any length keep their zero bytes", function()
	local written = { "a\0b", "", "\0" }
	for length = 252, 258 do
		written[#written + 1] = ("\0x"):rep(300):sub(1, length)
	end
	for _, last in ipairs { "end\0", ("y"):rep(254), ("y"):rep(255), ("y"):rep(510) } do
		local lines, found = { table.unpack(written) }, {}
		lines[#lines + 1] = last
		for line in io.lines(t.file("lines.txt", table.concat(lines, "\n"))) do
			found[#found + 1] = line
		end
		t.equal(found, lines)
	end
	local blind = io.open("other.txt", "w")
	t.equal({ blind:read(), blind:read("a"), blind:close() }, { [3] = true })
	t.fails("closed file", blind.read, blind)
	t.equal({ io.open("lines.txt"):read("L", "*l", "l") }, { "a\0b\n", "", "\0" })
end)
