//! Reads the heap as Lua would, but with raw access only.
//!
//! A field of something that is no table is nil, so a chain of fields never fails. What a stored
//! form cannot do without is checked by the reader of format 2.

use super::container::Site;
use super::engine::Engine;
use super::heap::{Heap, Object, Packed};
use super::owned::Owned;

#[derive(Clone, Copy)]
pub struct Old<'a> {
    heap: &'a Heap,
    pub word: Packed,
}

impl PartialEq for Old<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.word == other.word
    }
}

impl Heap {
    /// An object by its number; nil if there is none.
    pub fn object(&self, id: u32) -> Old<'_> {
        let is_held = (id as usize) < self.objects.len();
        Old { heap: self, word: if is_held { Packed::object(id) } else { Packed::NIL } }
    }

    pub fn value(&self, word: Packed) -> Old<'_> {
        Old { heap: self, word }
    }

    /// Every object, by its number.
    pub fn all(&self) -> impl Iterator<Item = Old<'_>> {
        (0..self.objects.len() as u32).map(|id| self.object(id))
    }

    pub fn upvalue(&self, position: usize) -> Old<'_> {
        Old { heap: self, word: self.upvalues.get(position).copied().unwrap_or(Packed::NIL) }
    }
}

impl<'a> Old<'a> {
    pub fn with(self, word: Packed) -> Self {
        Self { word, ..self }
    }

    pub fn nil(self) -> Self {
        self.with(Packed::NIL)
    }

    pub fn id(self) -> Option<u32> {
        self.word.as_object()
    }

