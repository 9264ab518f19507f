//! What the compiler may ask about the running model. No question changes anything that the model can see.

use std::rc::Rc;
use std::sync::Arc;

use super::ir::Native;
use super::syntax::{Function, Text};
use crate::engine::column::{Kinds, Value};

/// The world's number for one of its objects. It holds for one loop.
pub type Id = u32;

/// An answer, or why there is none, as the end of a sentence about a line of the model.
pub type Answer<T> = Result<T, Rc<str>>;

/// A value of the model.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Datum {
    Nil,
    Boolean(bool),
    Number(Value),
    Text(Text),
    /// A cell of the space that the loop is over, by its row.
    Cell(u32),
    Table(Id),
    Function(Id),
    /// An object of the engine.
    Handle(Id),
}

/// A variable outside the rule, or a field of a table. Two names for one place get one `id`.
#[derive(Clone, Debug)]
pub struct Place {
    pub id: Id,
    pub value: Datum,
    /// The table that it is in, if it is a field.
    pub table: Option<Id>,
    /// The kinds of value that it can be given, with no effect on anything else.
    pub takes: Kinds,
}

/// What a function is.
#[derive(Clone, Debug)]
pub enum Callee {
    Source {
        function: Arc<Function>,
        /// The function of the world whose upvalues and globals it sees.
        scope: Id,
        /// The name of the model's file. The API has none, and its operators are LuaJIT's own.
        file: Option<Rc<str>>,
    },
    /// One that the compiler knows by this name.
    Builtin(Rc<str>),
    Native(Native),
}

/// What the cells give for a name.
#[derive(Clone, Debug)]
pub struct Attribute {
    /// The column with their own values, if they have any, and the kinds in it.
    pub column: Option<(Id, Kinds)>,
    /// What a cell without its own value gives.
    pub inherited: Datum,
    /// Whether `inherited` is instead a function that works the value out from the cell.
    pub is_computed: bool,
}

/// A neighbourhood that every cell has, within its own space.
#[derive(Clone, Copy, Debug)]
pub struct Neighborhood {
    pub links: Id,
    pub weights: Weights,
}

#[derive(Clone, Copy, Debug)]
pub enum Weights {
    /// A total of one, in equal shares.
    Shared,
    Each(f64),
    /// A list with one for each link.
    Listed(Id),
}

pub trait World {
    /// An upvalue or a global of a function.
    fn variable(&self, scope: Id, name: &Text) -> Answer<Place>;

    fn field(&self, table: Id, key: &Datum) -> Answer<Place>;

    fn length(&self, table: Id) -> Answer<f64>;

    /// All keys and values of a small table without a metatable.
    fn entries(&self, table: Id) -> Answer<Rc<[(Datum, Datum)]>>;

    fn callee(&self, function: Id) -> Answer<Callee>;

    /// The API's function for an operator of Lua 5.3, or for a method of a neighbourhood.
    fn helper(&self, name: &'static str) -> Answer<Datum>;

    fn attribute(&self, name: &Text, is_past: bool) -> Answer<Attribute>;

    fn neighborhood(&self, name: &Text) -> Answer<Neighborhood>;

    /// The code of a text in all the columns of the space.
    fn encode(&self, text: &Text) -> Answer<Value>;

    /// The highest code so far.
    fn codes(&self) -> u32;
}
