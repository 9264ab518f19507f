//! The plots of a sweep: each recorded name against each parameter that varies, and against time.

use std::collections::BTreeMap;

use super::design::Block;
use super::statistics::Moments;
use super::study::Study;
use crate::data::table::Exact;
use crate::render::Exhibit;
use crate::render::plot::{COLORS, Plot, Trace};

const MAX_PLOTS: usize = 40;
const MAX_POINTS: usize = 2000;

/// A number to some significant digits; nothing for NaN.
pub fn digits(number: f64, count: usize) -> String {
    let rounded = format!("{number:.*e}", count - 1).parse().unwrap_or(number);
    if number.is_nan() { String::new() } else { Exact(rounded).to_string() }
}

/// At most `most` of the numbers below `count`, evenly apart.
fn spread(count: usize, most: usize) -> Vec<usize> {
    let kept = count.min(most);
    (0..kept).map(|at| at * (count - 1) / (kept - 1).max(1)).collect()
}

fn numbers(block: &Block, column: usize) -> Option<Vec<f64>> {
    block.rows.iter().map(|row| row[column].parse().ok()).collect()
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
        let drawn = spread(study.design.points(), COLORS.len()).into_iter();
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

    /// Each parameter, with its values in a few words.
    pub fn ranges(&self) -> Vec<(&str, String)> {
        let describe = |block: &Block, column: usize| match numbers(block, column) {
            Some(all) if all.len() > 12 => {
                let [low, high] =
                    [f64::min, f64::max].map(|pick| all.iter().copied().fold(f64::NAN, pick));
                format!("{} values from {} to {}", all.len(), digits(low, 6), digits(high, 6))
            }
            _ => block.rows.iter().take(50).map(|row| &*row[column]).collect::<Vec<_>>().join(", "),
        };
        let columns =
            self.study.design.blocks.iter().flat_map(|block| {
                block.names.iter().enumerate().map(move |column| (block, column))
            });
        columns.map(|(block, (column, name))| (&**name, describe(block, column))).collect()
    }

    /// The values that vary at a point, but for those of one block.
    fn label(&self, point: usize, except: Option<usize>) -> String {
        let design = &self.study.design;
        let blocks = design.blocks.iter().zip(design.rows(point)).enumerate();
        let varied = blocks.filter(|(at, (block, _))| Some(*at) != except && block.rows.len() > 1);
        let short =
            |value: &String| value.parse().map_or(value.clone(), |number| digits(number, 4));
        let pairs = varied.flat_map(|(_, (block, row))| block.names.iter().zip(&block.rows[row]));
        pairs
            .map(|(name, value)| format!("{name} = {}", short(value)))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// A recorded name against one parameter, with a trace for some settings of the other blocks.
    fn against(&self, recorded: usize, at: usize, column: usize) -> Plot {
        let Study { design, record, .. } = self.study;
        let (block, xs) = (&design.blocks[at], numbers(&design.blocks[at], column));
        let mut categories = Vec::new();
        let mut category = |row: &Vec<String>| {
            categories.iter().position(|known| *known == row[column]).unwrap_or_else(|| {
                categories.push(row[column].clone());
                categories.len() - 1
            }) as f64
        };
        let rows = spread(block.rows.len(), MAX_POINTS);
        let places: Vec<f64> = rows
            .iter()
            .map(|&row| xs.as_ref().map_or_else(|| category(&block.rows[row]), |xs| xs[row]))
            .collect();

        let stride: usize = design.blocks[at + 1..].iter().map(|later| later.rows.len()).product();
        let trace = |other: usize| {
            let first = other / stride * stride * block.rows.len() + other % stride;
            let point = |(&row, &x): (&usize, &f64)| {
                self.finals[(first + row * stride) * record.len() + recorded].estimate(x)
            };
            let mut points: Vec<_> = rows.iter().zip(&places).map(point).collect();
            points.sort_by(|a, b| a[0].total_cmp(&b[0]));
            let label = self.label(first, Some(at));
            Trace { label, points, is_joined: xs.is_some() && block.names.len() == 1 }
        };
        let traces = spread(design.points() / block.rows.len(), COLORS.len())
            .into_iter()
            .map(trace)
            .collect();
        let (name, x) = (&record[recorded], &block.names[column]);
        Plot { categories, ..Plot::of(&format!("{name} by {x}"), x, name, traces) }
    }

    fn over_time(&self, recorded: usize) -> Plot {
        let trace = |(&point, histories): (&usize, &Vec<Vec<[f64; 4]>>)| Trace {
            label: self.label(point, None),
            points: histories[recorded].clone(),
            is_joined: true,
        };
        let name = &self.study.record[recorded];
        Plot::of(
            &format!("{name} over time"),
            "time",
            name,
            self.histories.iter().map(trace).collect(),
        )
    }

    pub fn draw(&self) -> Vec<Exhibit> {
        let blocks =
            self.study.design.blocks.iter().enumerate().filter(|(_, block)| block.rows.len() > 1);
        let mut columns: Vec<_> = blocks
            .flat_map(|(at, block)| (0..block.names.len()).map(move |column| (at, column)))
            .collect();
        let is_number = |&(at, column): &(usize, usize)| {
            numbers(&self.study.design.blocks[at], column).is_some()
        };
        if columns.iter().any(is_number) {
            columns.retain(is_number);
        }
        let plots = (0..self.study.record.len()).flat_map(|recorded| {
            let finals =
                columns.iter().map(move |&(at, column)| self.against(recorded, at, column));
            finals.chain(self.study.every.map(|_| self.over_time(recorded)))
        });
        plots.filter(|plot| !plot.is_empty()).take(MAX_PLOTS).map(Exhibit::from).collect()
    }
}
