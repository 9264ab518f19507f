//! The plot of a sweep's final values against one parameter.
//!
//! Each setting of the other parameters has a line. If those are too many to tell apart, the plot
//! has their mean, their highest and their lowest, so that every run counts in it.

use std::collections::HashMap;

use super::design::Design;
use super::plots::{label, numbers, spread};
use crate::render::plot::{COLORS, Plot, Trace};

/// The most values of the parameter that are drawn.
const MAX_VALUES: usize = 5000;

/// A point of a plot: x, the mean, and the ends of its interval.
type Estimate = [f64; 4];

/// Three lines: the mean, the highest and the lowest over `count` settings of the other parameters,
/// at each of `length` values of this one. A setting that lacks a result where others have one is
/// left out altogether, or the lines would bend there.
fn summaries(
    length: usize,
    count: usize,
    estimate: impl Fn(usize, usize) -> Estimate,
) -> Vec<(String, Vec<Estimate>)> {
    let has = |at: usize, other: usize| estimate(at, other)[1].is_finite();
    let known: Vec<_> = (0..length).filter(|&at| (0..count).any(|other| has(at, other))).collect();
    let mut others: Vec<_> =
        (0..count).filter(|&other| known.iter().all(|&at| has(at, other))).collect();
    let scope = match others.len() {
        0 => {
            others.extend(0..count);
            "the other settings that have a result there".to_owned()
        }
        whole if whole < count => {
            format!("{whole} of the {count} other settings (the rest lack results)")
        }
        _ => format!("the {count} other settings"),
    };
    let mut lines = [format!("mean of {scope}"), "highest".to_owned(), "lowest".to_owned()]
        .map(|label| (label, Vec::new()));
    for at in 0..length {
        let ys: Vec<_> =
            others.iter().map(|&other| estimate(at, other)[1]).filter(|y| y.is_finite()).collect();
        let [high, low] = [f64::max, f64::min].map(|pick| ys.iter().copied().fold(f64::NAN, pick));
        let heights = [ys.iter().sum::<f64>() / ys.len() as f64, high, low];
        for ((_, points), y) in lines.iter_mut().zip(heights) {
            points.push([estimate(at, 0)[0], y, f64::NAN, f64::NAN]);
        }
    }
    lines.into()
}

/// Plots the recorded `name` against the parameter in a column of one block. `estimate` gives the
/// result of a point of the design, as a point of the plot at some x.
pub fn plot(
    design: &Design,
    (at, column): (usize, usize),
    name: &str,
    estimate: impl Fn(usize, f64) -> Estimate,
) -> Plot {
    let (block, xs) = (&design.blocks[at], numbers(&design.blocks[at], column));
    let (mut categories, mut places) = (Vec::new(), HashMap::new());
    let mut category = |text: &String| {
        *places.entry(text.clone()).or_insert_with(|| {
            categories.push(text.clone());
            (categories.len() - 1) as f64
        })
    };
    let place = |row: usize| {
        (row, xs.as_ref().map_or_else(|| category(&block.rows[row][column]), |xs| xs[row]))
    };
    let mut rows: Vec<_> = spread(block.rows.len(), MAX_VALUES).into_iter().map(place).collect();
    rows.sort_by(|a, b| a.1.total_cmp(&b.1));

    let stride: usize = design.blocks[at + 1..].iter().map(|later| later.rows.len()).product();
    let first = |other: usize| other / stride * stride * block.rows.len() + other % stride;
    let estimate =
        |value: usize, other| estimate(first(other) + rows[value].0 * stride, rows[value].1);
    let others = design.points() / block.rows.len();
    let line = |other| {
        (
            label(design, first(other), Some(at)),
            (0..rows.len()).map(|value| estimate(value, other)).collect(),
        )
    };
    let lines = if others <= COLORS.len() {
        (0..others).map(line).collect()
    } else {
        summaries(rows.len(), others, estimate)
    };

    let is_joined = xs.is_some() && block.names.len() == 1;
    let traces =
        lines.into_iter().map(|(label, points)| Trace { label, points, is_joined }).collect();
    let x = &block.names[column];
    let scope = match block.rows.len() {
        all if all > MAX_VALUES => format!(", at {MAX_VALUES} of its {all} values"),
        _ => String::new(),
    };
    Plot { categories, scope, ..Plot::of(&format!("{name} by {x}"), x, name, traces) }
}
