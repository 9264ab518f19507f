//! Generated programs give the same output with and without the loader's optimisations,
//! and generated expressions give the values that the Lua 5.3 manual defines.

use std::collections::BTreeSet;
use std::fmt::Write;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use terrars::host::loader;

use crate::support::run;

const WORLD: &str = r#"
local space = CellularSpace{xdim = 3, instance = Cell{n = Random{1, 2, 3}}}
space:createNeighborhood()
local society = Society{quantity = 7, instance = Agent{n = Random{1, 2, 3}}}
Environment{space, society}:createPlacement{max = 2}
local hash, later, steps = 0, {}, 0
local function note(value) hash = (hash * 31 + (tonumber(value) or #tostring(value))) % 1000003 return value end
local function someone() return #society > 0 and society:sample() or society:add() end
local function placed() local a = someone() if not a:getCell() then a:enter(space:sample()) end return a end
local function linked() local a = placed() a:addSocialNetwork(SocialNetwork()) a:addConnection(someone(), 2) return a end
local function churn()
  if #society > 5 and math.random(2) == 1 then someone():die() elseif #society < 9 then placed():reproduce() end
  placed():walk()
  space:synchronize()
end
space:synchronize()
"#;

/// The start of a call up to its callback, the callback's parameters, and a number made from them.
const LOOPS: [(&str, &str, &str); 9] = [
    ("forEachCell(space, ", "c, i", "c.past.n + i"),
    ("forEachNeighbor(space:sample(), ", "c, w, own", "c.n + w * own.x"),
    ("forEachNeighbor(note(space:get(1, 1)), '1', ", "", "1"),
    ("forEachAgent(society, ", "a, i", "a.n + i"),
    ("forEachAgent(placed():getCell(), ", "a", "a.n"),
    ("forEachNeighborAgent(placed(), ", "a", "a.n"),
    ("forEachConnection(linked(), ", "a, w", "w"),
    ("forEachElement({4, x, k = 5}, ", "_, x", "x"),
    ("forEachOrderedElement({b = 1, a = x}, ", "k, v, kind", "v + #kind"),
];

struct Generator(Xoshiro256PlusPlus);

impl Generator {
    fn pick<'a>(&mut self, options: &[&'a str]) -> &'a str {
        options.choose(&mut self.0).unwrap()
    }

    fn condition(&mut self) -> &'static str {
        self.pick(&["x > 2", "hash % 3 == 0", "math.random(4) == 1", "x // 2 == 1"])
    }

    fn call(&mut self, depth: u32) -> String {
        let (start, parameters, value) = *LOOPS.choose(&mut self.0).unwrap();
        let gap = self.pick(&[" ", "\n", " --[[ end) ]] "]);
        format!(
            "{start}function({parameters}){gap}local x = note({value}) {}{gap}end)",
            self.block(depth - 1)
        )
    }

    fn block(&mut self, depth: u32) -> String {
        let count = self.0.random_range(1..4);
        let mut block: String =
            (0..count).map(|_| self.statement(depth) + self.pick(&[" ", ";", "\n"])).collect();
        if self.0.random_bool(0.3) {
            block += &self.leave(depth);
        }
        block
    }

    fn leave(&mut self, depth: u32) -> String {
        if depth > 0 && self.0.random_bool(0.3) {
            return format!("return {}", self.call(depth));
        }
        self.pick(&[
            "return",
            "return;",
            "return false",
            "return(x~=2)",
            "return x, note(7)",
            "return note(x .. '');",
        ])
        .into()
    }

    fn statement(&mut self, depth: u32) -> String {
        match self.0.random_range(if depth == 0 { 0..5 } else { 0..12 }) {
            0 => "x = note(x + 1)".into(),
            1 => format!("if {} then {} end", self.condition(), self.leave(0)),
            2 => "later[#later % 50 + 1] = function() return x end".into(),
            3 => "steps = steps + 1 if steps % 5 == 0 then churn() end".into(),
            4 => "if math.random(60) == 1 then error('stop', 0) end".into(),
            5 => format!(
                "for _ = 1, 2 do if {} then break end {} end",
                self.condition(),
                self.block(depth - 1)
            ),
            6 => format!(
                "do if {} then goto skip end do {} end ::skip:: end",
                self.condition(),
                self.block(depth - 1)
            ),
            7 => format!("note(select(2, pcall(function() {} end)))", self.block(depth - 1)),
            8 => format!("local done = {} note(done)", self.call(depth)),
            9 => format!("note({})", self.call(depth)),
            _ => self.call(depth),
        }
    }

    /// An expression with only the parentheses that it needs, its precedence, and its value.
    fn expression(&mut self, depth: u32) -> (String, u8, i64) {
        type Operator = (&'static str, u8, fn(i64, i64) -> Option<i64>);
        fn shift(a: i64, by: i64) -> i64 {
            let shifted = if by < 0 {
                (a as u64).checked_shr(by.unsigned_abs().min(64) as u32)
            } else {
                (a as u64).checked_shl(by.min(64) as u32)
            };
            shifted.unwrap_or(0) as i64
        }
        const OPERATORS: [Operator; 9] = [
            ("|", 1, |a, b| Some(a | b)),
            ("~", 2, |a, b| Some(a ^ b)),
            ("&", 3, |a, b| Some(a & b)),
            ("<<", 4, |a, b| Some(shift(a, b))),
            (">>", 4, |a, b| Some(shift(a, -b))),
            ("+", 5, i64::checked_add),
            ("-", 5, i64::checked_sub),
            ("*", 6, i64::checked_mul),
            ("//", 6, |a, b| (a * b.signum()).checked_div_euclid(b.abs())),
        ];
        const UNARY: u8 = 7;

        if depth == 0 {
            let value = self.0.random_range(0..45);
            return (value.to_string(), UNARY, value);
        }
        let wrap = |(text, own, _): &(String, u8, i64), least| {
            if *own < least { format!("({text})") } else { text.clone() }
        };
        let (left, right) = (self.expression(depth - 1), self.expression(depth / 2));
        let (symbol, precedence, apply) = *OPERATORS.choose(&mut self.0).unwrap();
        match (
            self.0.random_range(0..8),
            apply(left.2, right.2).filter(|value| value.unsigned_abs() < 1 << 52),
        ) {
            (0, _) | (_, None) => (format!("~ {}", wrap(&left, UNARY)), UNARY, !left.2),
            (1, _) => (format!("- {}", wrap(&left, UNARY)), UNARY, -left.2),
            (_, Some(value)) => (
                format!("{} {symbol} {}", wrap(&left, precedence), wrap(&right, precedence + 1)),
                precedence,
                value,
            ),
        }
    }
}

