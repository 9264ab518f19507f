//! The contents of a snapshot: numbered nodes that refer to one another, and that can do nothing.

use anyhow::{Result, bail, ensure};
use rustc_hash::FxHashMap;

use crate::engine::block::{Reader, Writer};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Nil,
    Boolean(bool),
    Number(f64),
    /// The number of a node, from one.
    Node(u32),
}

/// The kinds of node, with their numbers in a file. `docs/snapshots.md` gives their contents.
pub mod kind {
    pub const TEXT: u8 = 1;
    pub const BLOCK: u8 = 2;
    pub const NAME: u8 = 3;
    pub const TABLE: u8 = 4;
    pub const RECORD: u8 = 5;
    pub const FUNCTION: u8 = 6;
    pub const VARIABLE: u8 = 7;
}

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Text(Vec<u8>),
    Block {
        tag: String,
        version: u32,
        bytes: Vec<u8>,
    },
    /// Any other kind, and its values.
    Values(u8, Vec<Value>),
}

impl Node {
    pub fn kind(&self) -> u8 {
        match self {
            Self::Text(_) => kind::TEXT,
            Self::Block { .. } => kind::BLOCK,
            Self::Values(kind, _) => *kind,
        }
    }

    pub fn values(&self) -> &[Value] {
        if let Self::Values(_, values) = self { values } else { &[] }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    texts: FxHashMap<Vec<u8>, u32>,
}

impl Graph {
    pub fn get(&self, number: u32) -> Option<&Node> {
        self.nodes.get((number as usize).checked_sub(1)?)
    }

    /// Adds a node, and gives its number.
    pub fn add(&mut self, node: Node) -> u32 {
        self.nodes.push(node);
        self.nodes.len() as u32
    }

    /// The number of a node that will be `set` later.
    pub fn reserve(&mut self) -> u32 {
        self.add(Node::Text(Vec::new()))
    }

    /// Puts a node at a number, and reserves those before it.
    pub fn set(&mut self, number: u32, node: Node) {
        while self.nodes.len() < number as usize {
            self.reserve();
        }
        self.nodes[number as usize - 1] = node;
    }

    /// A text, of which equal ones share a node.
    pub fn text(&mut self, text: impl AsRef<[u8]>) -> Value {
        let text = text.as_ref();
        Value::Node(self.texts.get(text).copied().unwrap_or_else(|| {
            let number = self.add(Node::Text(text.to_vec()));
            self.texts.insert(text.to_vec(), number);
            number
        }))
    }

    pub(super) fn write(&self, into: &mut impl std::io::Write) -> Result<()> {
        let mut small = Writer::default();
        small.number(self.nodes.len() as u32);
        for node in &self.nodes {
            small.number(node.kind());
            match node {
                Node::Text(text) => small.list(text),
                Node::Block { tag, version, bytes } => {
                    small.text(tag);
                    small.number(*version);
                    small.number(bytes.len() as u64);
                    // A block may be very large, so it is not copied.
                    into.write_all(&std::mem::take(&mut small.0))?;
                    into.write_all(bytes)?;
                }
                Node::Values(_, values) => {
                    small.number(values.len() as u32);
                    values.iter().for_each(|value| write_value(*value, &mut small));
                }
            }
        }
        Ok(into.write_all(&small.0)?)
    }

    pub(super) fn read(from: &mut Reader) -> Result<Self> {
        let mut graph = Self::default();
        for _ in 0..from.number::<u32>()? {
            graph.add(match from.number()? {
                kind::TEXT => Node::Text(from.list()?),
                kind::BLOCK => {
                    Node::Block { tag: from.text()?, version: from.number()?, bytes: from.list()? }
                }
                kind => {
                    let values = (0..from.number::<u32>()?).map(|_| read_value(from));
                    Node::Values(kind, values.collect::<Result<_>>()?)
                }
            });
        }
        Ok(graph)
    }

