//! The REPL's line editor, with its history and completion.

use std::cell::RefCell;
use std::io::IsTerminal;
use std::path::PathBuf;

use mlua::{Function, IntoLua, Lua, Value};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Context, Editor};

use super::bridge::stdio;
use super::stop;

/// A Lua function from the path before the cursor to the names that can end it.
struct Completion(Function);

impl Completer for Completion {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let path = line[..at].trim_end_matches(|c| is_in_name(c) || c == '.' || c == ':').len();
        let names = self.0.call(&line[path..at]).unwrap_or_default();
        Ok((line[..at].trim_end_matches(is_in_name).len(), names))
    }
}

impl rustyline::hint::Hinter for Completion {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Completion {}
impl rustyline::validate::Validator for Completion {}
impl rustyline::Helper for Completion {}

thread_local! {
    /// It outlives each reading of the model.
    static EDITOR: RefCell<Option<Editor<Completion, FileHistory>>> = const { RefCell::new(None) };
}

fn history_file() -> Option<PathBuf> {
    let home = std::env::home_dir().filter(|_| std::io::stdin().is_terminal())?;
    Some(home.join(".terrars_history"))
}

fn read(prompt: &str, complete: Function) -> rustyline::Result<String> {
    let mut editor = match EDITOR.take() {
        Some(editor) => editor,
        None => {
            let config = Config::builder().completion_type(CompletionType::List);
            let mut editor = Editor::with_config(config.auto_add_history(true).build())?;
            // The prompt works without a history, so a missing or read-only file is no error.
            history_file().map(|file| editor.load_history(&file));
            editor
        }
    };
    editor.set_helper(Some(Completion(complete)));
    let line = editor.readline(if std::io::stdin().is_terminal() { prompt } else { "" });
    editor.set_helper(None);
    history_file().map(|file| editor.append_history(&file));
    EDITOR.set(Some(editor));
    line
}

/// The next line; false after Ctrl-C, and nil at the end of the input.
pub(super) fn read_line(lua: &Lua, (prompt, complete): (String, Function)) -> mlua::Result<Value> {
    stdio::flush().map_err(mlua::Error::external)?;
    let line = read(&prompt, complete);
    stop::forget_interrupt();
    match line {
        Ok(line) => line.into_lua(lua),
        Err(ReadlineError::Interrupted) => Ok(Value::Boolean(false)),
        Err(ReadlineError::Eof) => Ok(Value::Nil),
        Err(error) => Err(mlua::Error::external(error)),
    }
}
