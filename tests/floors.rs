//! Checks the rules of `docs/architecture.md` on the source itself: each folder of `src` and `lua`
//! uses only itself and the folders that the page lists before it, and keeps its private fields.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use terrars::host::loader::tokens::{self, Kind};
use terrars::host::loader::{Global, globals};

/// The files in the folders of `src` or of `lua`, and the order of those folders.
struct Tree {
    /// The names of the folders, lowest first.
    floors: Vec<String>,
    files: Vec<File>,
}

struct File {
    /// Such as `lua/space/past.lua`.
    path: String,
    text: String,
}

impl File {
    fn folder(&self) -> &str {
        self.path.split('/').nth(1).unwrap()
    }

    fn globals(&self) -> Vec<Global> {
        globals(self.text.as_bytes())
    }
}

impl Tree {
    /// Reads one half of the project. A file outside the folders, such as `lua/init.lua`, stands
    /// above them all, so no rule applies to it.
    fn read(half: &str, extension: &str) -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
        let row = format!("| `{half}/");
        let floor = |line: &str| Some(line.strip_prefix(&row)?.split_once('`')?.0.to_owned());
        let files = (walkdir::WalkDir::new(root.join(half)).min_depth(2).sort_by_file_name())
            .into_iter()
            .map(|entry| entry.unwrap().into_path())
            .filter(|path| path.extension().is_some_and(|found| found == extension))
            .map(|path| File {
                path: path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/"),
                text: fs::read_to_string(&path).unwrap(),
            });
        Self { floors: page.lines().filter_map(floor).collect(), files: files.collect() }
    }

    fn level(&self, folder: &str) -> Option<usize> {
        self.floors.iter().position(|floor| floor == folder)
    }

    fn is_above(&self, folder: &str, file: &File) -> bool {
        self.level(folder) > self.level(file.folder())
    }
}

/// The folders that the page leaves out, and those that it lists in vain.
fn unlisted_folders(tree: &Tree) -> Vec<String> {
    let present: BTreeSet<_> = tree.files.iter().map(File::folder).collect();
    let listed: BTreeSet<_> = tree.floors.iter().map(String::as_str).collect();
    let unlisted = present.difference(&listed).map(|folder| format!("{folder} is not listed"));
    let absent = listed.difference(&present).map(|folder| format!("{folder} does not exist"));
    unlisted.chain(absent).collect()
}

/// Collects the modules at the crate's root that a path leads into. The path starts in a module
/// that is `depth` levels below the root.
fn follow_path(path: &[TokenTree], depth: usize, found: &mut BTreeSet<String>) {
    let is_punct = |token: &_, sign| matches!(token, TokenTree::Punct(it) if it.as_char() == sign);
    match path {
        [TokenTree::Ident(word), colon, _, rest @ ..]
            if word == "crate" && is_punct(colon, ':') =>
        {
            follow_path(rest, 0, found);
        }
        [TokenTree::Ident(word), colon, _, rest @ ..]
            if word == "super" && is_punct(colon, ':') =>
        {
            follow_path(rest, depth.saturating_sub(1), found);
        }
        [TokenTree::Group(list), ..] if list.delimiter() == Delimiter::Brace => {
            let list: Vec<_> = list.stream().into_iter().collect();
            for branch in list.split(|token| is_punct(token, ',')) {
                follow_path(branch, depth, found);
            }
        }
        [name, ..] if depth == 0 => {
            found.insert(name.to_string());
        }
        _ => {}
    }
}

/// Follows every path in some code that starts with `crate` or `super`, also in macros.
fn follow_paths(code: TokenStream, depth: usize, found: &mut BTreeSet<String>) {
    let code: Vec<_> = code.into_iter().collect();
    for (at, token) in code.iter().enumerate() {
        if let TokenTree::Group(group) = token {
            let is_module = matches!(&code[..at], [.., TokenTree::Ident(word), _] if word == "mod");
            follow_paths(group.stream(), depth + usize::from(is_module), found);
        } else {
            follow_path(&code[at..], depth, found);
        }
    }
}

