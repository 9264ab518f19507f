//! A rule with all its calls inlined and all its values typed: what one cell's turn does.
//!
//! Control flow stays structured, so that a pass is a walk over a tree. A variable may be assigned
//! many times. An operation says in which [`Form`] it takes each operand, and gets it converted
//! without a check: whoever makes the operation has checked the operand's kinds before.

use crate::engine::column::{Kinds, Layout, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable(pub usize);

/// The variable with the row of the cell whose turn it is.
pub const CELL: Variable = Variable(0);

/// A position in the list of what the kernel is given at each run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub usize);

/// How machine code holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Number,
    Boolean,
    Row,
    /// The bits of a [`Value`], or [`BOXED_CELL`] and a row.
    Boxed,
}

/// The upper half of a boxed cell. Like that of a code, it is a NaN that no number has.
pub const BOXED_CELL: u64 = 0xfffe_0000 << 32;

impl Form {
    pub fn of(kinds: Kinds) -> Self {
        let forms = [
            (Kinds::NUMBER, Self::Number),
            (Kinds::BOOLEAN, Self::Boolean),
            (Kinds::CELL, Self::Row),
        ];
        forms
            .into_iter()
            .find(|(all, _)| kinds.is_within(*all))
            .map_or(Self::Boxed, |(_, form)| form)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Variable(Variable),
    Constant(Value),
    /// A value that is the same for a whole loop, but may be another in the next.
    Input(Slot, Form),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Negate,
    Floor,
    Ceil,
    Abs,
    Sqrt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    Less,
    LessOrEqual,
}

/// A type in the signature of a C function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CType {
    Double,
    Int,
    Bool,
    Pointer,
    Boxed,
}

/// A function of the engine or of the C library.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Native {
    pub address: usize,
    pub parameters: Vec<CType>,
    pub result: CType,
    /// Whether it moves a random generator on. No other may change anything.
    pub draws: bool,
}

/// An attribute's rows. The slot has their address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    pub slot: Slot,
    pub layout: Layout,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Copy(Operand),
    Arithmetic(Arithmetic, Operand, Operand),
    Unary(Unary, Operand),
    Compare(Comparison, Operand, Operand),
    /// Whether two values, of which one at most is a number, are the same.
    Same(Operand, Operand),
    /// Whether a value has one of some kinds.
    Is(Operand, Kinds),
    Not(Operand),
    /// The condition, and the values for true and for false.
    Select(Operand, Operand, Operand),
    Load(Array, Operand),
    Call(Native, Vec<Operand>),
    /// How many neighbours a cell has. The slot has the address of the links.
    Count(Slot, Operand),
    /// The cell whose row is so much after that of the cell whose turn it is.
    Beside(i32),
    /// The number of this turn of the loop, from one.
    Turn,
    /// The position of a cell, from one.
    Position(Operand),
    /// The cell at a position, which is brought into the space's range.
    CellAt(Operand),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Let(Variable, Operation),
    /// The array, the cell and the value.
    Store(Array, Operand, Operand),
    If(Operand, Vec<Step>, Vec<Step>),
    Block(Label, Vec<Step>),
    /// Goes on after the block with this label.
    Break(Label),
    /// Repeats until a step leaves it.
    Loop(Vec<Step>),
    Neighbors(Walk, Vec<Step>),
    /// Leaves this cell to Lua, for the reason with this number.
    Exit(usize),
}

/// A loop over the neighbours of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Walk {
    pub links: Slot,
    pub centre: Operand,
    pub neighbor: Variable,
    /// The list with a weight for each link, and the variable that gets it.
    pub weight: Option<(Slot, Variable)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Kernel {
    /// The kinds of all that each variable ever holds.
    pub variables: Vec<Kinds>,
    /// The variables that keep their value from cell to cell. Each starts from a slot, and ends there.
    pub carried: Vec<(Variable, Slot)>,
    pub steps: Vec<Step>,
}

