//! One page, with no other file, that shows a run or an experiment.

use std::path::Path;

use anyhow::Result;

use super::canvas::{attribute, escape};
use super::{Exhibit, Picture, image};
use crate::data::atomic;

const STYLE: &str = concat!(include_str!("pictures.css"), include_str!("report.css"));
const SCRIPT: &str = concat!(include_str!("pictures.js"), include_str!("report.js"));

fn list(heading: &str, facts: &[(&str, String)]) -> String {
    let row = |(name, value): &(&str, String)| format!("<dt>{}<dd>{}", escape(name), escape(value));
    match facts.iter().map(row).collect::<String>() {
        rows if rows.is_empty() => rows,
        rows => format!("<section><h2>{heading}</h2><dl>{rows}</dl></section>"),
    }
}

fn page(
    title: &str,
    facts: &[(&str, String)],
    parameters: &[(&str, String)],
    exhibits: &[Exhibit],
) -> Result<String> {
    let figure = |exhibit: &Exhibit| {
        let Exhibit { name, picture } = exhibit;
        let has_data = matches!(picture, Picture::Chart(_));
        let link = |extension: &str| {
            format!(
                "<a href='{}.{extension}' download>{}</a>",
                attribute(name),
                extension.to_uppercase()
            )
        };
        let files: String =
            ["csv", "png", "svg"][usize::from(!has_data)..].iter().map(|each| link(each)).collect();
        Ok(format!(
            "<figure class=\"picture\" tabindex=\"0\">{}<p class=\"files\">{files}</p></figure>\n",
            picture.html()?
        ))
    };
    let figures = exhibits.iter().map(figure).collect::<Result<String>>()?;
    let (title, facts, parameters) =
        (escape(title), list("Run", facts), list("Parameters", parameters));
    Ok(format!(
        "<!doctype html>\n<html lang=en><meta charset=utf-8>\
         <meta name=viewport content=\"width=device-width\"><title>{title}</title>\
         <style>{STYLE}</style><h1>{title}</h1>\n<main>{figures}</main>\
         <main>{parameters}{facts}</main><script>{SCRIPT}</script></html>\n"
    ))
}

/// Writes `report.html`, and each picture's own files.
pub fn save(
    folder: &Path,
    title: &str,
    facts: &[(&str, String)],
    parameters: &[(&str, String)],
    exhibits: &[Exhibit],
) -> Result<()> {
    for Exhibit { name, picture } in exhibits {
        let (path, svg) = (folder.join(name), picture.still()?);
        if let Picture::Chart(chart) = picture {
            chart.write_csv(&path.with_extension("csv"))?;
        }
        atomic::write(&path.with_extension("png"), &image::png(&svg)?)?;
        atomic::write(&path.with_extension("svg"), svg.0.as_bytes())?;
    }
    atomic::write(&folder.join("report.html"), page(title, facts, parameters, exhibits)?.as_bytes())
}
