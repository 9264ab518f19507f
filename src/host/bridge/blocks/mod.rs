//! The engine objects that a snapshot can hold, each as a block of bytes.

mod agents;
mod rasters;
mod space;

use anyhow::{Context, Result, ensure};

use super::convert::{NewAny, Opaque};
use super::lists::{Indices, Numbers};
use crate::data::snapshot::Node;
use crate::engine::block::{Block, Reader, Writer};
use crate::engine::queue::Queue;
use crate::engine::random::Generator;

/// An object that has been read and checked. Calling this gives it to Lua.
pub(super) type Unpacked = Box<dyn FnOnce() -> NewAny>;

/// One type of block.
struct Layout {
    tag: &'static str,
    version: u32,
    /// Gives `None` for an object of another type.
    write: fn(&Opaque, &mut Writer) -> Option<Result<()>>,
    read: fn(&mut Reader) -> Result<Unpacked>,
}

const fn layout<T: Block + 'static>() -> Layout {
    Layout {
        tag: T::TAG,
        version: T::VERSION,
        write: |handle, into| Some(handle.get::<T>()?.write(into)),
        read: |from| {
            let object = T::read(from)?;
            Ok(Box::new(|| Some(object).into()))
        },
    }
}

const BASIC: &[Layout] =
    &[layout::<Queue>(), layout::<Generator>(), layout::<Numbers>(), layout::<Indices>()];

fn layouts() -> impl Iterator<Item = &'static Layout> {
    [BASIC, space::LAYOUTS, agents::LAYOUTS, rasters::LAYOUTS].into_iter().flatten()
}

/// The block of an object, if it is of a type that has one.
pub(super) fn pack(handle: &Opaque) -> Option<Node> {
    let mut into = Writer::default();
    let (layout, written) =
        layouts().find_map(|layout| Some((layout, (layout.write)(handle, &mut into)?)))?;
    written.ok()?;
    Some(Node::Block { tag: layout.tag.into(), version: layout.version, bytes: into.0 })
}

pub(super) fn unpack(tag: &str, version: u32, bytes: &[u8]) -> Result<Unpacked> {
    let layout = layouts()
        .find(|layout| layout.tag == tag)
        .with_context(|| format!("it holds a '{tag}', which needs a newer terrars"))?;
    ensure!(
        version == layout.version,
        "it holds version {version} of '{tag}', which needs a newer terrars"
    );
    (layout.read)(&mut Reader(bytes)).with_context(|| format!("it is damaged in a '{tag}'"))
}
