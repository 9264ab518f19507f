//! The file behind checkpoints and `.trs` objects.
//!
//! It is a signature, a version, an LZ4 frame and an XXH64 of all that. The frame holds
//! a JSON header and three tracks, each after its length. A track is a run of postcard
//! values, to which `lua/snapshot` gives their meaning.
//!
//! Every type that is put on a track is part of the format, field by field. A change to one
//! needs a new [`FORMAT`], and a way to read the old.

use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Serialize, de::DeserializeOwned};
use twox_hash::XxHash64;

use super::atomic::Staged;

const SIGNATURE: &[u8] = b"terrars snapshot";
const FORMAT: u32 = 1;

/// Values that are read in the order in which they were put.
#[derive(Default)]
pub struct Track {
    bytes: Vec<u8>,
    read: usize,
}

impl Track {
    #[inline]
    pub fn put(&mut self, value: &impl Serialize) -> Option<()> {
        postcard::to_io(value, &mut self.bytes).ok().map(drop)
    }

    #[inline]
    pub fn take<T: DeserializeOwned>(&mut self) -> Option<T> {
        self.take_if(Some)
    }

    /// Takes the next value only if `accept` makes something of it.
    #[inline]
    pub fn take_if<T: DeserializeOwned, U>(
        &mut self,
        accept: impl FnOnce(T) -> Option<U>,
    ) -> Option<U> {
        let (value, rest) = postcard::take_from_bytes(&self.bytes[self.read..]).ok()?;
        let accepted = accept(value)?;
        self.read = self.bytes.len() - rest.len();
        Some(accepted)
    }
}

/// The shapes of the objects, their contents, and their texts.
pub type Tracks = [Track; 3];

pub fn write(path: &Path, header: &serde_json::Value, tracks: &Tracks) -> Result<()> {
    let header = serde_json::to_vec(header)?;
    let mut frame = lz4_flex::frame::FrameEncoder::new([SIGNATURE, &FORMAT.to_le_bytes()].concat());
    for section in [&header].into_iter().chain(tracks.iter().map(|track| &track.bytes)) {
        frame.write_all(&(section.len() as u64).to_le_bytes())?;
        frame.write_all(section)?;
    }
    let mut bytes = frame.finish()?;
    bytes.extend(XxHash64::oneshot(0, &bytes).to_le_bytes());
    Staged::new(path, |file| Ok(file.write_all(&bytes)?))?.commit()
}

/// The compressed part of a file that is whole.
fn verified(bytes: &[u8]) -> Result<&[u8]> {
    const DAMAGED: &str = "it is damaged: its checksum does not match";
    let rest = bytes.strip_prefix(SIGNATURE).context("it is not a checkpoint or a .trs file")?;
    let (version, rest) = rest.split_first_chunk().context(DAMAGED)?;
    let (frame, checksum) = rest.split_last_chunk::<8>().context(DAMAGED)?;
    let summed = &bytes[..bytes.len() - checksum.len()];
    ensure!(XxHash64::oneshot(0, summed).to_le_bytes() == *checksum, DAMAGED);
    let version = u32::from_le_bytes(*version);
    ensure!(version <= FORMAT, "it has format {version}, which needs a newer terrars");
    Ok(frame)
}

fn sections<const COUNT: usize>(path: &Path) -> Result<(serde_json::Value, [Track; COUNT])> {
    super::reading(path, || {
        let bytes = std::fs::read(path)?;
        let mut frame = lz4_flex::frame::FrameDecoder::new(verified(&bytes)?);
        let mut next = |into: &mut Vec<u8>| {
            let mut length = [0; 8];
            frame.read_exact(&mut length)?;
            frame.by_ref().take(u64::from_le_bytes(length)).read_to_end(into).map(drop)
        };
        let (mut header, mut tracks) = (Vec::new(), std::array::from_fn(|_| Track::default()));
        next(&mut header)?;
        tracks.iter_mut().try_for_each(|track: &mut Track| next(&mut track.bytes))?;
        Ok((serde_json::from_slice(&header)?, tracks))
    })
}

pub fn read(path: &Path) -> Result<(serde_json::Value, Tracks)> {
    sections(path)
}

pub fn header(path: &Path) -> Result<serde_json::Value> {
    Ok(sections::<0>(path)?.0)
}
