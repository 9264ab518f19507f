//! One page that shows a run or an experiment. It needs no other file, but links to those beside it.

use std::path::Path;

use anyhow::Result;

use super::canvas::{attribute, escape};
use super::{Exhibit, Picture, image, page};
use crate::data::atomic;

const STYLE: &str = include_str!("report.css");
const SCRIPT: &str = include_str!("report.js");

/// Links to files beside the page, each with its text.
fn links(files: impl IntoIterator<Item = (String, String)>) -> String {
    let link = |(file, text): (String, String)| {
        format!("<a href='{}' download>{}</a>", attribute(&file), escape(&text))
    };
    format!(r#"<p class="files">{}</p>"#, files.into_iter().map(link).collect::<String>())
}

/// A card of words and tables. All that it is given stays text.
pub struct Section(String);

impl Section {
    pub fn new(heading: &str) -> Self {
        Self(format!("<h2>{}</h2>", escape(heading)))
    }

    pub fn text(self, text: &str) -> Self {
        Self(self.0 + &page::element("p", "", text))
    }

    pub fn facts<Name: AsRef<str>>(self, facts: impl IntoIterator<Item = (Name, String)>) -> Self {
        let row = |(name, value): (Name, String)| {
            let value = if value.is_empty() { r#""""# } else { &value };
            // A module's parameter has a long name, which may break after its dot.
            format!("<dt>{}<dd>{}", escape(name.as_ref()).replace('.', ".<wbr>"), escape(value))
        };
        Self(format!("{}<dl>{}</dl>", self.0, facts.into_iter().map(row).collect::<String>()))
    }

    /// Something to type in a shell, after the words that say what for.
    pub fn command(self, purpose: &str, command: &str) -> Self {
        Self(self.text(purpose).0 + &page::element("pre", "command", command))
    }

    /// The first row is the heading.
    pub fn table(self, rows: &[Vec<String>]) -> Self {
        Self(format!(r#"{}<div class="rows" tabindex="0">{}</div>"#, self.0, page::table(rows)))
    }

    pub fn files(self, names: &[&str]) -> Self {
        Self(self.0 + &links(names.iter().map(|&name| (name.to_owned(), name.to_owned()))))
    }

    fn html(&self) -> String {
        format!("<section>{}</section>\n", self.0)
    }
}

pub struct Report {
    pub title: String,
    /// What a reader must know before trusting the rest.
    pub alerts: Vec<String>,
    /// The sections above the pictures, and those below them.
    pub before: Vec<Section>,
    pub after: Vec<Section>,
}

/// Writes a picture's own files, and gives its figure.
fn figure(folder: &Path, name: &str, picture: &Picture) -> Result<String> {
    let (path, svg) = (|extension| folder.join(format!("{name}.{extension}")), picture.still()?);
    let mut extensions = vec!["csv", "png", "svg"];
    match picture {
        Picture::Chart(chart) => chart.write_csv(&path("csv"))?,
        Picture::Plot(plot) => plot.write_csv(&path("csv"))?,
        _ => drop(extensions.remove(0)),
    }
    atomic::write(&path("png"), &image::png(&svg)?)?;
    atomic::write(&path("svg"), svg.0.as_bytes())?;
    let files =
        links(extensions.iter().map(|each| (format!("{name}.{each}"), each.to_uppercase())));
    Ok(format!("<figure class=\"picture\" tabindex=\"0\">{}{files}</figure>\n", picture.html()?))
}

impl Report {
    /// Writes `report.html`, and each picture's own files.
    pub fn save(&self, folder: &Path, exhibits: &[Exhibit]) -> Result<()> {
        let mut cards: String = self.before.iter().map(Section::html).collect();
        for (at, Exhibit { name, picture }) in exhibits.iter().enumerate() {
            // Some file systems do not tell capitals from small letters.
            let is_taken = exhibits[..at].iter().any(|other| other.name.eq_ignore_ascii_case(name));
            let name = if is_taken { format!("{name}-{}", at + 1) } else { name.clone() };
            cards += &figure(folder, &name, picture)?;
        }
        cards.extend(self.after.iter().map(Section::html));

        let alerts: String =
            self.alerts.iter().map(|text| page::element("p", "alert", text)).collect();
        let (title, style, script) = (escape(&self.title), page::STYLE, page::SCRIPT);
        let html = format!(
            "<!doctype html>\n<html lang=en><meta charset=utf-8>\
             <meta name=viewport content=\"width=device-width\"><title>{title}</title>\
             <style>{style}{STYLE}</style><h1>{title}</h1>{alerts}\n\
             <main>{cards}</main><script>{script}{SCRIPT}</script></html>\n"
        );
        atomic::write(&folder.join("report.html"), html.as_bytes())
    }
}
