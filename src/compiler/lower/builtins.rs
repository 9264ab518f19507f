//! The functions that have no Lua source to inline: LuaJIT's own, and those that reach into the store.

use super::terms::{NIL, Term};
use super::{Flow, Lowering};
use crate::compiler::ir::{CType, Comparison, Native, Operation, Unary};
use crate::compiler::world::Datum;
use crate::engine::column::Kinds;

type Function = extern "C" fn(f64, f64) -> f64;

/// Rust's methods call the C library's functions, as LuaJIT does, so the bits are the same.
macro_rules! c_library {
    ($($name:literal => $arity:literal, $function:expr;)*) => {
        fn c_function(name: &str) -> Option<(Function, usize)> {
            match name {
                $($name => {
                    extern "C" fn call(a: f64, b: f64) -> f64 {
                        let function: fn(f64, f64) -> f64 = $function;
                        function(a, b)
                    }
                    Some((call, $arity))
                })*
                _ => None,
            }
        }
    };
}

c_library! {
    "acos" => 1, |a, _| a.acos();
    "asin" => 1, |a, _| a.asin();
    "atan2" => 2, f64::atan2;
    "cos" => 1, |a, _| a.cos();
    "cosh" => 1, |a, _| a.cosh();
    "exp" => 1, |a, _| a.exp();
    "fmod" => 2, |a, b| a % b;
    "log" => 1, |a, _| a.ln();
    "log10" => 1, |a, _| a.log10();
    "pow" => 2, f64::powf;
    "sin" => 1, |a, _| a.sin();
    "sinh" => 1, |a, _| a.sinh();
    "tan" => 1, |a, _| a.tan();
    "tanh" => 1, |a, _| a.tanh();
}

const UNUSUAL: &str = "calls a library function with unusual arguments";

impl Lowering<'_> {
    pub(super) fn builtin(&mut self, name: &str, arguments: Vec<Term>) -> Flow<Vec<Term>> {
        let result = match (name, &arguments[..]) {
            ("abs", [a]) => self.unary(Unary::Abs, a)?,
            ("ceil", [a]) => self.unary(Unary::Ceil, a)?,
            ("floor", [a]) => self.unary(Unary::Floor, a)?,
            ("sqrt", [a]) => self.unary(Unary::Sqrt, a)?,
            // LuaJIT's give the second of two numbers unless the first is beyond it.
            ("min" | "max", [a, b]) => {
                let (low, high) = if name == "min" { (a, b) } else { (b, a) };
                let is_first = self.compare(Comparison::Less, low, high)?;
                let (a, b) = (
                    self.narrow(a, Kinds::NUMBER, UNUSUAL)?,
                    self.narrow(b, Kinds::NUMBER, UNUSUAL)?,
                );
                self.select(is_first, &a, &b)?
            }
            ("type", [value]) => self.type_name(value)?,
            ("select", [Term::Known(Datum::Text(what)), rest @ ..]) if **what == *b"#" => {
                (rest.len() as f64).into()
            }
            ("ipairs", [Term::Known(Datum::Table(table))]) => {
                self.ask(self.world.entries(*table))?;
                self.surveyed.insert(*table);
                return Ok(vec![Term::NextItem, arguments[0].clone(), 0.0.into()]);
            }
            ("ipairs", [list @ Term::Record(record)])
                if self.records[*record].metatable.is_none() =>
            {
                return Ok(vec![Term::NextItem, list.clone(), 0.0.into()]);
            }
            ("next", [Term::Record(record), key @ ..]) => {
                return self.next_field(*record, key.first().unwrap_or(&NIL));
            }
            ("setmetatable", [Term::Record(record), Term::Known(Datum::Table(metatable))]) => {
                self.set_metatable(*record, *metatable)?
            }
            // Only the stand-in for `sample` may give a Neighborhood in place of a cell.
            ("forEachNeighbor", [around @ Term::Neighborhood(..), callback])
                if self.frame().file.is_none() =>
            {
                self.walk(around, callback)?
            }
            ("forEachNeighbor", [cell, name @ .., callback]) if name.len() < 2 => {
                let around = self.neighborhood(cell, name.first().unwrap_or(&NIL))?;
                self.walk(&around, callback)?
            }
            ("neighborhood", [cell, name]) => self.neighborhood(cell, name)?,
            ("position", [cell]) => {
                let cell = self.cell(cell)?;
                self.emit(Operation::Position(cell), Kinds::NUMBER)
            }
            ("cellAt", [position]) => {
                let position = self.number(position)?;
                self.emit(Operation::CellAt(position), Kinds::CELL)
            }
            _ => self.math(name, &arguments)?,
        };
        Ok(vec![result])
    }

    pub(super) fn math(&mut self, name: &str, arguments: &[Term]) -> Flow<Term> {
        let Some((function, _)) = c_function(name).filter(|(_, arity)| *arity == arguments.len())
        else {
            return self.exit(UNUSUAL);
        };
        let (a, b) = (&arguments[0], &arguments[arguments.len() - 1]);
        if let (Some(x), Some(y)) = (a.number(), b.number()) {
            return Ok(Term::derived(function(x, y), &[a, b]));
        }
        let (parameters, result) = (vec![CType::Double; 2], CType::Double);
        self.native(
            Native { address: function as usize, parameters, result, draws: false },
            &[a.clone(), b.clone()],
        )
    }

    /// A value that may have several types is taken to have the likeliest, and exits with any other.
    fn type_name(&mut self, value: &Term) -> Flow<Term> {
        const NAMES: [(Kinds, &str); 5] = [
            (Kinds::NUMBER, "number"),
            (Kinds::TEXT, "string"),
            (Kinds::CELL, "table"),
            (Kinds::BOOLEAN, "boolean"),
            (Kinds::NIL, "nil"),
        ];
        let Some((kinds, name)) = NAMES.into_iter().find(|(kinds, _)| value.kinds().meets(*kinds))
        else {
            return match value {
                Term::Known(Datum::Table(_))
                | Term::Record(_)
                | Term::Past(_)
                | Term::Neighborhood(..) => Ok("table".into()),
                Term::Known(Datum::Function(_)) | Term::Closure(..) => Ok("function".into()),
                _ => self.exit(UNUSUAL),
            };
        };
        self.narrow(value, kinds, "has a value whose type differs from cell to cell")?;
        Ok(name.into())
    }
}
