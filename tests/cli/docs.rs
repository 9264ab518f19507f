//! The manual: its examples run, and its reference is current.

use std::path::Path;

use crate::support::Folder;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The commands that wait for a person or a cluster. Other tests cover them.
const UNATTENDED: [&str; 3] = ["--view", "--slurm", " > "];

/// Runs a line of a page, with at most two replicates unless the page shows its output.
fn run_command(folder: &Folder, line: &str, is_shown: bool) -> String {
    let mut words = shlex::split(line).unwrap();
    if let Some(at) = words.iter().position(|word| word == "--replicates").filter(|_| !is_shown) {
        words[at + 1] = "2".to_owned();
    }
    let ran = folder.terrars(&shlex::try_join(words[1..].iter().map(String::as_str)).unwrap());
    assert_eq!(ran.status, 0, "{line}\n{}", ran.err);
    ran.out
}

/// A block that starts with a comment such as `-- mine.lua`, or has a name after its language, is a
/// file for later blocks. Other Lua runs at once. An `output` block is what the block before it printed.
fn run_page(path: &Path) {
    let (page, folder) = (std::fs::read_to_string(path).unwrap(), Folder::new());
    let blocks: Vec<_> = page
        .split("\n```")
        .skip(1)
        .step_by(2)
        .map(|block| block.split_once('\n').unwrap())
        .collect();
    let mut printed = String::new();
    for (at, &(language, text)) in blocks.iter().enumerate() {
        let comment = text
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("-- "))
            .filter(|name| name.ends_with(".lua"));
        match (language, comment.or(language.split_once(' ').map(|words| words.1))) {
            (_, Some(name)) => folder.write(name, format!("{text}\n")),
            ("lua", _) => {
                folder.write("example.lua", text);
                printed = run_command(&folder, "terrars run example.lua --seed 1 --strict", true);
            }
            ("sh", _) => {
                let is_shown = blocks.get(at + 1).is_some_and(|next| next.0 == "output");
                for line in
                    text.replace("\\\n", "").lines().filter(|line| line.starts_with("terrars "))
                {
                    if !UNATTENDED.iter().any(|option| line.contains(option)) {
                        printed = run_command(&folder, line, is_shown);
                    }
                }
            }
            ("output", _) => assert_eq!(printed.trim_end(), text, "{}", path.display()),
            ("console", _) => {
                let (line, session) =
                    text.strip_prefix("$ terrars ").and_then(|rest| rest.split_once('\n')).unwrap();
                let (typed, shown): (Vec<_>, Vec<_>) =
                    session.lines().partition(|line| line.starts_with("> "));
                folder.write(
                    "typed",
                    typed.iter().map(|line| format!("{}\n", &line[2..])).collect::<String>(),
                );
                let input = std::fs::File::open(folder.path("typed")).unwrap();
                assert_eq!(
                    crate::support::Ran::of(folder.command(line).stdin(input)).output().trim_end(),
                    shown.join("\n")
                );
            }
            _ => assert_eq!(language, "text", "{} has a block that nothing runs", path.display()),
        }
    }
    for link in page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
        assert!(
            link.starts_with("http") || path.with_file_name(link).exists(),
            "{}: no {link}",
            path.display()
        );
    }
}

#[test]
fn every_example_runs() {
    let pages = Path::new(ROOT).join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for page in pages.filter(|path| path.is_file()).chain([Path::new(ROOT).join("README.md")]) {
        run_page(&page);
    }
}

#[test]
fn the_reference_is_current() {
    let kept = std::fs::read_to_string(Path::new(ROOT).join("docs/reference.md")).unwrap();
    assert!(
        Folder::new().terrars("doc").output() == kept,
        "run: cargo run -- doc > docs/reference.md"
    );
}

#[test]
fn doc_finds_every_type_that_the_reference_names() {
    let folder = Folder::new();
    let reference = folder.terrars("doc").output();
    let types = reference
        .lines()
        .filter(|line| line.starts_with("- "))
        .filter_map(|line| line.split('`').nth(1));
    let words = types
        .flat_map(|text| text.split('"').step_by(2))
        .flat_map(|text| text.split(|c: char| !c.is_alphanumeric()));
    let names: std::collections::BTreeSet<_> =
        words.filter(|word| word.len() > 1 && word.starts_with(char::is_uppercase)).collect();
    assert!(names.contains("Message"));
    for name in names.into_iter().filter(|name| !reference.contains(&format!("\n## {name}\n"))) {
        assert!(folder.terrars(&format!("doc {name}")).output().starts_with(name), "{name}");
    }
    assert!(folder.terrars("doc Message").output().contains("receiver Agent"));
}
