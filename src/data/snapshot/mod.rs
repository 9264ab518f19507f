//! The file behind checkpoints and `.trs` objects, which `docs/snapshots.md` describes.
//!
//! It is a signature, a version, an LZ4 frame and an XXH64 of all that. The frame holds
//! a JSON header and a [`Graph`], to which `lua/snapshot` gives its meaning.

mod graph;

use std::hash::Hasher;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use lz4_flex::frame::{FrameDecoder, FrameEncoder};
use twox_hash::XxHash64;

pub use graph::{Graph, Node, Value, kind};

use super::atomic::Staged;
use super::format1;
use crate::engine::block::Reader;

const SIGNATURE: &[u8] = b"terrars snapshot";
const FORMAT: u32 = 2;

#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub header: serde_json::Value,
    pub graph: Graph,
}

/// A writer that hashes all that passes through it.
struct Hashing<W>(W, XxHash64);

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&written| self.1.write(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub fn write(path: &Path, snapshot: &Snapshot) -> Result<()> {
    let header = serde_json::to_vec(&snapshot.header)?;
    let staged = Staged::new(path, |file| {
        let mut file = Hashing(file, XxHash64::with_seed(0));
        file.write_all(&[SIGNATURE, &FORMAT.to_le_bytes()].concat())?;
        let mut frame = FrameEncoder::new(file);
        frame.write_all(&(header.len() as u64).to_le_bytes())?;
        frame.write_all(&header)?;
        snapshot.graph.write(&mut frame)?;
        let Hashing(file, hash) = frame.finish()?;
        Ok(file.write_all(&hash.finish().to_le_bytes())?)
    });
    staged?.commit()
}

/// The format and the compressed part of a file that is whole.
fn verified(bytes: &[u8]) -> Result<(u32, FrameDecoder<&[u8]>)> {
    const DAMAGED: &str = "it is damaged: its checksum does not match";
    let rest = bytes.strip_prefix(SIGNATURE).context("it is not a checkpoint or a .trs file")?;
    let (version, rest) = rest.split_first_chunk().context(DAMAGED)?;
    let (frame, checksum) = rest.split_last_chunk::<8>().context(DAMAGED)?;
    let summed = &bytes[..bytes.len() - checksum.len()];
    ensure!(XxHash64::oneshot(0, summed).to_le_bytes() == *checksum, DAMAGED);
    let version = u32::from_le_bytes(*version);
    ensure!(version <= FORMAT, "it has format {version}, which needs a newer terrars");
    Ok((version, FrameDecoder::new(frame)))
}

fn read_header(frame: &mut impl Read) -> Result<serde_json::Value> {
    let mut length = [0; 8];
    frame.read_exact(&mut length)?;
    let mut text = Vec::new();
    frame.take(u64::from_le_bytes(length)).read_to_end(&mut text)?;
    Ok(serde_json::from_slice(&text)?)
}

fn read_frame(frame: &mut impl Read) -> Result<Snapshot> {
    let (header, mut nodes) = (read_header(frame)?, Vec::new());
    frame.read_to_end(&mut nodes)?;
    Ok(Snapshot { header, graph: Graph::read(&mut Reader(&nodes))? })
}

pub fn read(path: &Path) -> Result<Snapshot> {
    super::reading(path, || {
        let bytes = std::fs::read(path)?;
        let snapshot = match verified(&bytes)? {
            (FORMAT, mut frame) => read_frame(&mut frame).context("it is damaged")?,
            (_, frame) => match format1::import(frame) {
                Err(error) if error.is::<format1::Unrestorable>() => return Err(error),
                imported => imported.context("it is damaged")?,
            },
        };
        snapshot.graph.check().context("it is damaged")?;
        Ok(snapshot)
    })
}

/// The header alone, which is quick to read.
pub fn header(path: &Path) -> Result<serde_json::Value> {
    super::reading(path, || match verified(&std::fs::read(path)?)? {
        (FORMAT, mut frame) => read_header(&mut frame).context("it is damaged"),
        (_, frame) => format1::header(frame).context("it is damaged"),
    })
}
