"""Generates the bodies of small Lua functions, over the operators and the standard library.

They avoid what `docs/lua.md` lists: no integer passes 2^53 or is divided by zero, and no whole
float becomes text.
"""

# ruff: noqa: SIM905 (lists of short words are easier to read as text)

import random

SMALL = ["0", "1", "2", "3", "4", "5", "7", "-1", "-2", "-3", "-9"]
LONG = ["355030805000001", "-100000000000000", "4294967296", "2147483648"]
FRACTIONS = [
    "0.1",
    "0.5",
    "-0.3",
    "2.5",
    "1e-7",
    "-1e-20",
    "3.14159",
    "1234.5678",
    "0.07",
    "1e100",
    "-2.5e-300",
]
FLOATS = [*FRACTIONS, "1e18", "-1e18", "360.0", "1.0", "2^53", "1000.0", "math.huge", "-math.huge", "(0/0)"]
NUMERALS = [
    "10",
    " 7 ",
    "0x1F",
    "1.5",
    "-3",
    ".5",
    "5e-1",
    "0x.8p0",
    "1e",
    "1 2",
    "",
    "abc",
    "+4",
    "1\\0",
    "--1",
]
FOREIGN_NUMERALS = [
    "nan",
    "NaN",
    "inf",
    "-Infinity",
    "0b11",
    " -0B1",
    "1e999",
    "0xb",
    "1f",
    "1LL",
    "z",
    "1_0",
]
WRONG = ["nil", "true", "{}", "'x'", "1.5", "'2'", "math.huge"]
EVENTS = (
    "add sub mul div mod pow unm idiv band bor bxor shl shr bnot concat len eq lt le call tostring hidden"
)
ITEMS = r"a b , . %a %d %s %w %p %A %S %u %x %c %g [ab] [^,] [a-c] [%d,] []] [^]a] [a-] %. %% \0 [\0-a] [^\0] %z".split()
ODD_ITEMS = ["()", "%b()", "%f[%w]", "%f[^%w]", "%f[\\0]", "%1", "^", "$"]
BINARY = "+ - * / ^ % // & | ~ << >> .. .. == ~= == < <= > >= and or".split()
MATH = "abs ceil floor sqrt exp log sin cos tan asin acos atan deg rad modf".split()


