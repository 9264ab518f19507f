//! The public names of the API's own functions and tables.
//!
//! Format 1 named each by the shortest path that led to it: from the globals, as `_G.math.floor`
//! or `Map_.update`, or from a module, as `agents.movement:.walk`. A function that the model had
//! replaced in its class might have no path left, and was then stored by its place in the source.
//!
//! This only translates names. Which of them a file may have is for the reader of format 2 to say.

use super::value::Old;

/// How some paths start, and what stands for that in the public name.
const PATHS: [(&str, &str); 20] = [
    ("agents.floating:.methods.", "Agent_."),
    ("agents.group:.shared.", "Society_."),
    ("agents.machine:.execute", "Agent.runStates"),
    ("agents.machine:.methods.", "Agent_."),
    ("agents.mail:.send", "Agent_.message"),
    ("agents.movement:.", "Agent_."),
    ("agents.networks:", "Society_.createSocialNetwork"),
    ("agents.placing:", "Environment_.createPlacement"),
    ("base.links:.methods.", "Neighborhood_."),
    ("base.notify:", "Cell_.notify"),
    ("base.order:step", "pairs()"),
    ("base.selection:.methods.", "Group_."),
    ("data.gis:.", "gis."),
    ("random.random:plain", "Random()"),
    ("space.past:.ofCells", "CellularSpace_.synchronize"),
    ("space.strategies:", "CellularSpace_.createNeighborhood"),
    ("space.trajectory:.shared.", "CellularSpace_."),
    ("system.process:info", "sessionInfo()"),
    ("system.profiler:profiler", "Profiler()"),
    ("_G.", ""),
];

fn of_path(path: &str) -> Option<String> {
    let translate = |(start, public): &(&str, &str)| {
        let rest = path.strip_prefix(start)?;
        (rest.is_empty() || start.ends_with('.')).then(|| format!("{public}{rest}"))
    };
    let name = PATHS.iter().find_map(translate).unwrap_or_else(|| path.to_owned());
    (!name.contains([':', '^'])).then_some(name)
}

/// The name of a function that a top-level statement defined as a method or in a library.
fn of_closure(closure: Old) -> Option<String> {
    let (module, statement) = closure.statement();
    let is_outermost = closure.site()?.place.ends_with("#1");
    let name = match statement.split_once([':', '.']).filter(|_| is_outermost)? {
        ("model", name) if module == "language.globals" => name.to_owned(),
        (class, method) if class.ends_with('_') => format!("{class}.{method}"),
        ("Raster", method) => format!("Raster_.{method}"),
        _ => return None,
    };
    Some(name)
}

pub fn public(value: Old) -> Option<String> {
    match value.name() {
        "" => of_closure(value),
        path => of_path(path),
    }
}

/// Whether a key and a value are one of the API's methods, as a class has it.
pub fn is_method(class: &str, key: Old, value: Old) -> bool {
    let Some((name, key)) = public(value).zip(key.text()) else { return false };
    name.split_once('.')
        .is_some_and(|(owner, method)| method == key && (owner == class || method == "notify"))
}
