//! `CHECKSUMS.txt`, the list of a module's data files that SpaDES also reads.

use std::collections::BTreeMap;
use std::fs::File;
use std::hash::Hasher;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use twox_hash::XxHash64;

use super::{atomic, csv};

pub const FILE: &str = "CHECKSUMS.txt";
const ALGORITHM: &str = "xxhash64";

/// The checksum of each file, by its path below the data folder.
pub type Checksums = BTreeMap<String, String>;

/// XXH64, in hexadecimal.
pub fn digest(mut contents: impl BufRead) -> io::Result<String> {
    let mut hasher = XxHash64::with_seed(0);
    while let piece @ [_, ..] = contents.fill_buf()? {
        hasher.write(piece);
        let length = piece.len();
        contents.consume(length);
    }
    Ok(format!("{:016x}", hasher.finish()))
}

pub fn of_file(path: &Path) -> Result<String> {
    super::reading(path, || Ok(digest(BufReader::new(File::open(path)?))?))
}

/// The checksums that a data folder lists. One with no list has none.
pub fn read(folder: &Path) -> Result<Checksums> {
    let path = folder.join(FILE);
    if !path.exists() {
        return Ok(Checksums::new());
    }
    super::reading(&path, || parse(&std::fs::read(&path)?))
}

fn parse(bytes: &[u8]) -> Result<Checksums> {
    let text = encoding_rs::UTF_8
        .decode(bytes)
        .0
        .replace('\t', " ")
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let fields = |line: &str| -> Result<Vec<String>> {
        Ok(csv::split(line.trim(), ' ')?.into_iter().filter(|field| !field.is_empty()).collect())
    };
    let mut lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let Some((header, _)) = lines.next() else { return Ok(Checksums::new()) };
    let header = fields(header)?;
    let column = |name: &str| header.iter().position(|field| field.eq_ignore_ascii_case(name));
    let (file, checksum) = (column("file").zip(column("checksum"))).context(
        "its first line must name the columns \"file\" and \"checksum\", between spaces",
    )?;

    let row = |(line, number): (&str, u32)| {
        let row = fields(line)?;
        ensure!(
            row.len() == header.len(),
            "line {number} has {} values, not {}",
            row.len(),
            header.len()
        );
        let algorithm = column("algorithm").map_or(ALGORITHM, |at| &row[at]);
        ensure!(
            algorithm.eq_ignore_ascii_case(ALGORITHM),
            "line {number} uses {algorithm}, not {ALGORITHM}"
        );
        // R drops leading zeros.
        Ok((row[file].clone(), format!("{:0>16}", row[checksum].to_lowercase())))
    };
    lines.map(row).collect()
}

/// Lists the files that a data folder holds now, and gives their number.
pub fn write(folder: &Path) -> Result<usize> {
    let mut files = super::archive::files(folder)?;
    files.retain(|name| name != FILE);
    let mut text = String::from("\"file\" \"checksum\" \"filesize\" \"algorithm\"\n");
    for name in &files {
        let path = folder.join(name);
        let (name, checksum, size) =
            (name.replace('"', "\"\""), of_file(&path)?, path.metadata()?.len());
        text += &format!("\"{name}\" \"{checksum}\" \"{size}\" \"{ALGORITHM}\"\n");
    }
    atomic::write(&folder.join(FILE), text.as_bytes())?;
    Ok(files.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digests_match_the_reference_implementation() {
        assert_eq!(digest(&b""[..]).unwrap(), "ef46db3751d8e999");
        assert_eq!(digest(&b"abc"[..]).unwrap(), "44bc2cf5ad770999");
    }

    #[test]
    fn a_list_reads_alike_however_it_was_saved() {
        let clean = parse(b"\"file\" \"checksum\"\n\"a b.csv\" \"00000000000000ff\"\n").unwrap();
        assert_eq!(clean["a b.csv"], "00000000000000ff");
        let saved = "\u{feff}\r\nChecksum\tFILE\r\n\r\nFF  \"a b.csv\" \r\n";
        assert_eq!(parse(saved.as_bytes()).unwrap(), clean);
    }
}
