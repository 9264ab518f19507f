//! Zip archives. One from a stranger can neither write outside its folder nor fill the disk.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::atomic::Staged;
use super::temporary;

const MAX_ENTRIES: usize = 100_000;
/// An archive may expand to this many bytes, or to `MAX_RATIO` times its size if that is more.
const ALWAYS_ALLOWED: u64 = 256 << 20;
const MAX_RATIO: u64 = 100;

/// The files below a folder that are not hidden, in order, with `/` between their parts.
pub fn files(folder: &Path) -> Result<Vec<String>> {
    let is_shown =
        |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut names = Vec::new();
    for entry in walkdir::WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_shown) {
        let path = entry?.into_path();
        if path.is_file() {
            let parts = path.strip_prefix(folder)?.iter().map(|part| part.to_string_lossy());
            names.push(parts.collect::<Vec<_>>().join("/"));
        }
    }
    names.sort();
    Ok(names)
}

/// Packs some files of a folder, under the name `top`.
pub fn pack(path: &Path, folder: &Path, top: &str, names: &[String]) -> Result<()> {
    let staged = Staged::new(path, |out| {
        let mut writer = ZipWriter::new(out);
        for name in names {
            let mut file = File::open(folder.join(name))?;
            let is_large = file.metadata()?.len() >= u32::MAX.into();
            writer.start_file(
                format!("{top}/{name}"),
                SimpleFileOptions::default().large_file(is_large),
            )?;
            io::copy(&mut file, &mut writer)?;
        }
        Ok(writer.finish().map(drop)?)
    });
    staged?.commit()
}

/// Unpacks into a new hidden folder inside `parent`, from which the caller moves what it wants.
pub fn unpack(path: &Path, parent: &Path) -> Result<temporary::Folder> {
    let file = File::open(path)?;
    let limit = (file.metadata()?.len().saturating_mul(MAX_RATIO)).max(ALWAYS_ALLOWED);
    let mut archive = ZipArchive::new(BufReader::new(file))?;
    ensure!(archive.len() <= MAX_ENTRIES, "it has more than {MAX_ENTRIES} entries");

    let (folder, mut left) = (temporary::Folder::new(parent)?, limit);
    for at in 0..archive.len() {
        let mut entry = archive.by_index(at)?;
        let name = entry.name()?.replace('\\', "/");
        let is_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        ensure!(
            Path::new(&name).components().all(is_inside) && !entry.is_symlink(),
            "'{name}' is a link, or a path that leaves the folder"
        );
        if entry.is_dir() {
            continue;
        }
        let size = entry.size();
        left = (left.checked_sub(size))
            .with_context(|| format!("it expands past its limit of {} MB", limit >> 20))?;
        let target = folder.path().join(&name);
        target.parent().map(fs::create_dir_all).transpose()?;
        let written = io::copy(&mut entry.by_ref().take(size + 1), &mut File::create(&target)?)?;
        ensure!(written == size, "'{name}' is not of the size that the archive states");
    }
    Ok(folder)
}
