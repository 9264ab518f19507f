//! ColorBrewer's palettes.

use colorbrewer::{Palette, get_color_ramp};

use super::canvas::Color;

/// The version of a palette that is nearest to having `count` colours.
pub fn brewer(name: &str, count: u32) -> Option<Vec<Color>> {
    let ramp = |count| get_color_ramp(name.parse::<Palette>().ok()?, count);
    let colors = (3..=count.clamp(3, 12)).rev().find_map(ramp)?;
    Some(colors.iter().map(|color| Color([color.r, color.g, color.b])).collect())
}