fn upward_paths(tree: &Tree) -> Vec<String> {
    let mut faults = Vec::new();
    for file in &tree.files {
        let depth = file.path.trim_end_matches("/mod.rs").matches('/').count();
        let mut used = BTreeSet::new();
        follow_paths(file.text.parse().expect(&file.path), depth, &mut used);
        for module in used.iter().filter(|module| *module == "*" || tree.is_above(module, file)) {
            faults.push(format!("{} uses crate::{module}", file.path));
        }
    }
    faults
}

/// The calls of `require` and `ifLoaded` that name a higher folder, or do not show which they name.
/// The top floor may load any.
fn upward_requires(tree: &Tree) -> Vec<String> {
    let mut faults = Vec::new();
    for file in tree.files.iter().filter(|file| file.folder() != tree.floors.last().unwrap()) {
        let tokens = tokens::of(&file.text);
        let is_loader = |global: &Global| matches!(&*global.name, "require" | "ifLoaded");
        for call in file.globals().iter().filter(|it| is_loader(it) && !it.is_assigned) {
            let argument = (tokens.iter().filter(|token| token.span.start >= call.span.end))
                .find(|token| token.text(&file.text) != "(")
                .filter(|token| token.kind == Kind::Text)
                .map(|token| token.text(&file.text).trim_matches(['"', '\'', '[', ']']));
            let place = format!("{}:{}", file.path, call.line);
            match argument {
                Some(module) if !tree.is_above(module.split('.').next().unwrap(), file) => {}
                Some(module) => faults.push(format!("{place} loads {module}")),
                None => faults.push(format!("{place} does not name the folder that it loads from")),
            }
        }
    }
    faults
}

fn upward_globals(tree: &Tree) -> Vec<String> {
    let uses: Vec<_> = (tree.files.iter())
        .flat_map(|file| file.globals().into_iter().map(move |global| (file, global)))
        .collect();
    let homes: BTreeSet<_> = (uses.iter().filter(|(_, global)| global.is_assigned))
        .map(|(file, global)| (&global.name, file.folder()))
        .collect();
    let mut faults = Vec::new();
    for (file, Global { name, line, .. }) in &uses {
        for (_, home) in homes.iter().filter(|(it, home)| *it == name && tree.is_above(home, file))
        {
            faults.push(format!("{}:{line} uses {name}, which {home} defines", file.path));
        }
    }
    faults
}

/// The private names in a file's code. The words of strings count too, because of
/// `rawget(cell, "index_")`, but not the parts of patterns such as `"[%w_]"` and `"^prefix_"`.
fn private_names(file: &File) -> Vec<&str> {
    let is_between_words = |c: char| !c.is_alphanumeric() && !"_%^".contains(c);
    (tokens::of(&file.text).iter())
        .flat_map(|token| token.text(&file.text).split(is_between_words))
        .filter(|word| word.starts_with(char::is_lowercase) && word.ends_with('_'))
        .collect()
}

/// The private fields that several folders use without a declaration, and the needless declarations.
fn shared_fields(tree: &Tree) -> Vec<String> {
    let mut users = BTreeMap::<&str, BTreeSet<_>>::new();
    let mut declared = BTreeSet::new();
    for file in &tree.files {
        for name in private_names(file) {
            users.entry(name).or_default().insert((tree.level(file.folder()), file.folder()));
        }
        if file.path.ends_with("/protocol.lua") {
            let fields = file.text.lines().filter_map(|line| line.strip_prefix("---@field "));
            let names = fields.filter_map(|field| field.split(['?', ' ']).next());
            declared.extend(names.map(|name| (name, file.folder())));
        }
    }
    let mut faults = Vec::new();
    for (name, folders) in users.into_iter().filter(|(_, folders)| folders.len() > 1) {
        let folders: Vec<_> = folders.into_iter().map(|(_, folder)| folder).collect();
        if !declared.remove(&(name, folders[0])) {
            faults.push(format!("{name} is used in {}", folders.join(" and ")));
        }
    }
    faults.extend(declared.iter().map(|(name, folder)| {
        format!("{folder} declares {name}, but is not the lowest of several folders that use it")
    }));
    faults
}

#[track_caller]
fn assert_none(faults: Vec<String>) {
    assert!(faults.is_empty(), "see docs/architecture.md:\n{}", faults.join("\n"));
}

#[test]
fn the_architecture_page_lists_every_folder() {
    assert_none(unlisted_folders(&Tree::read("src", "rs")));
    assert_none(unlisted_folders(&Tree::read("lua", "lua")));
}

