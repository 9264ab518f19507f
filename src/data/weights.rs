//! Files of neighbours: GeoDa's GAL and GWT, and TerraME's GPM.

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
    pub from: Vec<String>,
    pub to: Vec<String>,
    pub weights: Vec<f64>,
    pub lines: Vec<usize>,
}

pub fn read(path: &Path) -> Result<Weights> {
    super::reading(path, || parse(&super::read_text(path, None)?, &super::extension(path)))
}

fn parse(text: &str, format: &str) -> Result<Weights> {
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
            (links.layers, links.key) = (Vec::from_iter(word(2)), word(3));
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
        _ => bail!("neighbourhoods are read from .gal, .gwt and .gpm files"),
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
        if count > 0 {
            let (line, neighbors) =
                lines.next().with_context(|| format!("it is cut short after line {line}"))?;
            let found = neighbors.len() as f64 / stride as f64;
            ensure!(found == count as f64, "line {line} must list {count} neighbours, not {found}");
            neighbors
                .chunks(stride)
                .try_for_each(|link| links.add(line, words[0], link[0], link.get(1).copied()))?;
        }
    }
    let claimed = header
        .get(1)
        .map_or(Some(first), |count| count.parse().ok())
        .filter(|_| format == "gal")
        .unwrap_or(0);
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
