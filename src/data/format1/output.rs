//! Builds the graph of format 2, while keeping each old object one object.
//!
//! An object gets its node's number when it is first met, and is converted later, from a queue.
//! So cycles and long chains need no recursion.

use std::collections::VecDeque;

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;

use super::heap::{Heap, Object};
use super::metatables::Metatables;
use super::value::Old;
use crate::data::snapshot::{Graph, Node, Value, kind};
use crate::engine::block::Writer;

/// How many times larger than the old heap the new graph may be. A damaged file can ask for any
/// size, by making many objects share one long list.
const MAX_GROWTH: usize = 64;
const ALWAYS_ALLOWED: usize = 1 << 28;

/// Gives the node for an old object.
pub type Convert<'a> = fn(&mut Output<'a>, Old<'a>) -> Result<Node>;

pub struct Output<'a> {
    pub heap: &'a Heap,
    pub metatables: &'a Metatables,
    pub graph: Graph,
    /// For each site, the position of its function in the new header, from one.
    pub functions: Vec<usize>,
    /// The node of each old object, or zero.
    numbers: Vec<u32>,
    /// The nodes that stand for no object of the model, by their tag and what tells them apart.
    parts: FxHashMap<(&'static str, usize), u32>,
    waiting: VecDeque<(u32, Old<'a>, Convert<'a>)>,
    /// How many more bytes the graph may take.
    room: usize,
}

impl<'a> Output<'a> {
    pub fn new(heap: &'a Heap, metatables: &'a Metatables) -> Self {
        Self {
            heap,
            metatables,
            graph: Graph::default(),
            functions: super::header::function_positions(&heap.header),
            numbers: vec![0; heap.objects.len()],
            parts: FxHashMap::default(),
            waiting: VecDeque::new(),
            room: ALWAYS_ALLOWED + MAX_GROWTH * heap.size,
        }
    }

    /// Converts all that has been met so far, and all that it leads to.
    pub fn finish(&mut self) -> Result<()> {
        while let Some((number, old, convert)) = self.waiting.pop_front() {
            let node = convert(self, old)?;
            self.charge(&node);
            self.graph.set(number, node);
            self.check_size()?;
        }
        Ok(())
    }

    /// A loop that adds nodes calls this after each.
    pub fn check_size(&self) -> Result<()> {
        ensure!(self.room > 0, "it describes far more than it holds");
        Ok(())
    }

    fn charge(&mut self, node: &Node) {
        self.room = self.room.saturating_sub(match node {
            Node::Text(bytes) | Node::Block { bytes, .. } => bytes.len(),
            Node::Values(_, values) => size_of_val(&values[..]) + size_of::<Node>(),
        });
    }

    fn later(&mut self, old: Old<'a>, convert: Convert<'a>) -> u32 {
        let number = self.graph.reserve();
        self.waiting.push_back((number, old, convert));
        number
    }

    /// The node that `convert` makes the first time that a tag comes with a key.
    pub fn once(
        &mut self,
        tag: &'static str,
        key: usize,
        old: Old<'a>,
        convert: Convert<'a>,
    ) -> Value {
        Value::Node(self.parts.get(&(tag, key)).copied().unwrap_or_else(|| {
            let number = self.later(old, convert);
            self.parts.insert((tag, key), number);
            number
        }))
    }

    /// The Variable for an upvalue, by its position among all.
    pub fn variable(&mut self, position: usize) -> Value {
        self.once("Variable", position, self.heap.upvalue(position), |to, value| {
            Ok(Node::Values(kind::VARIABLE, vec![to.put(value)]))
        })
    }

    pub fn put(&mut self, value: impl Storable<'a>) -> Value {
        value.store(self)
    }

    pub fn record(&mut self, tag: &str) -> Record<'_, 'a> {
        let values = vec![self.graph.text(tag), Value::Number(1.0)];
        Record { to: self, values }
    }

    /// A table, from its metatable, its sequence, and its other keys and values in turn.
    pub fn table(meta: Value, sequence: Vec<Value>, border: usize, others: Vec<Value>) -> Node {
        let head = [meta, Value::Number(sequence.len() as f64), Value::Number(border as f64)];
        Node::Values(kind::TABLE, [&head[..], &sequence, &others].concat())
    }
}

/// A record of version 1, as far as its fields have been given.
pub struct Record<'to, 'a> {
    to: &'to mut Output<'a>,
    values: Vec<Value>,
}

