//! The functions of a source as small trees, in which each name is resolved.

mod resolve;

use std::sync::Arc;

use rustc_hash::FxHashSet;

pub use resolve::functions;

/// A local variable or a parameter, by the position of its declaration in the source.
pub type Local = usize;

pub type Text = Arc<[u8]>;

#[derive(Debug)]
pub struct Function {
    pub parameters: Vec<Local>,
    pub parameter_names: Vec<String>,
    pub is_variadic: bool,
    pub body: Vec<Statement>,
    /// The locals that are given a value after their declaration, here or in the functions inside.
    pub reassigned: FxHashSet<Local>,
    /// The byte at which its parameters open, and the line of its `end`.
    pub start: usize,
    pub last_line: usize,
}

#[derive(Debug)]
pub struct Statement {
    pub line: usize,
    pub action: Action,
}

#[derive(Debug)]
pub enum Action {
    Declare(Vec<Local>, Vec<Expression>),
    Assign(Vec<Expression>, Vec<Expression>),
    Call(Expression),
    Do(Vec<Statement>),
    If(Expression, Vec<Statement>, Vec<Statement>),
    While(Expression, Vec<Statement>),
    Repeat(Vec<Statement>, Expression),
    /// The variable; the start, the limit and the step.
    Count(Local, Box<[Expression; 3]>, Vec<Statement>),
    Iterate(Vec<Local>, Vec<Expression>, Vec<Statement>),
    Return(Vec<Expression>),
    Break,
    /// What it does, as the end of a sentence about its line.
    Unsupported(&'static str),
}

#[derive(Debug)]
pub enum Expression {
    Nil,
    Boolean(bool),
    Number(f64),
    Text(Text),
    Rest,
    Local(Local),
    /// An upvalue or a global.
    Outer(Text),
    Index(Box<[Expression; 2]>),
    /// What is called, or the object and the name of its method; and the arguments.
    Call(Box<Expression>, Option<Text>, Vec<Expression>),
    /// Parentheses, which keep only the first value.
    First(Box<Expression>),
    Function(Arc<Function>),
    Table(Vec<Field>),
    Not(Box<Expression>),
    Negate(Box<Expression>),
    Length(Box<Expression>),
    Binary(Operator, Box<[Expression; 2]>),
    Unsupported(&'static str),
}

#[derive(Debug)]
pub enum Field {
    Keyed([Expression; 2]),
    Item(Expression),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    Concatenate,
    Equal,
    Unequal,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    And,
    Or,
}