    pub fn object(self) -> Option<&'a Object> {
        self.heap.objects.get(self.id()? as usize)
    }

    pub fn is_nil(self) -> bool {
        matches!(self.object(), Some(Object::Nil))
    }

    /// Whether Lua's `if` takes it.
    pub fn is_true(self) -> bool {
        !matches!(self.object(), Some(Object::Nil | Object::Boolean(false)))
    }

    pub fn is_table(self) -> bool {
        matches!(self.object(), Some(Object::Table { .. }))
    }

    /// Whether it is a table with no metatable, to which only its owner refers.
    pub fn is_unshared_table(self) -> bool {
        let is_unshared = self.id().is_some_and(|id| self.heap.mentions[id as usize] == 1);
        is_unshared && self.is_table() && self.meta().is_nil()
    }

    /// Whether it is one of some words.
    pub fn is_among(self, words: &str) -> bool {
        self.bytes().is_some_and(|text| words.split(' ').any(|word| word.as_bytes() == text))
    }

    /// Whether it is the key of a private field.
    pub fn is_private(self) -> bool {
        self.bytes().is_some_and(|text| text.ends_with(b"_"))
    }

    /// Itself, unless it is nil or false.
    pub fn some(self) -> Option<Self> {
        self.is_true().then_some(self)
    }

    /// Lua's `or`.
    pub fn or(self, other: Self) -> Self {
        if self.is_true() { self } else { other }
    }

    pub fn number(self) -> Option<f64> {
        self.word.as_number()
    }

    /// A number as a position or a count; zero for anything else.
    pub fn count(self) -> usize {
        self.number().map_or(0, |number| number as usize)
    }

    pub fn bytes(self) -> Option<&'a [u8]> {
        let Object::Text(range) = self.object()? else { return None };
        Some(&self.heap.texts[range.clone()])
    }

    pub fn text(self) -> Option<&'a str> {
        std::str::from_utf8(self.bytes()?).ok()
    }

    /// The name of one of the API's own objects; empty for anything else.
    pub fn name(self) -> &'a str {
        if let Some(Object::Named(name)) = self.object() { name } else { "" }
    }

    pub fn engine(self) -> Option<&'a Engine> {
        if let Object::Engine(engine) = self.object()? { Some(engine) } else { None }
    }

    pub fn owned(self) -> Option<&'a Owned> {
        if let Object::Owned(owned) = self.object()? { Some(owned) } else { None }
    }

    /// The metatable, the sequence and the other keys with their values.
    fn parts(self) -> (Packed, &'a [Packed], &'a [[Packed; 2]]) {
        let Some(&Object::Table { start, length, others, .. }) = self.object() else {
            return (Packed::NIL, &[], &[]);
        };
        let (sequence, rest) = self.heap.words[start + 1..].split_at(length as usize);
        (self.heap.words[start], sequence, rest[..2 * others as usize].as_chunks().0)
    }

    pub fn meta(self) -> Self {
        self.with(self.parts().0)
    }

    /// The values from one up to the first nil.
    pub fn items(self) -> impl ExactSizeIterator<Item = Self> + Clone + use<'a> {
        self.parts().1.iter().map(move |&word| self.with(word))
    }

    /// The value at a position of the sequence, from one.
    pub fn item(self, position: usize) -> Self {
        self.with(self.parts().1.get(position.wrapping_sub(1)).copied().unwrap_or(Packed::NIL))
    }

    /// The keys outside the sequence, with their values.
    pub fn others(self) -> impl Iterator<Item = (Self, Self)> + use<'a> {
        let pairs = self.parts().2.iter();
        pairs
            .map(move |&[key, value]| (self.with(key), self.with(value)))
            .filter(|(key, value)| !key.is_nil() && !value.is_nil())
    }

    /// All keys with their values, the sequence first.
    pub fn pairs(self) -> impl Iterator<Item = (Self, Self)> + use<'a> {
        let numbered =
            move |(value, at): (Self, u32)| (self.with(Packed::number(at.into())), value);
        self.items().zip(1..).map(numbered).chain(self.others())
    }

    pub fn get(self, name: &str) -> Self {
        let is_named = |[key, _]: &&[Packed; 2]| self.with(*key).bytes() == Some(name.as_bytes());
        self.with(self.parts().2.iter().find(is_named).map_or(Packed::NIL, |[_, value]| *value))
    }

    /// The value at a key outside the sequence.
    pub fn at(self, key: Self) -> Self {
        self.others().find(|(other, _)| *other == key).map_or(self.nil(), |(_, value)| value)
    }

    /// The `__index` of a cell or an agent. In a ContinuousSpace, an agent could have a variant of
    /// its metatable.
    fn index(self) -> Self {
        self.meta().get("plain_").or(self.meta()).get("__index")
    }

    /// The table that a cell or an agent inherits from, unless that is the API's own.
    pub fn class(self) -> Self {
        self.index().upvalue("class")
    }

    /// The table that it inherits from after that.
    pub fn fallback(self) -> Self {
        self.index().upvalue("last")
    }

    /// The module of a closure of the API, and what the top-level statement around it defines.
    pub fn statement(self) -> (&'a str, &'a str) {
        let statement =
            |site: &'a Site| Some((site.module.as_deref()?, site.place.split_once('#')?.0));
        self.site().and_then(statement).unwrap_or_default()
    }

    pub fn site(self) -> Option<&'a Site> {
        let &Object::Closure { site, .. } = self.object()? else { return None };
        self.heap.header.sites.get(site)
    }

    /// The table in which a closure of the model finds its globals.
    pub fn globals(self) -> Self {
        let Some(&Object::Closure { start, .. }) = self.object() else { return self.nil() };
        self.with(self.heap.words[start])
    }

    /// The name of each upvalue of a closure, and its position among all upvalues.
    pub fn upvalues(self) -> impl Iterator<Item = (&'a str, usize)> + use<'a> {
        let start =
            if let Some(&Object::Closure { start, .. }) = self.object() { start } else { 0 };
        let names = self.site().into_iter().flat_map(|site| &site.upvalues);
        names
            .zip(start + 1..)
            .map(move |(name, at)| (&**name, self.with(self.heap.words[at]).count()))
    }

    pub fn upvalue(self, name: &str) -> Self {
        let found = self.upvalues().find(|(other, _)| *other == name);
        found.map_or(self.nil(), |(_, position)| self.heap.upvalue(position))
    }
}