#[test]
fn rust_uses_no_higher_floor() {
    assert_none(upward_paths(&Tree::read("src", "rs")));
}

#[test]
fn lua_loads_no_higher_floor() {
    assert_none(upward_requires(&Tree::read("lua", "lua")));
}

#[test]
fn lua_uses_no_global_of_a_higher_floor() {
    assert_none(upward_globals(&Tree::read("lua", "lua")));
}

#[test]
fn a_private_field_stays_in_its_folder() {
    assert_none(shared_fields(&Tree::read("lua", "lua")));
}

/// The checks must find a fault that is planted in a small tree, and pass what only looks like one.
mod planted {
    use super::*;

    fn tree(files: &[(&str, &str)]) -> Tree {
        let file = |&(path, text): &(&str, &str)| File { path: path.into(), text: text.into() };
        Tree { floors: vec!["low".into(), "high".into()], files: files.iter().map(file).collect() }
    }

    #[test]
    fn a_folder_that_is_not_listed() {
        let faults = unlisted_folders(&tree(&[("lua/low/a.lua", ""), ("lua/new/a.lua", "")]));
        assert_eq!(faults, ["new is not listed", "high does not exist"]);
    }

    #[test]
    fn a_rust_path_to_a_higher_floor() {
        for (path, code, faults) in [
            ("src/low/a.rs", "use crate::high::Thing;", 1),
            ("src/low/a.rs", "use crate::{low::b, high::{self, Thing}};", 1),
            ("src/low/a.rs", "use crate::*;", 1),
            ("src/low/a.rs", "fn f() { println!(\"{}\", crate::high::NAME) }", 1),
            ("src/low/a.rs", "use super::super::high;", 1),
            ("src/low/mod.rs", "use super::high;", 1),
            ("src/low/mod.rs", "mod tests { use super::super::high; }", 1),
            ("src/low/mod.rs", "mod tests { use super::high; }", 0),
            ("src/low/a.rs", "pub(crate) use super::high; // crate::high", 0),
            ("src/high/a.rs", "use crate::{high, low};", 0),
        ] {
            assert_eq!(upward_paths(&tree(&[(path, code)])).len(), faults, "{path}: {code}");
        }
    }

    #[test]
    fn a_lua_module_of_a_higher_floor() {
        for (code, faults) in [
            ("local a = require('high.a')", 1),
            ("return function() return require 'high.a' end", 1),
            ("if ifLoaded('high.' .. name) then end", 1),
            ("require(name)", 1),
            ("require('low.a') require('ffi') records.require('high.a') -- require('high.a')", 0),
        ] {
            assert_eq!(upward_requires(&tree(&[("lua/low/a.lua", code)])).len(), faults, "{code}");
        }
    }

    #[test]
    fn a_global_of_a_higher_floor() {
        let high = ("lua/high/a.lua", "function Map() end Map_ = {} local function draw() end");
        for (code, faults) in [
            ("return function() return Map {} end", 1),
            ("function Map_:save() end", 1),
            ("local Map = Map", 1),
            ("return function(Map) return Map, draw(), { Map_ = kinds.Map_ } end", 0),
        ] {
            let found = upward_globals(&tree(&[("lua/low/a.lua", code), high]));
            assert_eq!(found.len(), faults, "{code}");
        }
    }

    #[test]
    fn a_private_field_of_another_folder() {
        let owner = ("lua/low/a.lua", "return { slot_ = 1 }");
        let reader = ("lua/high/a.lua", "return event.slot_");
        let declaration = |path| (path, "---@class Event\n---@field slot_? integer");
        for (files, faults) in [
            (vec![owner, reader], 1),
            (vec![owner, ("lua/high/a.lua", "return rawget(event, 'slot_')")], 1),
            (vec![owner, reader, declaration("lua/high/protocol.lua")], 2),
            (vec![owner, declaration("lua/low/protocol.lua")], 1),
            (vec![owner, reader, declaration("lua/low/protocol.lua")], 0),
            (vec![owner, ("lua/low/b.lua", reader.1), ("lua/high/a.lua", "-- slot_")], 0),
            (vec![owner, ("lua/high/a.lua", "return name:find('^slot_')")], 0),
        ] {
            assert_eq!(shared_fields(&tree(&files)).len(), faults, "{files:?}");
        }
    }
}