#[test]
fn inlining_changes_no_output() {
    for seed in 0..40 {
        let mut generator = Generator(SeedableRng::seed_from_u64(seed));
        let mut program = WORLD.to_owned();
        for _ in 0..12 {
            let body = generator.block(3);
            writeln!(program, "for x = 1, 6 do print(pcall(function(...) {body} end)) end")
                .unwrap();
            writeln!(program, "for _, f in ipairs(later) do note(f()) end print(hash, #society)")
                .unwrap();
        }
        assert!(
            loader::translate(program.as_bytes(), true, &BTreeSet::new())
                .unwrap()
                .inlined
                .is_some()
        );
        let plain = run(&program, "--seed 1 --no-inline").output();
        assert!(!plain.contains("model.lua"), "seed {seed} fails on its own:\n{plain}");
        assert_eq!(run(&program, "--seed 1").output(), plain, "seed {seed}:\n{program}");
    }
}

#[test]
fn integer_operators_agree_with_the_manual() {
    let mut generator = Generator(SeedableRng::seed_from_u64(1));
    let cases: Vec<_> = (0..2000).map(|_| generator.expression(5)).collect();
    let program =
        cases.iter().fold(String::new(), |program, case| program + "print(" + &case.0 + ")\n");
    let printed = run(&program, "").output();
    assert_eq!(printed.lines().count(), cases.len());
    for (line, (text, _, value)) in printed.lines().zip(&cases) {
        assert_eq!(line, value.to_string(), "{text}");
    }
}

#[test]
fn ties_are_sorted_as_in_terrame_when_its_generator_is_replayed() {
    let source = "
        local society = Society{quantity = 12, instance = Agent{init = function(a) a.n = a.id % 3 end}}
        local group = Group{target = society, greater = greaterByAttribute('n')}
        forEachAgent(group, function(agent) io.write(agent.id, ' ') end)";
    // The order that lua5.3's `table.sort` gives.
    assert_eq!(run(source, "--rng terrame").output(), "12 9 3 6 1 4 7 10 2 8 11 5 ");
    assert_eq!(run(source, "").output(), "3 6 9 12 1 4 7 10 2 5 8 11 ");
}

#[test]
fn an_order_that_terrame_could_not_sort_by_keeps_its_ties_in_place() {
    let source = "
        local society = Society{quantity = 12, instance = Agent{init = function(a) a.n = a.id % 3 end}}
        local group = Group{target = society, greater = function(a, b) return a.n <= b.n end}
        forEachAgent(group, function(agent) io.write(agent.id, ' ') end)";
    assert_eq!(run(source, "--rng terrame").output(), "3 6 9 12 1 4 7 10 2 5 8 11 ");
}
