//! The files in a module's `data` folder.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::Module;
use crate::data::checksums::{self, Checksums};
use crate::data::{archive, download};
use crate::host::monitor;

pub(super) fn list(module: &Module) -> Result<()> {
    let folder = module.folder.join("data");
    fs::create_dir_all(&folder)?;
    let count = checksums::write(&folder)?;
    monitor::note(&format!("files listed in {}: {count}", folder.join(checksums::FILE).display()));
    Ok(())
}

/// Whether the file at `path` has the checksum that is listed for `name`. True if none is listed.
fn agrees(listed: &Checksums, name: &str, path: &Path) -> Result<bool> {
    listed.get(name).map_or(Ok(true), |checksum| Ok(*checksum == checksums::of_file(path)?))
}

pub(super) fn verify(module: &Module) -> Result<()> {
    let folder = module.folder.join("data");
    let (listed, mut out, mut problems) = (checksums::read(&folder)?, std::io::stdout().lock(), 0);
    for name in listed.keys() {
        let path = folder.join(name);
        let verdict = match path.is_file() {
            false => "MISSING",
            true if agrees(&listed, name, &path)? => "ok",
            true => "CHANGED",
        };
        problems += usize::from(verdict != "ok");
        writeln!(out, "{name} ... {verdict}")?;
    }
    for name in if folder.exists() { archive::files(&folder)? } else { Vec::new() } {
        if name != checksums::FILE && !listed.contains_key(&name) {
            writeln!(out, "{name} ... not listed")?;
        }
    }
    ensure!(problems == 0, "{problems} of {} files do not match {}", listed.len(), checksums::FILE);
    Ok(())
}

/// Unpacks an archive beside itself. Existing files are kept, unless their listed checksums do not
/// match.
fn unpack(zip: &Path, folder: &Path, listed: &Checksums) -> Result<()> {
    let unpacked = archive::unpack(zip, folder)?;
    let names = archive::files(unpacked.path())?;
    for name in &names {
        ensure!(
            agrees(listed, name, &unpacked.path().join(name))?,
            "'{name}' does not match its checksum"
        );
    }
    for name in names.iter().filter(|name| *name != checksums::FILE) {
        let target = folder.join(name);
        if !(target.is_file() && agrees(listed, name, &target)?) {
            target.parent().map(fs::create_dir_all).transpose()?;
            fs::rename(unpacked.path().join(name), target)?;
        }
    }
    Ok(())
}

pub(super) fn fetch(module: &Module) -> Result<()> {
    let (urls, folder) = (module.metadata()?.urls, module.folder.join("data"));
    let listed = checksums::read(&folder)?;
    fs::create_dir_all(&folder)?;
    for url in &urls {
        let last = url.split(['?', '#']).next().and_then(|path| path.rsplit('/').next());
        let name =
            percent_encoding::percent_decode_str(last.unwrap_or_default()).decode_utf8_lossy();
        let is_plain = Path::new(&*name).file_name().is_some_and(|whole| *whole == *name);
        ensure!(
            is_plain && name != checksums::FILE,
            "{url} does not end in the name of a data file"
        );

        let target = folder.join(&*name);
        let is_there = target.is_file() && agrees(&listed, &name, &target)?;
        let accept = |path: &Path| {
            ensure!(
                agrees(&listed, &name, path)?,
                "it does not match its checksum in {}",
                checksums::FILE
            );
            Ok(())
        };
        let fetched = (!is_there).then(|| download::fetch(url, &folder, accept)).transpose()?;
        if name.to_lowercase().ends_with(".zip") {
            let zip = fetched.as_ref().map_or(&*target, |(file, ())| file.path());
            unpack(zip, &folder, &listed).with_context(|| format!("cannot unpack '{name}'"))?;
        }
        fetched.map(|(file, ())| file.persist(&target)).transpose()?;
        let unverified =
            if listed.contains_key(&*name) { "" } else { "; it has no checksum to be verified by" };
        monitor::note(&format!(
            "{name} {}{unverified}",
            if is_there { "is already here" } else { "fetched" }
        ));
    }
    if urls.is_empty() {
        monitor::note(&format!("no input of '{}' has a sourceURL", module.name));
    }
    Ok(())
}
