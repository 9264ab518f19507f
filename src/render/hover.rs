//! The values that a page shows when the reader points at a plot, as JSON for `pictures.js`.

use serde_json::{Value, json};

use super::axis::rounded;
use super::curve::{Sample, Style};
use super::plot::Plot;
use super::plot_area::Area;
use crate::data::table::Exact;

/// A number without the noise that sums leave in its last digits.
fn in_full(number: f64) -> String {
    Exact(if number.fract() == 0.0 { number } else { rounded(number, 12) }).to_string()
}

fn heading(plot: &Plot, sample: &Sample) -> String {
    let x = plot.categories.get(sample.x as usize).cloned().unwrap_or_else(|| in_full(sample.x));
    let when = sample.time.map(|time| format!("Time: {}, ", in_full(time))).unwrap_or_default();
    if plot.x_label.is_empty() { when + &x } else { format!("{when}{}: {x}", plot.x_label) }
}

fn value(sample: &Sample) -> String {
    match sample.interval.filter(|[low, high]| low < high) {
        Some([_, high]) => {
            format!("{} ± {}", in_full(sample.y), Exact(rounded(high - sample.y, 3)))
        }
        None => in_full(sample.y),
    }
}

pub fn json(plot: &Plot, area: &Area) -> String {
    let curves = plot.curves.iter().enumerate();
    let mut samples: Vec<_> =
        curves.flat_map(|(at, curve)| curve.samples().map(move |sample| (at, sample))).collect();
    let order = |sample: &Sample| [sample.time.unwrap_or(sample.x), sample.x];
    samples.sort_by(|(_, a), (_, b)| {
        let (a, b) = (order(a), order(b));
        a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1]))
    });

    let stop = |together: &[(usize, &Sample)]| {
        let point = |&(curve, sample): &(usize, &Sample)| {
            let shares = area.place(curve, sample.x, sample.y);
            let [across, down] = shares.map(|share| (share * 1e4).round() / 1e4);
            json!([curve, across, down, value(sample)])
        };
        json!([heading(plot, together[0].1), together.iter().map(point).collect::<Value>()])
    };
    let lines = plot.curves.iter().map(|curve| &curve.line);
    let name = |label| if String::is_empty(label) { &plot.y_label } else { label };
    json!({
        "isScattered": lines.clone().any(|line| line.style == Style::None)
            || samples.iter().any(|(_, sample)| sample.time.is_some()),
        "curves": lines.map(|line| json!([name(&line.label), line.color.to_string()])).collect::<Value>(),
        "stops": samples.chunk_by(|(_, a), (_, b)| order(a) == order(b)).map(stop).collect::<Value>(),
    })
    .to_string()
}
