//! Files of neighbours: the GAL, GWT and KWT of GeoDa and PySAL, and TerraME's GPM.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

/// Links between cells, by their ids.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Weights {
    /// The layer of the cells, then that of their neighbours, if the header names them.
    pub layers: Vec<String>,
    /// The attribute that holds the ids, if the header names it.
    pub key: Option<String>,
    /// How many cells the header says there are.
    pub count: Option<usize>,
    /// The ids that a GAL file lists without neighbours.
    pub islands: Vec<String>,
    pub from: Vec<String>,
    pub to: Vec<String>,
    pub weights: Vec<f64>,
    pub lines: Vec<usize>,
}

pub fn read(path: &Path) -> Result<Weights> {
    super::reading(path, || parse(&super::read_text(path, None)?, &super::extension(path)))
}

/// What PySAL and R's spdep write for a layer or an attribute that they were not told.
const UNNAMED: [&str; 3] = ["Unknown", "unknown", "NA"];

/// The layer and the attribute in what follows the two numbers of a GAL or GWT header.
/// Either may have quotes, and the layer may have spaces.
fn layer_and_key(words: &[&str]) -> (Option<String>, Option<String>) {
    let text = words.join(" ");
    let (layer, key) = match text.strip_prefix('"') {
        Some(rest) => rest.split_once('"').unwrap_or((rest, "")),
        None => text.split_once(" \"").or(text.rsplit_once(' ')).unwrap_or((&text, "")),
    };
    let name = |text: &str| {
        let name = text.trim().trim_matches('"');
        (!name.is_empty() && !UNNAMED.contains(&name)).then(|| name.to_owned())
    };
    (name(layer), name(key))
}

fn parse(text: &str, format: &str) -> Result<Weights> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let format = if format == "kwt" { "gwt" } else { format };
    let lines = (1..)
        .zip(text.lines())
        .map(|(line, text)| (line, text.split_whitespace().collect::<Vec<_>>()));
    let mut lines = lines.filter(|(_, words)| !words.is_empty());
    let (_, header) = lines.next().context("it is empty")?;
    let first: usize = header[0].parse().context("its header does not start with a number")?;
    let word = |at: usize| header.get(at).map(|&word| word.to_owned());

    let mut links = Weights::default();
    let stride = match format {
        "gal" | "gwt" => {
            let is_link = header.len() == 3 && header[2].parse::<f64>().is_ok();
            ensure!(!is_link, "it has no header, such as: 0 CELLS LAYER ATTRIBUTE");
            let count = header.get(1).map_or(Ok(first), |count| count.parse());
            links.count = Some(count.context("its header does not have the number of cells")?);
            let (layer, key) = layer_and_key(header.get(2..).unwrap_or_default());
            (links.layers, links.key) = (Vec::from_iter(layer), key);
            1
        }
        "gpm" => {
            ensure!(
                first <= 1,
                "it has {first} weights for each link, and a Neighborhood holds one"
            );
            links.layers = [word(1), word(2)].into_iter().flatten().collect();
            1 + first
        }
        _ => bail!("neighbourhoods are read from .gal, .gwt, .kwt and .gpm files"),
    };

    let mut listed = 0;
    while let Some((line, words)) = lines.next() {
        if format == "gwt" {
            let [from, to, weight] = words[..] else {
                bail!("line {line} must have two ids and a weight")
            };
            links.add(line, from, to, Some(weight))?;
            continue;
        }
        let count =
            words.get(1).and_then(|count| count.parse::<usize>().ok()).filter(|_| words.len() == 2);
        let count = count
            .with_context(|| format!("line {line} must have an id and a number of neighbours"))?;
        listed += 1;
        if count == 0 {
            links.islands.push(words[0].to_owned());
        } else {
            let (line, neighbors) =
                lines.next().with_context(|| format!("it is cut short after line {line}"))?;
            let found = neighbors.len() as f64 / stride as f64;
            ensure!(found == count as f64, "line {line} must list {count} neighbours, not {found}");
            neighbors
                .chunks(stride)
                .try_for_each(|link| links.add(line, words[0], link[0], link.get(1).copied()))?;
        }
    }
    let claimed = links.count.filter(|_| format == "gal").unwrap_or(0);
    ensure!(
        listed >= claimed,
        "it is cut short: its header claims {claimed} cells, and it lists {listed}"
    );
    Ok(links)
}

impl Weights {
    fn add(&mut self, line: usize, from: &str, to: &str, weight: Option<&str>) -> Result<()> {
        let number = |text: &str| {
            text.replace(',', ".")
                .parse()
                .ok()
                .filter(|weight: &f64| !weight.is_nan())
                .with_context(|| format!("line {line}: '{text}' is not a weight"))
        };
        self.weights.push(weight.map_or(Ok(1.0), number)?);
        self.from.push(from.to_owned());
        self.to.push(to.to_owned());
        self.lines.push(line);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn the_three_formats_give_the_same_links() {
        for (format, text) in [
            ("gal", "0 3 towns code\r\na 2\r\nb c\r\nb 0\r\n\r\nc 1\r\na"),
            ("gwt", "0 3 towns code\na b 1\na c 1,0\nc a 1\n"),
            ("gpm", "1 towns towns distance\na 2\nb 1 c 1 \nb 0\nc 1\na 1\n"),
        ] {
            let links = parse(text, format).unwrap();
            assert_eq!(
                (links.from.concat(), links.to.concat(), links.weights),
                ("aac".into(), "bca".into(), vec![1.0; 3])
            );
            assert_eq!(links.layers[0], "towns");
        }
    }

    #[test]
    fn headers_name_the_layer_and_the_key() {
        for (header, layer, key) in [
            ("0 2 \"my towns\" POLY_ID", Some("my towns"), Some("POLY_ID")),
            ("0 2 my towns \"town id\"", Some("my towns"), Some("town id")),
            ("0 2 my towns code", Some("my towns"), Some("code")),
            ("0 2 Unknown Unknown", None, None),
            ("2", None, None),
        ] {
            let links = parse(&format!("{header}\n1 2 1"), "gwt").unwrap();
            assert_eq!(
                (links.layers.first().map(String::as_str), links.key.as_deref()),
                (layer, key)
            );
        }
        assert!(parse("1 2 0.5\n2 1 0.5", "gwt").is_err());
    }

    proptest! {
        #![proptest_config(crate::engine::seeded(1000))]

        #[test]
        fn any_text_gives_whole_links_or_an_error(text in "[0-2a \n]{0,30}", format in "gal|gwt|gpm") {
            if let Ok(links) = parse(&text, &format) {
                prop_assert!(links.from.len() == links.to.len() && links.to.len() == links.weights.len());
            }
        }
    }
}