impl Kernel {
    pub fn variable(&mut self, kinds: Kinds) -> Variable {
        self.variables.push(kinds);
        Variable(self.variables.len() - 1)
    }

    pub fn form(&self, operand: Operand) -> Form {
        match operand {
            Operand::Variable(variable) => Form::of(self.variables[variable.0]),
            Operand::Constant(value) => Form::of(Kinds::of(value)),
            Operand::Input(_, form) => form,
        }
    }
}

impl From<Variable> for Operand {
    fn from(variable: Variable) -> Self {
        Self::Variable(variable)
    }
}

impl From<f64> for Operand {
    fn from(number: f64) -> Self {
        Self::Constant(number.into())
    }
}

impl From<bool> for Operand {
    fn from(is_true: bool) -> Self {
        Self::Constant(if is_true { Value::TRUE } else { Value::FALSE })
    }
}

impl Operation {
    pub fn operands(&self) -> Vec<Operand> {
        match *self {
            Self::Turn => Vec::new(),
            Self::Beside(_) => vec![CELL.into()],
            Self::Copy(a)
            | Self::Unary(_, a)
            | Self::Is(a, _)
            | Self::Not(a)
            | Self::Load(_, a)
            | Self::Count(_, a)
            | Self::Position(a)
            | Self::CellAt(a) => vec![a],
            Self::Arithmetic(_, a, b) | Self::Compare(_, a, b) | Self::Same(a, b) => vec![a, b],
            Self::Select(condition, a, b) => vec![condition, a, b],
            Self::Call(_, ref arguments) => arguments.clone(),
        }
    }

    pub fn draws(&self) -> bool {
        matches!(self, Self::Call(native, _) if native.draws)
    }
}

impl Step {
    /// The lists of steps inside this one.
    pub fn bodies(&self) -> impl Iterator<Item = &Vec<Step>> {
        let (first, second) = match self {
            Self::If(_, then, otherwise) => (Some(then), Some(otherwise)),
            Self::Block(_, body) | Self::Loop(body) | Self::Neighbors(_, body) => {
                (Some(body), None)
            }
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }

    pub fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Vec<Step>> {
        let (first, second) = match self {
            Self::If(_, then, otherwise) => (Some(then), Some(otherwise)),
            Self::Block(_, body) | Self::Loop(body) | Self::Neighbors(_, body) => {
                (Some(body), None)
            }
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }

    /// What the step itself reads.
    pub fn operands(&self) -> Vec<Operand> {
        match self {
            Self::Let(_, operation) => operation.operands(),
            Self::Store(_, cell, value) => vec![*cell, *value],
            Self::If(condition, ..) => vec![*condition],
            Self::Neighbors(walk, _) => vec![walk.centre],
            _ => Vec::new(),
        }
    }
}

/// All the steps of a list and of the lists inside them, each before those inside it.
pub fn all(steps: &[Step]) -> Vec<&Step> {
    let (mut found, mut open) = (Vec::new(), Vec::from_iter(steps.iter().rev()));
    while let Some(step) = open.pop() {
        found.push(step);
        let inner = open.len();
        open.extend(step.bodies().flatten());
        open[inner..].reverse();
    }
    found
}

/// Whether any step leaves the block with this label.
pub fn breaks(steps: &[Step], label: Label) -> bool {
    steps
        .iter()
        .any(|step| *step == Step::Break(label) || step.bodies().any(|body| breaks(body, label)))
}

/// Whether the step after these may be reached.
pub fn goes_on(steps: &[Step]) -> bool {
    match steps.last() {
        Some(Step::Break(_) | Step::Exit(_) | Step::Loop(_)) => false,
        Some(Step::If(_, then, otherwise)) => goes_on(then) || goes_on(otherwise),
        Some(Step::Block(label, body)) => goes_on(body) || breaks(body, *label),
        _ => true,
    }
}
