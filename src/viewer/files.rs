//! The Lua files that the model has loaded, watched for a save or a move.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// When a file was last written, and its size. A missing file has none.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let file = path.metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}

struct File {
    /// Its state when the model read it, and at the latest check.
    read: Stamp,
    seen: Stamp,
    /// The latest state that two checks in a row agreed on. An editor may take some moments to
    /// save a file, during which it is missing or empty.
    settled: Stamp,
    /// Whether it is known only from an earlier reading of the model. It is still watched, since the
    /// present reading may have failed before it got to this file.
    is_earlier: bool,
}

impl File {
    fn new(path: &Path, is_earlier: bool) -> Self {
        let now = stamp(path);
        Self { read: now, seen: now, settled: now, is_earlier }
    }

    fn is_missing(&self) -> bool {
        self.read.is_some() && self.settled.is_none()
    }
}

#[derive(Default)]
pub(super) struct Files {
    script: Option<PathBuf>,
    all: BTreeMap<PathBuf, File>,
}

impl Files {
    /// Notes a new reading of a script.
    pub fn restart(&mut self, script: Option<&Path>) {
        self.script = script.map(Path::to_owned);
        self.all.iter_mut().for_each(|(path, file)| *file = File::new(path, true));
        script.into_iter().for_each(|script| self.add(script));
    }

    pub fn add(&mut self, path: &Path) {
        if let Some(Ok(path)) = self.script.is_some().then(|| std::path::absolute(path)) {
            let file = File::new(&path, false);
            self.all.insert(path, file);
        }
    }

    pub fn forget_earlier(&mut self) {
        self.all.retain(|_, file| !file.is_earlier);
    }

    /// Looks at the files again, and gives whether any has settled in a new state.
    pub fn look(&mut self) -> bool {
        let mut has_changed = false;
        for (path, file) in &mut self.all {
            let now = stamp(path);
            if std::mem::replace(&mut file.seen, now) == now {
                has_changed |= std::mem::replace(&mut file.settled, now) != now;
            }
        }
        has_changed
    }

    /// Whether any file differs from what the model has read.
    pub fn is_saved(&self) -> bool {
        self.all.values().any(|file| file.settled.is_some() && file.settled != file.read)
    }

    pub fn is_script_missing(&self) -> bool {
        self.script.as_ref().and_then(|script| self.all.get(script)).is_some_and(File::is_missing)
    }

    pub fn missing(&self) -> Vec<String> {
        let missing = self.all.iter().filter(|(_, file)| file.is_missing());
        missing.map(|(path, _)| path.display().to_string()).collect()
    }
}