class Cases:
    """Each method whose name is in `KINDS` gives one body."""

    KINDS = (
        "arithmetic bits metamethods precedence inheritance concatenation loop conversion mathematics slices formatting "
        "matching packing unicode lists sorting reading writing basics"
    ).split()

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def pick(self, *groups: list[str]) -> str:
        return self.random.choice(self.random.choice(groups))

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def some(self, make, most: int, separator: str = "", least: int = 0) -> str:
        return separator.join(make() for _ in range(self.random.randint(least, most)))

    def optional(self, make, most: int) -> str:
        return self.some(lambda: ", " + make(), most)

    def position(self) -> str:
        return self.pick(WRONG, LONG) if self.chance(0.12) else self.pick(SMALL)

    def index(self) -> str:
        return self.pick(WRONG) if self.chance(0.1) else self.pick(SMALL)

    def number(self) -> str:
        if self.chance(0.2):
            return repr(self.random.uniform(-1, 1) * 10 ** self.random.randint(-3, 12))
        return self.pick(SMALL, FLOATS)

    def text(self) -> str:
        if self.chance(0.08):
            return self.pick(SMALL, LONG, FRACTIONS, ["nil", "{}"])
        letters = [
            "a",
            "a",
            "b",
            ",",
            ",",
            " ",
            "1",
            "B",
            "(",
            ")",
            ".",
            "%",
            "]",
            "^",
            "\\000",
            "\\n",
            "\\200",
        ]
        return '"' + self.some(lambda: self.pick(letters), 9) + '"'

    def object(self) -> str:
        events = " ".join(event for event in EVENTS.split() if self.chance(0.55))
        return f"object('{self.pick(['a', 'b', 'c', 'd'])}', '{events}')"

    def arithmetic(self) -> str:
        operator = self.pick(["%", "%", "%", "//", "/", "^", "*", "-", "<", "==", "<="])
        left, right = self.pick([self.number()], [self.number()], LONG, ["'10'", "'0x10'"]), self.number()
        if left in LONG and operator == "*" or right == "0":
            right = "0.0" if right == "0" else "0.5"
        return f"local a, b = {left}, {right} return a {operator} b, ({left}) {operator} ({right}), a {operator} {right}"

    def bits(self) -> str:
        def operand() -> str:
            return self.pick(WRONG, ["1e100", "2^63", "8.0"]) if self.chance(0.1) else self.pick(SMALL, LONG)

        shifted = f"(({operand()}) & 0xFFFF) {self.pick(['<<', '>>'])} {self.pick(SMALL, ['31', '32', '64', '-70'])}"
        return f"return ({operand()}) {self.pick(['&', '|', '~'])} ~({operand()}), {shifted}"

    def metamethods(self) -> str:
        def operand() -> str:
            return (
                self.object()
                if self.chance(0.7)
                else self.pick(["3", "2.5", "'s'", "nil", "{tag = 'plain'}"])
            )

        if self.chance(0.2):
            use = self.pick(
                ["-a", "~a", "#a", "a(1)", "a == a", "getmetatable(a) == false", "a % 2", "a % 3"]
            )
            return f"local a = {self.object()} return {use}"
        return (
            f"local a, b = {self.object()}, {operand()} if {self.pick(['true', 'false'])} then a, b = b, a end "
            + (f"return a {self.pick(BINARY)} b")
        )

    def expression(self, depth: int) -> str:
        if depth == 0 or self.chance(0.15):
            return self.pick(["a", "b", "t.c", "t[1]", "same(a, b)"] * 3 + ["0.7", "'s'"])
        if self.chance(0.2):
            return self.pick(["- ", "~ ", "not ", "# "], ["- ", "~ "]) + self.expression(depth - 1)
        operator = self.pick(BINARY, BINARY[:14], BINARY[:14])
        gap = " " if operator in ("..", "and", "or") else self.pick(["", " ", " --[[ % ]] "])
        both = gap.join([self.expression(depth - 1), operator + " ", self.expression(depth - 1)])
        return f"({both})" if self.chance(0.2) else both

    def precedence(self) -> str:
        return (
            f"local a, b, t = term('a'), term('b'), {{term('d'), c = term('c')}} return {self.expression(4)}"
        )

    def inheritance(self) -> str:
        def handler(event: str) -> str:
            logged = f"function(_, ...) note(log, '{event}', ...) return {self.pick(['nil', '1, 2'])} end"
            return self.pick(["nil", "base", "proxy(base)", logged, "'text'"])

        use = self.pick(
            ["t[1], t[2], t.len", "rawget(t, 1), #t", "t(5)", "drain(ipairs(t))", "table.unpack(t, 1, 3)"],
            [
                "table.insert(t, 9)",
                "table.remove(t)",
                "table.concat(t, '', 1, 2)",
                "table.move({7, 8}, 1, 2, 2, t)",
            ],
        )
        fields = ", ".join(f"__{event} = {handler(event)}" for event in ("index", "newindex", "call"))
        return (
            f"local log, base = {{}}, {{10, 20}} local t = setmetatable({self.pick(['{}', '{5}'])}, {{{fields}}}) "
            f"t[#t + 1] = {self.pick(['nil', '6'])} return all({use}), t, base, log"
        )

    def concatenation(self) -> str:
        def piece() -> str:
            return (
                self.object()
                if self.chance(0.15)
                else f"({self.pick([self.text()], SMALL, LONG, FRACTIONS)})"
            )

        last = self.pick(["same('x', 'y')", "1 + 2", "'z'", "-0", "7 % 4", "1 .. 2 == '12'"])
        return (
            f"local x = {self.some(piece, self.random.choice([3, 3, 3, 50]), ' .. ', 1)} .. {last}; return x"
        )

    def loop(self) -> str:
        first, last = (self.pick(SMALL, FRACTIONS[:7]) for _ in range(2))
        step = self.pick(
            ["", ", 0.1", ", -0.7", ", 2", ", -1", ", step", ", -step", ", 0", ", same(step, 1)"]
        )
        return (
            f"local first, step, seen = {first}, {self.pick(['0.05', '0.3', '3', '0', 'nil'])}, {{}} "
            f"for x = {self.pick(['first', first])}, {last}{step} do seen[#seen + 1] = x "
            "if #seen == 60 then break end end return #seen, seen"
        )

    def conversion(self) -> str:
        numeral = f'"{self.pick(NUMERALS, FOREIGN_NUMERALS)}"'
        base = self.pick(["2", "8", "10", "16", "36", "1", "37", "2.5"])
        return "return " + self.pick(
            [
                f"tonumber({numeral})",
                f"tonumber({numeral}, {base})",
                f"tonumber({self.pick(WRONG, SMALL)}, {self.pick(['nil', base])})",
                f"tostring({self.pick(SMALL, LONG, FRACTIONS)}), tostring({self.random.uniform(-9, 9)!r})",
                f"tostring(setmetatable({{}}, {{__tostring = function() return {self.pick(WRONG, LONG)} end}}))",
                "tostring(setmetatable({}, {__name = 'Point'})):match('^Point: ')",
                f"{numeral} // 1, {numeral} % 3",
                f"math.tointeger({self.pick([numeral], SMALL, FRACTIONS, WRONG)})",
            ]
        )

    def mathematics(self) -> str:
        def value() -> str:
            return self.pick(["nil", "'4'", "{}"]) if self.chance(0.04) else self.number()

        return "return math." + self.pick(
            [
                f"{self.pick(MATH)}({value()})",
                f"log({self.pick([value(), '1000', '8', '243'])}, {self.pick([value(), '2', '10', '3'])})",
                f"atan({value()}, {value()})",
                f"fmod({value()}, {self.pick(FLOATS)})",
                f"{self.pick(['max', 'min'])}({self.some(value, 6, ', ', 2)})",
                f"{self.pick(['max', 'min'])}({self.pick(['', '3', '0, 0/0', '0/0, 0', repr('b') + ', ' + repr('a')])})",
                f"ult({self.position()}, {self.position()})",
            ]
        )

    def slices(self) -> str:
        return "return string." + self.pick(
            [
                f"sub({self.text()}{self.optional(self.position, 2)})",
                f"byte({self.text()}{self.optional(self.position, 2)})",
                f"rep({self.text()}, {self.index()}{self.optional(self.text, 1)})",
                f"{self.pick(['len', 'upper', 'lower', 'reverse'])}({self.text()})",
                f"char({self.some(lambda: self.pick([self.position()], ['65', '255', '256']), 3, ', ')})",
            ]
        )

    def formatting(self) -> str:
        pattern, values = "", []
        for _ in range(self.random.randint(0, 3)):
            letter = self.pick(list("ddixXoeEfgGsssqc"), list("dfsga"), list("dfsg%"), list("dfsgy"))
            flags = (
                "-" if letter in "sc" else "-+ 0" if letter in "di" else "-0#" if letter in "xXo" else "-+ 0#"
            )
            modifiers = self.some(lambda flags=flags: self.pick(list(flags)), 2) + self.pick(
                ["", "", "3", "12"]
            )
            modifiers += "" if letter in "ca" else self.pick(["", "", ".0", ".2", ".10", ".20"])
            pattern += self.pick(["", "x=", " "]) + "%" + ("" if letter in "q%" else modifiers) + letter
            if letter == "c":
                value = self.pick(["65", "10", "200", "1.5"])
            elif letter in "sq":
                value = self.pick([self.text()], SMALL, LONG, FRACTIONS[:9], ["nil", "true"])
                value = "object('a', 'tostring')" if value == "{}" else value
            else:
                value = self.pick(
                    SMALL, LONG, [self.number()], [self.number()], ["3.0", "'12'", "'x'", "nil"]
                )
            values += [] if letter == "%" else [value.replace("(0/0)", "1")]
        values = "".join(", " + value for value in (values[:-1] if self.chance(0.03) else values))
        return f'return string.format("{pattern}"{values})'

    def pattern(self) -> str:
        def item() -> str:
            if self.chance(0.15):
                return self.pick(ODD_ITEMS)
            single = self.pick(ITEMS).replace("\\0", "\\000") + self.pick(["", "", "*", "*", "+", "-", "?"])
            return f"({single})" if self.chance(0.3) else single

        return '"' + self.some(item, 3) + (self.pick(["%", "[a", "("]) if self.chance(0.02) else "") + '"'

    def matching(self) -> str:
        replacement = self.pick(
            ['"-"', '""', '"<%0>"', '"%1%1"', '"%2"', '"%%"', '"%"', '"%a"', "7", LONG[0], "nil"],
            ["all", "same", "function() end", f"function() return {self.pick(WRONG, LONG)} end"],
            [f"{{a = 'A', [','] = false, b = {LONG[0]}, [1] = 'one'}}", '"-"'],
        )
        both = f"{self.text()}, {self.pattern()}"
        return "return " + self.pick(
            [
                f"string.find({both}{self.optional(self.position, 1)})",
                f"string.find({self.text()}, {self.text()}, {self.position()}, true)",
                f"string.match({both}{self.optional(self.position, 1)})",
                f"drain(string.gmatch({both}))",
                f"string.gsub({both}, {replacement})",
                f"string.gsub({both}, {replacement}, {self.position()})",
            ]
        )

    def packing(self) -> str:
        layout, values = "", ""
        for _ in range(self.random.randint(1, 4)):
            option = self.pick(
                "b B h H i I l j J T i3 I5 i7 i16 I9 i0".split(),
                "f d n z s s1 s2 c3 c9 c".split(),
                ["<", ">", "=", "!", "!2", "!4", "x", " ", "Xi4", "Xd", "Xz", "y"],
            )
            layout += option
            if option[0] in "bBhHiIljJT":
                values += ", " + self.pick(SMALL, ["127", "128", "65535"], [self.position()])
            elif option[0] in "fdnzsc":
                values += ", " + (self.number().replace("(0/0)", "1") if option in "fdn" else self.text())
        start = self.pick(["nil", "nil", "nil", "1", "-99", "99"])
        if self.chance(0.15):
            return f"return string.packsize('{layout}')"
        return f"local s = string.pack('{layout}'{values}) return s, string.unpack('{layout}', s, {start})"

    def unicode(self) -> str:
        pieces = ["a", "\\u{E7}", "\\u{20AC}", "\\u{1F600}", "\\000"]
        broken = ["\\xFF", "\\x80", "\\xC0\\x80", "\\xE2\\x82", "\\xED\\xA0\\x80", "\\xF4\\x90\\x80\\x80"]
        text = '"' + self.some(lambda: self.pick(broken if self.chance(0.1) else pieces), 5) + '"'
        codes = self.some(
            lambda: self.pick([self.position()], ["231", "0x20AC", "0xD800", "0x10FFFF"]), 3, ", "
        )
        return "return " + self.pick(
            [
                f"utf8.{self.pick(['len', 'codepoint', 'offset'])}({text}{self.optional(self.position, 2)})",
                f"utf8.char({codes})",
                f"drain(utf8.codes({text}))",
                f"drain(string.gmatch({text}, utf8.charpattern)), utf8.charpattern",
            ]
        )

    def lists(self) -> str:
        items = self.some(
            lambda: self.pick(SMALL, ["'a'", "'b'", "0.5", "-0"], LONG, ["1", "2", "true"]), 5, ", "
        )
        call = self.pick(
            [
                f"table.insert(t{self.optional(self.index, 2)})",
                f"table.insert(t, {self.index()}, 'new'{self.pick(['', '', '', ', 1'])})",
                f"table.remove(t{self.optional(self.position, 1)})",
                f"table.concat(t, {self.text()}{self.optional(self.position, 2)})",
                "table.concat(t)",
                f"table.unpack(t{self.optional(self.index, 2)})",
                f"table.move(t, {self.index()}, {self.index()}, {self.index()}) == t",
                f"table.move(t, {self.index()}, {self.index()}, {self.index()}, {{}})",
                "drain(ipairs(t))",
                "table.pack(table.unpack(t)).n, rawlen(t)",
            ]
        )
        stand_in = self.pick(["list", "list", "proxy(list)", "setmetatable({}, {__index = list})"])
        return f"local list = {{{items}}} local t = {stand_in} return all({call}), list, t"

    def sorting(self) -> str:
        items = self.some(lambda: self.pick(SMALL), self.random.choice([4, 12, 90]), ", ")
        order = self.pick(
            ["nil", "function(a, b) return a > b end", "function(a, b) return a % 3 < b % 3 end", "1"]
        )
        stand_in = self.pick(["list", "proxy(list)"])
        return f"local list = {{{items}}} table.sort({stand_in}, {order}) return table.concat(list, ' ')"

    def reading(self) -> str:
        words = [word for word in NUMERALS + FOREIGN_NUMERALS if "\\" not in word] + [
            "name",
            "1.5e3x",
            "-",
            "0x",
        ]
        contents = self.some(lambda: self.pick(words, SMALL) + self.pick([" ", "\\n", "\\r\\n", ","]), 4)
        formats = self.some(
            lambda: self.pick(["'n'", "'n'", "'*n'", "'l'", "'L'", "'*l'", "1", "3", "0"]), 3, ", "
        )
        path = f'saved("{contents}")'
        return self.pick(
            [
                f"local f = io.open({path}) return all(f:read({formats})), f:read('a'), f:close()",
                f"local f = io.open({path}) return drain(f:lines({formats})), f:read('a'), f:close()",
                f"return drain(io.lines({path}{formats and ', ' + formats}))",
                f"io.input({path}) return all(io.read({formats})), io.read('*a'), io.input():close()",
            ]
        )

    def writing(self) -> str:
        values = self.some(lambda: self.pick([self.text()], SMALL, LONG, FRACTIONS, ["-0"]), 4, ", ")
        return (
            f"local f = io.open(saved(''), 'w+') f:write({values}):seek('set') return f:read('a'), f:close()"
        )

    def basics(self) -> str:
        value = self.pick(WRONG, SMALL)
        return self.pick(
            [
                f"error({value}{self.pick(['', ', 0', ', 2'])})",
                f"return select({self.pick(SMALL, [repr('#')])}, 'a', nil, 'c')",
                f"return xpcall(error, all, {value}, 0)",
                f"return drain(ipairs({value}))",
                f"return next({self.pick(['{}', '{5}', '{[false] = 1}', 'nil'])})",
                f"local a, b = {value}, same({value}) return a == b, a ~= b, not a == b",
                "local x = 1 .. 'a' (same)(2) return x",
                "return drain(pairs(setmetatable({}, {__metatable = 1, __pairs = function() return ipairs{7} end})))",
                "local function Event(...) return select('#', ...) end return Event{start = 1}, _VERSION",
                f"return coroutine.wrap(function(...) return pcall(coroutine.yield, ...) end)({value})",
            ]
        )
