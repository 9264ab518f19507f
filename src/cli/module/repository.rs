//! Versioned archives of modules: making one, and fetching one from a repository.
//!
//! Fetching runs none of a module's code. Its version and children are read from its text.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::{Module, Usage};
use crate::data::{archive, checksums, download, temporary};
use crate::host::{loader, monitor};

/// The most modules that one download brings.
const MAX_MODULES: usize = 200;

fn numbers(version: &str) -> Option<[u64; 3]> {
    version.split('.').map(|part| part.parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// The versions of a module whose archives a text names.
fn versions<'a>(name: &str, text: &'a str) -> Vec<&'a str> {
    let prefix = format!("{name}_");
    let words = text.split(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter));
    let found = words.filter_map(|word| word.strip_prefix(&prefix)?.strip_suffix(".zip"));
    found.filter(|version| numbers(version).is_some()).collect()
}

pub(super) fn pack(module: &Module, with_data: bool) -> Result<()> {
    let Module { name, folder } = module;
    let path = folder.join(format!("{name}_{}.zip", module.metadata()?.version));
    let mut files = archive::files(folder)?;
    files.retain(|file| match file.strip_prefix("data/") {
        Some(data) => with_data || data == checksums::FILE,
        None => versions(name, file).is_empty(),
    });
    archive::pack(&path, folder, name, &files)?;
    monitor::note(&format!("wrote {}", path.display()));
    Ok(())
}

/// The newest archive that the folder lists, or, from a server that lists none, the module's own.
fn newest(place: &str, name: &str) -> Result<String> {
    let read = |address: String| {
        download::fetch(&address, &std::env::temp_dir(), |path| Ok(fs::read(path)?))
            .map(|(_, bytes)| bytes)
    };
    let listing = if download::is_url(place) {
        String::from_utf8_lossy(&read(format!("{place}/")).unwrap_or_default()).into_owned()
    } else {
        archive::files(Path::new(place))
            .with_context(|| format!("there is no folder '{place}'"))?
            .join(" ")
    };
    if let Some(version) =
        versions(name, &listing).into_iter().max_by_key(|version| numbers(version))
    {
        return Ok(version.to_owned());
    }
    let unknown =
        || format!("{place} shows no version of '{name}'; ask for one, as in {name}@1.0.0");
    let source = read(format!("{place}/{name}.lua")).with_context(unknown)?;
    loader::literals(&source, "version").into_iter().next().with_context(unknown)
}

/// Fetches one module, and gives the folder in which it waits.
fn fetch(home: &Path, repo: &str, name: &str, version: Option<&str>) -> Result<temporary::Folder> {
    let place =
        format!("{}/modules/{name}", download::without_file_scheme(repo)?.trim_end_matches('/'));
    let version = version.map_or_else(|| newest(&place, name), |version| Ok(version.to_owned()))?;
    ensure!(
        numbers(&version).is_some(),
        Usage(format!("'{version}' is not a version such as 1.0.0"))
    );

    let accept = |path: &Path| {
        let unpacked = archive::unpack(path, home)?;
        let source = fs::read(unpacked.path().join(name).join(format!("{name}.lua")))
            .with_context(|| format!("it does not hold {name}/{name}.lua"))?;
        if let Some(other) =
            loader::literals(&source, "version").first().filter(|other| **other != version)
        {
            bail!("it holds version {other}");
        }
        Ok(unpacked)
    };
    let (_, unpacked) = download::fetch(&format!("{place}/{name}_{version}.zip"), home, accept)?;
    monitor::note(&format!("fetched {name} {version}"));
    Ok(unpacked)
}

pub(super) fn download(home: &Path, wanted: &str, repo: &str) -> Result<()> {
    let (name, version) =
        wanted.split_once('@').map_or((wanted, None), |(name, version)| (name, Some(version)));
    let name = super::name(name).map_err(Usage)?;
    let taken = home.join(&name);
    ensure!(
        !taken.exists(),
        Usage(format!("'{}' already exists; move it away first", taken.display()))
    );
    fs::create_dir_all(home).with_context(|| format!("cannot create '{}'", home.display()))?;

    // Nothing is put in place until all has arrived.
    let (mut waiting, mut seen, mut arrived) = (vec![(name, version)], BTreeSet::new(), Vec::new());
    while let Some((name, version)) = waiting.pop() {
        if !seen.insert(name.clone()) {
            continue;
        } else if home.join(&name).exists() {
            monitor::note(&format!("{name} is already here, and stays as it is"));
            continue;
        }
        ensure!(seen.len() <= MAX_MODULES, "the group has more than {MAX_MODULES} modules");
        let unpacked = fetch(home, repo, &name, version)?;
        let source = fs::read(unpacked.path().join(&name).join(format!("{name}.lua")))?;
        for child in loader::literals(&source, "childModules") {
            waiting.push((super::name(&child).map_err(anyhow::Error::msg)?, None));
        }
        arrived.push((name, unpacked));
    }
    for (name, unpacked) in arrived {
        fs::rename(unpacked.path().join(&name), home.join(&name))?;
    }
    Ok(())
}
