//! The Lua heap that a file holds, as inert data.
//!
//! Objects are numbered from 4; 1 to 3 are nil, false and true. The first track gives each one's
//! kind and size. The second fills the tables and closures, in the same order, and the third has
//! the strings. Nothing is allocated for a size that the file only claims.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::container::{Header, Sections, Track};
use super::engine::Engine;
use super::owned::Owned;

/// A number, or an object by its number.
#[derive(Clone, Copy, Deserialize)]
enum Word {
    Object(u32),
    Whole(i32),
    Real(f64),
}

/// A [`Word`] in eight bytes: the bits of a number, or those of a NaN with an object's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Packed(u64);

impl Packed {
    const OBJECT: u64 = 0xffff_ffff_0000_0000;
    pub const NIL: Self = Self::object(1);
    pub const TRUE: Self = Self::object(3);

    pub const fn object(id: u32) -> Self {
        Self(Self::OBJECT | id as u64)
    }

    pub fn number(number: f64) -> Self {
        Self(if number.is_nan() { f64::NAN } else { number }.to_bits())
    }

    pub fn as_object(self) -> Option<u32> {
        (self.0 & Self::OBJECT == Self::OBJECT).then_some(self.0 as u32)
    }

    pub fn as_number(self) -> Option<f64> {
        self.as_object().is_none().then(|| f64::from_bits(self.0))
    }
}

#[derive(Debug)]
pub enum Object {
    Nil,
    Boolean(bool),
    /// Bytes of `Heap::texts`.
    Text(Range<usize>),
    /// One of the API's own objects, by the path that led to it.
    Named(Box<str>),
    /// Its words are the metatable, the sequence, and each other key with its value. `border` is
    /// what `#` gave.
    Table {
        start: usize,
        length: u32,
        others: u32,
        border: u32,
    },
    /// Its words are its globals, and the position in `Heap::upvalues` of each upvalue of its site.
    Closure {
        start: usize,
        site: usize,
    },
    Engine(Box<Engine>),
    Owned(Box<Owned>),
}

pub struct Heap {
    pub header: Header,
    pub objects: Vec<Object>,
    pub words: Vec<Packed>,
    pub upvalues: Vec<Packed>,
    pub texts: Vec<u8>,
    /// How many places refer to each object, up to 255.
    pub mentions: Vec<u8>,
    /// The bytes of its tracks.
    pub size: usize,
}

fn count(track: &mut Track) -> Result<u32> {
    let Word::Whole(whole @ 0..) = track.take()? else { bail!("a count is not a whole number") };
    Ok(whole as u32)
}

impl Heap {
    pub fn read(frame: impl std::io::Read) -> Result<Self> {
        let mut sections = Sections(frame);
        let header = sections.header()?;
        let [shapes, contents, texts] = [sections.take()?, sections.take()?, sections.take()?];
        let objects = vec![Object::Nil, Object::Nil, Object::Boolean(false), Object::Boolean(true)];
        let (words, upvalues, mentions) = Default::default();
        let size = shapes.len() + contents.len() + texts.len();
        let mut heap = Self { header, objects, words, upvalues, texts, mentions, size };
        let (mut shapes, mut contents, mut read) = (Track(&shapes), Track(&contents), 0);
        for _ in 4..=heap.header.objects {
            let object = match count(&mut shapes)? {
                1 => Object::Text(heap.text(&mut read)?),
                2 => {
                    let name = heap.text(&mut read)?;
                    Object::Named(std::str::from_utf8(&heap.texts[name])?.into())
                }
                3 => heap.table(&mut shapes, &mut contents)?,
                4 => heap.closure(count(&mut shapes)?, &mut contents)?,
                5 => Object::Engine(Engine::take(&mut shapes)?.into()),
                6 => Object::Owned(Owned::take(&mut shapes)?.into()),
                // A cache or a closed file.
                7 => Object::Nil,
                kind => bail!("there is no object of the kind {kind}"),
            };
            heap.objects.push(object);
        }
        heap.mentions = vec![0; heap.objects.len()];
        for id in heap.words.iter().chain(&heap.upvalues).filter_map(|word| word.as_object()) {
            heap.mentions[id as usize] = heap.mentions[id as usize].saturating_add(1);
        }
        Ok(heap)
    }

    /// Finds the string after the `read` bytes that have been taken from their track.
    fn text(&self, read: &mut usize) -> Result<Range<usize>> {
        let mut rest = Track(&self.texts[*read..]);
        let length = rest.take::<&[u8]>()?.len();
        *read = self.texts.len() - rest.0.len();
        Ok(*read - length..*read)
    }

    #[inline]
    fn word(&self, contents: &mut Track) -> Result<Packed> {
        Ok(match contents.take()? {
            Word::Object(id) => {
                ensure!(id <= self.header.objects, "it refers to an object that it does not hold");
                Packed::object(id)
            }
            Word::Whole(whole) => Packed::number(whole.into()),
            Word::Real(real) => Packed::number(real),
        })
    }

    fn table(&mut self, shapes: &mut Track, contents: &mut Track) -> Result<Object> {
        let (length, others, border) = (count(shapes)?, count(shapes)?, count(shapes)?);
        let start = self.words.len();
        for _ in 0..1 + u64::from(length) + 2 * u64::from(others) {
            self.words.push(self.word(contents)?);
        }
        let is_likely = u64::from(border) <= 4 * (u64::from(length) + u64::from(others));
        ensure!(is_likely, "a table is longer than its contents");
        Ok(Object::Table { start, length, others, border })
    }

    /// An upvalue is a number from one, followed by its value if this is its first mention.
    fn closure(&mut self, site: u32, contents: &mut Track) -> Result<Object> {
        let (start, site) = (self.words.len(), (site as usize).wrapping_sub(1));
        let place = self.header.sites.get(site).context("a function has no place in a source")?;
        self.words.push(self.word(contents)?);
        for _ in 0..place.upvalues.len() {
            let number = count(contents)? as usize;
            if number == self.upvalues.len() + 1 {
                self.upvalues.push(self.word(contents)?);
            }
            ensure!((1..=self.upvalues.len()).contains(&number), "a function lacks a variable");
            self.words.push(Packed::number(number as f64 - 1.0));
        }
        Ok(Object::Closure { start, site })
    }
}
