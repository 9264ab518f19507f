//! A snapshot knows nothing of how the API is written.

use std::collections::BTreeSet;

use full_moon::tokenizer::{Lexer, LexerResult, Token, TokenType};

use super::*;
use crate::support::Ran;

/// Adds a suffix to each word of a text that `is_chosen`.
fn rename_words(text: &str, is_chosen: impl Fn(&str) -> bool) -> String {
    let is_letter = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let rename = |piece: &str| {
        let word = piece.trim_end_matches(|letter| !is_letter(letter));
        if is_chosen(word) { format!("renamed{piece}") } else { piece.to_owned() }
    };
    text.split_inclusive(|letter| !is_letter(letter)).map(rename).collect()
}

/// Renames the local functions of a file, and the locals that hold its modules.
fn rename_locals(source: &str) -> String {
    let lexed = Lexer::new(source, full_moon::LuaVersion::lua53()).collect();
    let (LexerResult::Ok(tokens) | LexerResult::Recovered(tokens, _)) = lexed else {
        unreachable!()
    };
    let code: Vec<&Token> = tokens.iter().filter(|token| !token.token_type().is_trivia()).collect();
    let words: Vec<String> = code.iter().map(ToString::to_string).collect();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();

    let mut locals = BTreeSet::new();
    for window in words.windows(4) {
        if let ["local", "function", name, _] | ["local", name, "=", "require"] = window {
            locals.insert(*name);
        }
    }
    // A name is left if it may also be a key in a constructor, or a global that the local hides.
    for window in words.windows(3) {
        if let ["{" | ",", name, "="] = window {
            locals.remove(name);
        }
    }
    locals.retain(|name| {
        !["load", "next", "type", "select", "debug", "table", "string", "utf8"].contains(name)
    });

    let mut renamed = source.to_owned();
    for at in (1..code.len()).rev() {
        let is_name = matches!(code[at].token_type(), TokenType::Identifier { .. });
        if is_name && locals.contains(words[at]) && ![".", ":"].contains(&words[at - 1]) {
            renamed.insert_str(code[at].start_position().bytes(), "renamed");
        }
    }
    renamed
}

/// A copy of the API with other names for its private fields, many of its locals, and its files.
fn renamed_api() -> Folder {
    let api = Path::new(PROJECT).join("lua");
    let paths = terrars::data::archive::files(&api).unwrap();
    // Rust or `init.lua` finds these by their names.
    let is_moved = |path: &&String| {
        path.contains('/') && !path.starts_with("wiring/") && *path != "base/host.lua"
    };
    let modules: Vec<_> = paths
        .iter()
        .filter(is_moved)
        .map(|path| path.replace(".lua", "").replace('/', "."))
        .collect();
    // Models use `type_`, and the loader writes the others into their source. The shortest words
    // are parts of texts, such as the pattern `%w_` and the `on_` of `on_message`.
    let is_private = |word: &str| {
        word.len() > 3
            && word.starts_with(|letter: char| letter.is_ascii_lowercase())
            && word.ends_with('_')
            && !["type_", "terrars_", "unsharedPast_", "lendPast_"].contains(&word)
    };

    let copy = Folder::new();
    for path in &paths {
        let source = std::fs::read_to_string(api.join(path)).unwrap();
        let mut source = rename_words(&rename_locals(&source), is_private);
        for module in &modules {
            source = source.replace(&format!("\"{module}\""), &format!("\"{module}_moved\""));
        }
        copy.write(
            &if is_moved(&path) { path.replace(".lua", "_moved.lua") } else { path.clone() },
            source,
        );
    }
    copy
}

/// The texts in the snapshots of a folder that could be names in Lua.
fn words_in(folder: &Folder) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    for name in snapshots_in(folder) {
        let contents = snapshot::read(&folder.path(&name)).unwrap();
        words.insert(contents.header["functions"].to_string());
        words.insert(contents.header["sources"].to_string());
        for node in contents.graph.nodes {
            if let Node::Text(text) = node {
                words.extend(String::from_utf8(text));
            }
        }
    }
    words
}

#[test]
fn files_open_after_the_private_names_have_changed() {
    let (api, folder) = (renamed_api(), written_by(None));
    assert!(
        api.read("time/timer_moved.lua").contains("self.renamedschedule_ = renamedschedule.new")
    );
    for line in ["model.lua --resume model.ck", "types.lua", "modules.lua"] {
        let line = format!("run {line} --seed 1 --out none");
        let usual = folder.terrars(&line).output();
        assert_eq!(Ran::of(folder.command(&line).env("TERRARS_API", api.path(""))).output(), usual);
    }
}

#[test]
fn no_private_name_is_in_a_file() {
    let words = words_in(&written_by(Some(&renamed_api().path(""))));
    assert!(words.contains("CellularSpace") && words.contains("grass"));
    for word in words {
        assert!(
            ["renamed", "_moved", "terrars:"].iter().all(|mark| !word.contains(mark)),
            "{word}"
        );
    }
}

#[test]
fn every_stored_tag_and_field_is_documented() {
    let (docs, folder) = (Path::new(PROJECT).join("docs"), written_by(None));
    let pages = terrars::data::archive::files(&docs)
        .unwrap()
        .into_iter()
        .filter(|page| page.starts_with("snapshots"));
    let manual: String =
        pages.map(|page| std::fs::read_to_string(docs.join(page)).unwrap()).collect();
    let documented: BTreeSet<_> = manual.split(|letter: char| !letter.is_alphanumeric()).collect();
    for name in snapshots_in(&folder) {
        let graph = snapshot::read(&folder.path(&name)).unwrap().graph;
        for word in records(&graph).flat_map(|values| values.iter().step_by(2)) {
            let word = text_of(&graph, *word);
            assert!(documented.contains(word.as_str()), "{word} in {name}");
        }
    }
}
