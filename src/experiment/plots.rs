//! The plots of a sweep: each recorded name against each parameter that varies, and against time.

use std::collections::{BTreeMap, BTreeSet};

use super::design::{Block, Design};
use super::statistics::Moments;
use super::study::Study;
use super::{effects, factor};
use crate::data::table::Exact;
use crate::render::Exhibit;
use crate::render::axis::rounded;
use crate::render::plot::{COLORS, Plot, Trace};

pub const MAX_PLOTS: usize = 300;
/// The most values of a parameter that are listed.
const MAX_LISTED: usize = 50;
const MAX_POINTS: usize = 2000;

/// A number as text with some significant digits. NaN is an empty text.
pub fn digits(number: f64, count: usize) -> String {
    if number.is_nan() { String::new() } else { Exact(rounded(number, count)).to_string() }
}

/// Picks at most `most` of the numbers below `count`, evenly spaced.
pub(super) fn spread(count: usize, most: usize) -> Vec<usize> {
    let kept = count.min(most);
    (0..kept).map(|at| at * (count - 1) / (kept - 1).max(1)).collect()
}

/// A column's values, if all are numbers that an axis can show.
pub(super) fn numbers(block: &Block, column: usize) -> Option<Vec<f64>> {
    block.rows.iter().map(|row| factor::number(&row[column])).collect()
}

/// Each parameter, with its values in a few words.
pub fn ranges(design: &Design) -> Vec<(&str, String)> {
    let describe = |block: &Block, column: usize| match numbers(block, column) {
        Some(all) if all.len() > 12 => {
            let [low, high] =
                [f64::min, f64::max].map(|pick| all.iter().copied().fold(f64::NAN, pick));
            format!("{} values from {} to {}", all.len(), digits(low, 6), digits(high, 6))
        }
        _ => {
            let values = block.rows.iter().take(MAX_LISTED).map(|row| &*row[column]);
            let more = (block.rows.len() > MAX_LISTED).then_some("and more");
            values.chain(more).collect::<Vec<_>>().join(", ")
        }
    };
    let columns = design
        .blocks
        .iter()
        .flat_map(|block| block.names.iter().enumerate().map(move |column| (block, column)));
    columns.map(|(block, (column, name))| (&**name, describe(block, column))).collect()
}

/// Names a point by the parameters that vary, leaving out those of one block.
pub(super) fn label(design: &Design, point: usize, except: Option<usize>) -> String {
    let blocks = design.blocks.iter().zip(design.rows(point)).enumerate();
    let varied = blocks.filter(|(at, (block, _))| Some(*at) != except && block.rows.len() > 1);
    let short = |value: &String| value.parse().map_or(value.clone(), |number| digits(number, 4));
    let pairs = varied.flat_map(|(_, (block, row))| block.names.iter().zip(&block.rows[row]));
    pairs.map(|(name, value)| format!("{name} = {}", short(value))).collect::<Vec<_>>().join(", ")
}

/// Picks the points that are plotted against time. Between them, they have every row of each block
/// that has few rows.
fn followed(design: &Design) -> BTreeSet<usize> {
    let most = COLORS.len();
    let diagonal = |line: usize| {
        design.blocks.iter().enumerate().fold(0, |point, (at, block)| {
            let rows = spread(block.rows.len(), most);
            point * block.rows.len() + rows[(line + at * (line / rows.len())) % rows.len()]
        })
    };
    let mut points = BTreeSet::new();
    for point in (0..most).map(diagonal).chain(spread(design.points(), most)) {
        if points.len() < most {
            points.insert(point);
        }
    }
    points
}

pub struct Plots<'a> {
    study: &'a Study,
    /// For each point, each recorded name's moments.
    finals: Vec<Moments>,
    /// For some points, each recorded name's estimates over time.
    histories: BTreeMap<usize, Vec<Vec<[f64; 4]>>>,
}

impl<'a> Plots<'a> {
    pub fn new(study: &'a Study) -> Self {
        let drawn = followed(&study.design).into_iter();
        let histories = drawn.map(|point| (point, vec![Vec::new(); study.record.len()])).collect();
        Self { study, finals: Vec::new(), histories }
    }

    pub fn add_final(&mut self, moments: &[Moments]) {
        self.finals.extend(moments);
    }

    /// Adds the `at`-th of a point's `total` times.
    pub fn add_moment(
        &mut self,
        point: usize,
        (at, total): (usize, usize),
        time: f64,
        moments: &[Moments],
    ) {
        let is_drawn = at % total.div_ceil(MAX_POINTS) == 0 || at + 1 == total;
        if let Some(histories) = self.histories.get_mut(&point).filter(|_| is_drawn) {
            histories
                .iter_mut()
                .zip(moments)
                .for_each(|(history, each)| history.push(each.estimate(time)));
        }
    }

    fn over_time(&self, recorded: usize) -> Plot {
        let Study { design, record, .. } = self.study;
        let trace = |(&point, histories): (&usize, &Vec<Vec<[f64; 4]>>)| Trace {
            label: label(design, point, None),
            points: histories[recorded].clone(),
            is_joined: true,
        };
        let (name, drawn, all) = (&record[recorded], self.histories.len(), design.points());
        let scope = if drawn < all {
            format!(", for {drawn} of the {all} settings")
        } else {
            String::new()
        };
        let traces = self.histories.iter().map(trace).collect();
        Plot { scope, ..Plot::of(&format!("{name} over time"), "time", name, traces) }
    }

    pub fn draw(&self) -> Vec<Exhibit> {
        let Study { design, record, every, .. } = self.study;
        let blocks = design.blocks.iter().enumerate().filter(|(_, block)| block.rows.len() > 1);
        let columns =
            blocks.flat_map(|(at, block)| (0..block.names.len()).map(move |column| (at, column)));
        let plots = record.iter().enumerate().flat_map(|(recorded, name)| {
            let estimate = move |point, x| self.final_of(point, recorded).estimate(x);
            let finals =
                columns.clone().map(move |column| effects::plot(design, column, name, estimate));
            finals.chain(every.map(|_| self.over_time(recorded)))
        });
        plots.filter(|plot| !plot.is_empty()).take(MAX_PLOTS).map(Exhibit::from).collect()
    }

    fn final_of(&self, point: usize, recorded: usize) -> &Moments {
        &self.finals[point * self.study.record.len() + recorded]
    }
}
