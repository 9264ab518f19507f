//! Errors and warnings as the modeller sees them: their own line, and what to do about it.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use mlua::{BString, FromLua, Lua, Table, Value};

use super::embedded::INTERNAL;
use super::{Program, hint, monitor};

/// How many of the calls that led to a problem are shown.
const CALLERS: usize = 4;

/// An error or a warning as `lua/base/errors.lua` describes it.
#[derive(Debug)]
pub(super) struct Incident {
    /// It may start with `file:line: `, and end with a line that starts with `help: `.
    message: String,
    /// The modeller's active lines, innermost first.
    frames: Vec<Line>,
    /// What was running, such as a module's event. It is shown in place of the simulation time.
    context: Option<String>,
    usage: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Line {
    path: String,
    line: usize,
}

impl Incident {
    pub(super) fn new(message: String) -> Self {
        Self { message, frames: Vec::new(), context: None, usage: false }
    }
}

impl FromLua for Incident {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let incident = Table::from_lua(value, lua)?;
        let place = |frame: Table| {
            Ok(Line { path: frame.get::<BString>("path")?.to_string(), line: frame.get("line")? })
        };
        let frames: Vec<Table> = incident.get("frames")?;
        Ok(Self {
            message: incident.get::<BString>("message")?.to_string(),
            frames: frames.into_iter().map(place).collect::<mlua::Result<_>>()?,
            context: incident.get("context")?,
            usage: incident.get("usage")?,
        })
    }
}

/// A problem, ready to show.
#[derive(Debug)]
pub struct Diagnostic {
    message: String,
    /// The line at fault, with its text and the part to underline.
    quotation: Option<(Line, String, Range<usize>)>,
    notes: Vec<String>,
    help: Option<String>,
    /// Whether the command line is at fault, rather than the model.
    pub usage: bool,
}

impl Diagnostic {
    pub(super) fn new(incident: Incident, program: &Program) -> Self {
        let (stated, message) = split_position(&incident.message, program);
        let (message, help) = match message.split_once("\nhelp: ") {
            Some((message, help)) => (message, Some(help.to_owned())),
            None => (message, None),
        };
        // Lua words this differently when the loader has turned a callback into a loop.
        let message = message.replace(" upvalue '", " local '");

        let mut places: Vec<Line> = stated.into_iter().chain(incident.frames).collect();
        places.dedup();
        let time = monitor::time().map(|now| format!("at simulation time {now}"));
        let mut notes = Vec::from_iter(incident.context.or(time));
        let callers = places.iter().skip(1).take(CALLERS);
        notes.extend(callers.map(|place| format!("called from {}:{}", place.path, place.line)));

        let mut diagnostic = Self { message, quotation: None, notes, help, usage: incident.usage };
        if let Some(place) = places.into_iter().next() {
            diagnostic.locate(place, program);
        }
        diagnostic
    }

    fn locate(&mut self, place: Line, program: &Program) {
        let Some(source) = program.sources.get(&place.path) else { return };
        let source = String::from_utf8_lossy(source);
        let mut lines = source.trim_start_matches('\u{feff}').lines();
        let line = lines.nth(place.line.saturating_sub(1)).unwrap_or_default();

        let found = hint::explain(&self.message, place.line, &source, &program.vocabulary);
        let culprit =
            found.as_ref().map(|hint| hint.word).into_iter().chain(hint::quoted(&self.message));
        let span = culprit.filter_map(|word| hint::find_word(line, word)).next();
        let span = span.unwrap_or(line.len() - line.trim_start().len()..line.trim_end().len());
        self.help = self.help.take().or(found.map(|hint| hint.help));
        self.quotation = Some((place, line.to_owned(), span.start.min(span.end)..span.end));
    }

    /// The problem and its place, on one line.
    pub fn summary(&self) -> String {
        let place =
            self.quotation.iter().map(|(place, ..)| format!("{}:{}: ", place.path, place.line));
        place.chain([self.message.replace(['\r', '\n'], " ")]).collect()
    }

    /// The text of an error, with ANSI colours.
    pub fn error(&self) -> String {
        self.render(Level::ERROR)
    }

    /// The text of a warning, with ANSI colours.
    pub fn warning(&self) -> String {
        self.render(Level::WARNING)
    }

    fn render(&self, level: Level<'static>) -> String {
        let snippet = self.quotation.iter().map(|(place, line, span)| {
            let underline = AnnotationKind::Primary.span(span.clone());
            Snippet::source(line).path(&place.path).line_start(place.line).annotation(underline)
        });
        let group = Group::with_title(level.primary_title(&self.message))
            .elements(snippet)
            .elements(self.notes.iter().map(|note| Level::NOTE.message(note)))
            .elements(self.help.iter().map(|help| Level::HELP.message(help)));
        Renderer::styled().render(&[group])
    }
}

/// Takes `file:line: ` off a message, and gives the place if it is in the modeller's code.
fn split_position<'a>(message: &'a str, program: &Program) -> (Option<Line>, &'a str) {
    let split = || {
        let (position, rest) = message.split_once(": ")?;
        let (name, line) = position.rsplit_once(':')?;
        let line = line.parse().ok()?;
        if name.starts_with(INTERNAL) {
            return Some((None, rest));
        }
        // Lua shortens a long path to "..." and its end.
        let is_meant = |path: &&String| {
            *path == name || name.strip_prefix("...").is_some_and(|end| path.ends_with(end))
        };
        let path = program.sources.keys().find(is_meant)?.clone();
        Some((Some(Line { path, line }), rest))
    };
    split().unwrap_or((None, message))
}