impl<'a> Record<'_, 'a> {
    pub fn field(mut self, name: &str, value: impl Storable<'a>) -> Self {
        let value = value.store(self.to);
        if value != Value::Nil {
            self.values.extend([self.to.graph.text(name), value]);
        }
        self
    }

    /// Copies fields of an old table. `new=old` gives one another name.
    pub fn copy(self, old: Old<'a>, names: &str) -> Self {
        names.split_whitespace().fold(self, |record, name| {
            let (new, former) = name.split_once('=').unwrap_or((name, name));
            record.field(new, old.get(former))
        })
    }

    /// A field that is true or absent.
    pub fn flag(self, name: &str, is_set: bool) -> Self {
        self.field(name, is_set.then_some(true))
    }

    /// The field `attributes`, with all of an object's keys but the private ones that are listed.
    pub fn attributes(self, old: Old<'a>, private: &str) -> Self {
        self.attributes_from(old.pairs().filter(|(key, _)| !key.is_among(private)))
    }

    pub fn attributes_from(self, pairs: impl Iterator<Item = (Old<'a>, Old<'a>)>) -> Self {
        let mut pairs = pairs.peekable();
        let attributes = pairs.peek().is_some().then_some(Map(pairs));
        self.field("attributes", attributes)
    }

    /// The fields of an object that has a serial number and can be observed.
    pub fn object(self, old: Old<'a>, private: &str) -> Self {
        let is_private = |key: Old| key.is_among("serial_ observers_") || key.is_among(private);
        self.attributes_from(old.pairs().filter(|(key, _)| !is_private(*key)))
            .copy(old, "serial=serial_ observers=observers_")
    }

    pub fn node(self) -> Node {
        Node::Values(kind::RECORD, self.values)
    }

    pub fn done(self) -> Result<Node> {
        Ok(self.node())
    }
}

/// What can be put in a field.
pub trait Storable<'a> {
    fn store(self, to: &mut Output<'a>) -> Value;
}

/// A value as the model sees it.
impl<'a> Storable<'a> for Old<'a> {
    fn store(self, to: &mut Output<'a>) -> Value {
        let (Some(id), Some(object)) = (self.id(), self.object()) else {
            return self.number().map_or(Value::Nil, Value::Number);
        };
        match (object, to.numbers[id as usize]) {
            (Object::Nil, _) => Value::Nil,
            (Object::Boolean(truth), _) => Value::Boolean(*truth),
            (Object::Text(_), 0) => {
                let text = to.graph.text(self.bytes().unwrap_or_default());
                if let Value::Node(number) = text {
                    to.numbers[id as usize] = number;
                }
                text
            }
            (_, 0) => {
                to.numbers[id as usize] = to.later(self, super::objects::convert);
                Value::Node(to.numbers[id as usize])
            }
            (_, number) => Value::Node(number),
        }
    }
}

/// An inner table of the API, which several objects may share, and what converts it. Nil and false
/// give nil.
pub struct Part<'a>(pub &'static str, pub Old<'a>, pub Convert<'a>);

impl<'a> Storable<'a> for Part<'a> {
    fn store(self, to: &mut Output<'a>) -> Value {
        let Self(tag, old, convert) = self;
        let id = old.some().and_then(Old::id);
        id.map_or(Value::Nil, |id| to.once(tag, id as usize, old, convert))
    }
}

/// A new table with a sequence.
pub struct List<I>(pub I);

impl<'a, I: IntoIterator<Item: Storable<'a>>> Storable<'a> for List<I> {
    fn store(self, to: &mut Output<'a>) -> Value {
        let items: Vec<_> = self.0.into_iter().map(|item| item.store(to)).collect();
        let length = items.len();
        Output::table(Value::Nil, items, length, Vec::new()).store(to)
    }
}

/// A new table with keys and values.
pub struct Map<I>(pub I);

impl<'a, K: Storable<'a>, V: Storable<'a>, I: IntoIterator<Item = (K, V)>> Storable<'a> for Map<I> {
    fn store(self, to: &mut Output<'a>) -> Value {
        let pairs = self.0.into_iter().map(|(key, value)| [key.store(to), value.store(to)]);
        let others = pairs.filter(|pair| !pair.contains(&Value::Nil)).flatten().collect();
        Output::table(Value::Nil, Vec::new(), 0, others).store(to)
    }
}

impl<'a> Storable<'a> for Node {
    fn store(self, to: &mut Output<'a>) -> Value {
        to.charge(&self);
        Value::Node(to.graph.add(self))
    }
}

impl<'a, T: Storable<'a>> Storable<'a> for Option<T> {
    fn store(self, to: &mut Output<'a>) -> Value {
        self.map_or(Value::Nil, |value| value.store(to))
    }
}

impl<'a> Storable<'a> for &str {
    fn store(self, to: &mut Output<'a>) -> Value {
        to.graph.text(self)
    }
}

macro_rules! simple {
    ($($type:ty => $make:expr),*) => {$(
        impl<'a> Storable<'a> for $type {
            fn store(self, _: &mut Output<'a>) -> Value {
                $make(self)
            }
        }
    )*};
}

simple!(
    Value => std::convert::identity,
    bool => Value::Boolean,
    f64 => |number: f64| Value::Number(if number.is_nan() { f64::NAN } else { number }),
    usize => |count| Value::Number(count as f64)
);

/// A block of version 1.
pub fn block(tag: &str, write: impl FnOnce(&mut Writer)) -> Node {
    let mut writer = Writer::default();
    write(&mut writer);
    Node::Block { tag: tag.to_owned(), version: 1, bytes: writer.0 }
}

pub fn indices(list: impl IntoIterator<Item = u32>) -> Node {
    block("indices", |into| into.list(&list.into_iter().collect::<Vec<_>>()))
}

/// A string with the bytes of some numbers.
pub fn bytes_of<T: bytemuck::Pod>(numbers: &[T]) -> Node {
    Node::Text(bytemuck::cast_slice(numbers).to_vec())
}