    /// Checks that each node has the values that its kind needs, and that all it refers to exists.
    pub(super) fn check(&self) -> Result<()> {
        let kind_of = |value: &Value| match *value {
            Value::Node(number) => self.get(number).map(Node::kind),
            _ => Some(0),
        };
        let is = |value: &Value, kind| kind_of(value) == Some(kind);
        let is_data = |value: &Value| kind_of(value).is_some_and(|kind| kind != kind::VARIABLE);
        let is_count = |number: f64| number >= 0.0 && number.fract() == 0.0;

        for (number, node) in (1..).zip(&self.nodes) {
            let Node::Values(kind, values) = node else { continue };
            let is_sound = match (*kind, &values[..]) {
                (kind::NAME, [name]) => is(name, kind::TEXT),
                (kind::VARIABLE, [value]) => is_data(value),
                (kind::TABLE, [_, Value::Number(length), Value::Number(border), rest @ ..]) => {
                    is_count(*length)
                        && is_count(*border)
                        && *border <= 4.0 * rest.len() as f64
                        && is_count((rest.len() as f64 - length) / 2.0)
                        && values.iter().all(is_data)
                }
                (kind::RECORD, [tag, Value::Number(version), fields @ ..]) => {
                    let is_field = |field: &[Value]| matches!(field, [name, value] if is(name, kind::TEXT) && is_data(value));
                    is(tag, kind::TEXT) && is_count(*version) && fields.chunks(2).all(is_field)
                }
                (kind::FUNCTION, [Value::Number(_), globals, variables @ ..]) => {
                    is_data(globals) && variables.iter().all(|value| is(value, kind::VARIABLE))
                }
                _ => false,
            };
            ensure!(is_sound, "node {number} is malformed");
        }
        Ok(())
    }
}

fn write_value(value: Value, into: &mut Writer) {
    match value {
        Value::Nil => into.number(0_u8),
        Value::Boolean(truth) => into.number(1 + u8::from(truth)),
        Value::Node(number) => {
            into.number(3_u8);
            into.number(number);
        }
        Value::Number(number) if f64::from(number as i32).to_bits() == number.to_bits() => {
            into.number(4_u8);
            into.number(number as i32);
        }
        Value::Number(number) => {
            into.number(5_u8);
            into.number(number);
        }
    }
}

fn read_value(from: &mut Reader) -> Result<Value> {
    Ok(match from.number::<u8>()? {
        0 => Value::Nil,
        1 => Value::Boolean(false),
        2 => Value::Boolean(true),
        3 => Value::Node(from.number()?),
        4 => Value::Number(from.number::<i32>()?.into()),
        5 => Value::Number(from.real()?),
        other => bail!("it has a value of the unknown kind {other}"),
    })
}

#[cfg(test)]
mod tests {
    use super::Value::{Nil, Number};
    use super::*;

    const TEXT: Value = Value::Node(1);
    const VARIABLE: Value = Value::Node(2);
    const ABSENT: Value = Value::Node(4);

    /// Checks a graph of a text, a variable, and the given node.
    fn check(kind: u8, values: &[Value]) -> Result<(), String> {
        let mut graph = Graph::default();
        graph.text("name");
        graph.add(Node::Values(kind::VARIABLE, vec![Nil]));
        graph.add(Node::Values(kind, values.to_vec()));
        graph.check().map_err(|error| error.to_string())
    }

    #[test]
    fn one_wrong_value_makes_a_node_malformed() {
        let [one, half] = [Number(1.0), Number(0.5)];
        // A sound node of each kind, and values that are wrong at some position in it.
        let cases = [
            (kind::NAME, vec![TEXT], vec![(0, one), (0, ABSENT)]),
            (kind::VARIABLE, vec![TEXT], vec![(0, VARIABLE), (0, ABSENT)]),
            (
                kind::TABLE,
                vec![Nil, one, one, TEXT],
                vec![(1, Number(-1.0)), (1, Number(3.0)), (2, half), (2, Number(1e9)), (3, ABSENT)],
            ),
            (
                kind::RECORD,
                vec![TEXT, one, TEXT, one],
                vec![(0, one), (1, half), (2, one), (3, VARIABLE), (3, ABSENT)],
            ),
            (kind::FUNCTION, vec![one, Nil, VARIABLE], vec![(0, TEXT), (1, ABSENT), (2, TEXT)]),
        ];
        for (kind, sound, changes) in cases {
            assert_eq!(check(kind, &sound), Ok(()));
            for (position, wrong) in changes {
                let mut values = sound.clone();
                values[position] = wrong;
                assert_eq!(check(kind, &values), Err("node 3 is malformed".into()), "{values:?}");
            }
        }
    }
}
