//! Charts, Maps and the other observers. What they read and how they classed it was in closures.

use anyhow::{Result, bail};

use super::output::{List, Output, Part, Record, bytes_of};
use super::owned::Owned;
use super::value::Old;
use super::{cells, time};
use crate::data::snapshot::{Node, Value};

/// Starts the record of an observer, with the fields that all have.
pub fn observer<'to, 'a>(
    to: &'to mut Output<'a>,
    tag: &str,
    old: Old<'a>,
    private: &str,
) -> Record<'to, 'a> {
    to.record(tag)
        .attributes(old, &format!("serial_ isKept_ exhibit_ isBackground_ timeUnit_ {private}"))
        .copy(old, "serial=serial_ name=exhibit_")
        .flag("isHidden", old.get("isBackground_").is_true())
}

pub fn chart<'a>(to: &mut Output<'a>, chart: Old<'a>) -> Result<Node> {
    let Some(Owned::Rows(rows)) = chart.get("numbers_").owned() else {
        bail!("a Chart has no numbers")
    };
    let waiting = chart.get("waiting_").items().filter_map(Old::number);
    let numbers: Vec<_> = rows.iter().copied().chain(waiting).collect();
    // With an `xAxis`, the sampler was wrapped in another.
    let outer = chart.get("sample_");
    let sample = outer.upvalue("lines").get("sample").or(outer);
    let record = observer(to, "Chart", chart, "look_ sample_ numbers_ waiting_ row_ rows_")
        .field("subject", sample.upvalue("target").or(chart.get("target")))
        .field("names", sample.upvalue("names").or(chart.get("select")))
        .field("xAxis", outer.upvalue("xAxis"))
        .copy(chart.get("look_"), "title xLabel yLabel columns lines starts isTimeless")
        .field("bytes", bytes_of(&numbers));
    match sample.statement().1 {
        "attributes" => record.field("measure", "attributes"),
        "counts" => {
            let mut lines: Vec<_> = sample.upvalue("lineOf").pairs().collect();
            lines.sort_by_key(|(_, line)| line.count());
            // A value that was given twice is counted in its last line only.
            let count = sample.upvalue("names").items().len();
            let value_of = |line| {
                let later = lines.partition_point(|(_, other)| other.count() < line);
                lines.get(later).map(|(value, _)| *value)
            };
            record
                .field("measure", "counts")
                .field("attribute", sample.upvalue("name"))
                .field("counted", List((1..=count).map(value_of)))
        }
        _ => record
            .field("measure", "instances")
            .field("attribute", sample.upvalue("selected").item(1))
            .field("instances", sample.upvalue("models")),
    }
    .done()
}

/// The dashes of a Chart's line, which were one of the API's own tables.
pub fn dashes(name: &str) -> Option<Node> {
    let lengths: &[f64] = match name.strip_prefix("observe.chart:PENS.")? {
        "dash" => &[4.0, 3.0],
        "dot" => &[0.1, 2.0],
        "dashdot" => &[4.0, 2.0, 0.1, 2.0],
        "dashdotdot" => &[4.0, 2.0, 0.1, 2.0, 0.1, 2.0],
        _ => &[],
    };
    let sequence = lengths.iter().copied().map(Value::Number).collect();
    Some(Output::table(Value::Nil, sequence, lengths.len(), Vec::new()))
}

pub fn map<'a>(to: &mut Output<'a>, map: Old<'a>) -> Result<Node> {
    let (base, read) = (map.get("base_"), map.get("read_"));
    let mut frames = Vec::new();
    for frame in map.get("frames_").items() {
        let cells = base.is_true().then(|| marks(to, frame.get("cells"), base));
        let agents = (base != map).then(|| marks(to, frame.get("agents"), map));
        let record = to.record("MapFrame").copy(frame, "caption update");
        frames.push(record.field("cells", cells).field("agents", agents).node());
        to.check_size()?;
    }
    let private =
        "read_ legend_ ground_ base_ space_ look_ frames_ updates_ stride_ time_ dial_ clockTime_";
    observer(to, "Map", map, private)
        .field("attribute", read.upvalue("name"))
        .flag("showsPlacement", read.site().is_some_and(|site| site.place == "readerOf#2"))
        .field("legend", Part("MapLegend", map.get("legend_"), legend))
        .field("area", Part("MapArea", map.get("ground_"), area))
        .copy(map.get("look_"), "title background hasGrid=grid agentSize=size")
        .copy(map, "cellMap=base_ continuousSpace=space_ updates=updates_ stride=stride_")
        .copy(map, "time=time_ timeUnit=timeUnit_ clockTime=clockTime_")
        .field("clock", time::dial(map.get("dial_")))
        .field("frames", List(frames))
        .done()
}

/// A frame had a string with the class of each place, a list of `place * 256 + class`, or, while
/// the Map's legend was open, a list of places and values in turn.
fn marks<'a>(to: &mut Output<'a>, old: Old<'a>, map: Old<'a>) -> Node {
    let record = to.record("MapMarks");
    if old.bytes().is_some() {
        return record.field("classes", old).node();
    }
    let numbers: Vec<_> = old.items().filter_map(Old::number).collect();
    if map.get("legend_").get("open").is_true() {
        let pairs = numbers.as_chunks().0.iter();
        let (places, values): (Vec<_>, Vec<_>) =
            pairs.map(|&[at, value]| (at as u32, value)).unzip();
        return record
            .field("places", bytes_of(&places))
            .field("numbers", bytes_of(&values))
            .node();
    }
    let (places, classes): (Vec<_>, Vec<_>) =
        numbers.iter().map(|&mark| ((mark / 256.0) as u32, mark as u64 as u8)).unzip();
    record.field("places", bytes_of(&places)).field("classes", bytes_of(&classes)).node()
}

fn legend<'a>(to: &mut Output<'a>, legend: Old<'a>) -> Result<Node> {
    let class = |entry| to.record("MapClass").copy(entry, "label color symbol").node();
    let entries: Vec<_> = legend.get("entries").items().map(class).collect();
    to.record("MapLegend")
        .field("entries", List(entries))
        .field("bounds", legend.get("classOf").upvalue("bounds"))
        .copy(legend, "values hasBelow hasAbove")
        .flag("isGrowing", legend.get("later").is_true())
        .flag("isProvisional", legend.get("open").is_true())
        .done()
}

fn area<'a>(to: &mut Output<'a>, ground: Old<'a>) -> Result<Node> {
    let last_cell = ground.get("places").pairs().map(|(index, _)| index.count()).max();
    to.record("MapArea")
        .field("space", cells::space_of(ground.get("site")))
        .field("cells", last_cell)
        .copy(ground, "width height step")
        .done()
}
