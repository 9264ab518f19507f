//! `CHECKPOINT.history`: the older part of data that only grows, such as a Chart's or a Log's.
//!
//! Each block is written once, so a checkpoint costs only what is new since the last one. A block
//! is found by a digest that covers all the blocks before it too. So a checkpoint gets exactly its
//! own data or none, and nothing in the file ever has to change.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use twox_hash::XxHash64;

use super::beside;
use crate::data::atomic::Staged;

const SIGNATURE: &[u8] = b"terrars history 1\n";

/// Shorter data needs no history, so most checkpoints are a single file.
pub(super) const BLOCK: usize = 256 << 10;

/// A block with its two digests.
const ENTRY: usize = 16 + BLOCK;

/// Data as a snapshot holds it.
#[derive(Debug, Default)]
pub struct LongData {
    /// The digest of the last block that is in the history.
    pub history: Option<u64>,
    /// What follows that block.
    pub bytes: Vec<u8>,
}

/// How much of some data has gone into a history. Its owner keeps this between checkpoints.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    length: u64,
    digest: u64,
}

/// Where a block is, and the digest of the one before it, or zero.
struct Block {
    offset: u64,
    previous: u64,
}

pub(super) struct History {
    path: PathBuf,
    blocks: HashMap<u64, Block>,
    /// The end of the last whole entry, or zero if there is no history yet.
    end: u64,
}

impl History {
    /// Finds the blocks that are beside a checkpoint. One that is damaged counts as missing.
    pub fn of(checkpoint: &Path) -> Self {
        let path = beside(checkpoint, "history");
        let (mut blocks, mut end, mut entry) = (HashMap::new(), 0, vec![0; ENTRY]);
        if let Ok(mut file) = File::open(&path).map(BufReader::new)
            && file.read_exact(&mut entry[..SIGNATURE.len()]).is_ok()
            && entry.starts_with(SIGNATURE)
        {
            end = SIGNATURE.len() as u64;
            while file.read_exact(&mut entry).is_ok() {
                let [digest, previous] =
                    [0, 1].map(|at| u64::from_le_bytes(entry.as_chunks().0[at]));
                if XxHash64::oneshot(previous, &entry[16..]) == digest {
                    blocks.insert(digest, Block { offset: end + 16, previous });
                }
                end += ENTRY as u64;
            }
        }
        Self { path, blocks, end }
    }

    /// Removes the history of a checkpoint that is gone.
    pub fn clear(&mut self) {
        if self.end > 0 && fs::remove_file(&self.path).is_ok() {
            (self.end, self.blocks) = (0, HashMap::new());
        }
    }

    /// Adds the whole blocks of `data` that are not here yet, and gives what a checkpoint must hold.
    pub fn keep(
        &mut self,
        data: &mut (impl Read + Seek),
        progress: &mut Progress,
    ) -> Result<LongData> {
        // The user may have removed the file since the last checkpoint.
        if self.path.metadata().map_or(0, |file| file.len()) < self.end {
            *self = Self::of(&self.path.with_extension(""));
        }
        if !self.blocks.contains_key(&progress.digest)
            || data.seek(SeekFrom::End(0))? < progress.length
        {
            *progress = Progress::default();
        }
        data.seek(SeekFrom::Start(progress.length))?;
        let (mut bytes, end) = (Vec::new(), self.end);
        while data.by_ref().take(BLOCK as u64).read_to_end(&mut bytes)? == BLOCK {
            let digest = XxHash64::oneshot(progress.digest, &bytes);
            if !self.blocks.contains_key(&digest) {
                self.append(digest, progress.digest, &bytes)
                    .with_context(|| self.cannot_write())?;
            }
            *progress = Progress { length: progress.length + BLOCK as u64, digest };
            bytes.clear();
        }
        if self.end > end {
            let file = File::options().write(true).open(&self.path);
            file.and_then(|file| file.sync_data()).with_context(|| self.cannot_write())?;
        }
        Ok(LongData { history: (progress.length > 0).then_some(progress.digest), bytes })
    }

    fn cannot_write(&self) -> String {
        format!("cannot write '{}'", self.path.display())
    }

    fn append(&mut self, digest: u64, previous: u64, block: &[u8]) -> Result<()> {
        if self.end == 0 {
            Staged::new(&self.path, |file| Ok(file.write_all(SIGNATURE)?))?.commit_new()?;
            self.end = SIGNATURE.len() as u64;
        }
        let mut file = File::options().write(true).open(&self.path)?;
        file.seek(SeekFrom::Start(self.end))?;
        file.write_all(&[&digest.to_le_bytes()[..], &previous.to_le_bytes(), block].concat())?;
        self.blocks.insert(digest, Block { offset: self.end + 16, previous });
        self.end += ENTRY as u64;
        Ok(())
    }

    /// Gives all of some data to `take`, piece by piece.
    pub fn read(&self, data: &LongData, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let missing = || {
            format!(
                "'{}' is missing or incomplete, and the checkpoint's older rows are in it\n\
                 help: copy or move that file together with the checkpoint",
                self.path.display()
            )
        };
        let (mut offsets, mut digest) = (Vec::new(), data.history.unwrap_or(0));
        while digest != 0 {
            let block = self.blocks.get(&digest).with_context(missing)?;
            ensure!(offsets.len() < self.blocks.len(), missing());
            offsets.push(block.offset);
            digest = block.previous;
        }
        if !offsets.is_empty() {
            let (mut file, mut block) = (File::open(&self.path)?, vec![0; BLOCK]);
            for offset in offsets.into_iter().rev() {
                file.seek(SeekFrom::Start(offset))?;
                file.read_exact(&mut block)?;
                take(&block)?;
            }
        }
        take(&data.bytes)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    fn read(checkpoint: &Path, data: &LongData) -> Result<Vec<u8>> {
        let mut all = Vec::new();
        History::of(checkpoint).read(data, |piece| Ok(all.write_all(piece)?)).map(|()| all)
    }

    #[test]
    fn each_block_is_written_once_and_a_torn_or_damaged_one_is_never_used() {
        let folder = tempfile::tempdir().unwrap();
        let (checkpoint, path) = (folder.path().join("c"), folder.path().join("c.history"));
        let data: Vec<u8> = (0..3 * BLOCK + 5).map(|at| (at % 251) as u8).collect();
        let keep = |length: usize| {
            let mut data = Cursor::new(&data[..length]);
            History::of(&checkpoint).keep(&mut data, &mut Progress::default()).unwrap()
        };

        assert_eq!((keep(BLOCK - 1).history, path.exists()), (None, false));
        let older = keep(BLOCK + 7);
        File::options().append(true).open(&path).unwrap().write_all(b"torn").unwrap();
        let newer = keep(data.len());
        assert_eq!((older.bytes.len(), newer.bytes.len()), (7, 5));
        assert_eq!(path.metadata().unwrap().len() as usize, SIGNATURE.len() + 3 * ENTRY);
        assert!(read(&checkpoint, &newer).unwrap() == data);

        let mut damaged = fs::read(&path).unwrap();
        damaged[SIGNATURE.len() + ENTRY + 99] ^= 1;
        fs::write(&path, damaged).unwrap();
        assert!(read(&checkpoint, &newer).is_err());
        assert!(read(&checkpoint, &older).unwrap() == data[..BLOCK + 7]);
    }
}
