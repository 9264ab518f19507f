//! Pictures as the bytes of image files.

use std::path::Path;

use anyhow::{Context, Result, bail};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree};

use super::Picture;
use super::canvas::Svg;
use super::map::Map;
use crate::data::atomic;

/// Pixels of a PNG for each unit of the SVG.
const SHARPNESS: f32 = 1.5;
const MAX_SIDE: f32 = 8000.0;

/// The one font, which is inside the binary.
struct DejaVu;

impl FontResolver for DejaVu {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(dejavu::sans::regular(), 0))
    }
}

fn pixels(svg: &Svg, scale: f32) -> Result<Pixmap> {
    let resolvers = Resolvers { font: &DejaVu, ..Resolvers::default() };
    let tree = Tree::from_str(&svg.0, &Options::default(), &resolvers)?;
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale = scale.min(MAX_SIDE / width.max(height));
    let mut pixmap = Pixmap::new((width * scale) as u32, (height * scale) as u32)
        .context("the picture is too long and thin to draw")?;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    Ok(pixmap)
}

pub fn png(svg: &Svg) -> Result<Vec<u8>> {
    Ok(pixels(svg, SHARPNESS)?.encode_png()?)
}

fn gif(map: &Map) -> Result<Vec<u8>> {
    let mut encoder = None;
    for (at, frame) in map.frames.iter().enumerate() {
        let mut pixmap = pixels(&map.draw(frame)?, 1.0)?;
        let (width, height) = (pixmap.width() as u16, pixmap.height() as u16);
        if encoder.is_none() {
            let first = encoder.insert(gif::Encoder::new(Vec::new(), width, height, &[])?);
            first.set_repeat(gif::Repeat::Infinite)?;
        }
        let mut frame = gif::Frame::from_rgba_speed(width, height, pixmap.data_mut(), 10);
        frame.delay = if at + 1 == map.frames.len() { 150 } else { 12 };
        encoder.iter_mut().try_for_each(|encoder| encoder.write_frame(&frame))?;
    }
    Ok(encoder.context("the Map has no frames")?.into_inner()?)
}

/// Writes a picture in the format that the extension names.
pub fn save(picture: &Picture, path: &Path) -> Result<()> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let bytes = match (extension.as_str(), picture) {
        ("png", _) => png(&picture.still()?)?,
        ("svg", _) => picture.still()?.0.into_bytes(),
        ("gif", Picture::Map(map)) => gif(map)?,
        _ => bail!(
            "cannot save a picture as '.{extension}'\nhelp: use .png or .svg, or .gif for a Map"
        ),
    };
    atomic::write(path, &bytes)
}
