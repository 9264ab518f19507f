//! Snapshots: their files, their headers and their texts.

use std::io::{Cursor, Read};

use anyhow::Context;
use include_dir::Dir;
use mlua::{BString, Lua, LuaSerdeExt, LuaString, Table, UserData, UserDataRef, Value};

use super::Services;
use crate::data::checksums;
use crate::data::snapshot::{self, Node, Snapshot};
use crate::host::bridge::{Nodes, exchange};
use crate::host::embedded::Model;
use crate::host::overlay::{Source, Target};

impl UserData for Nodes {}

fn plain(lua: &Lua, json: &serde_json::Value) -> mlua::Result<Value> {
    let options = mlua::serde::SerializeOptions::new()
        .set_array_metatable(false)
        .serialize_none_to_null(false)
        .serialize_unit_to_null(false);
    lua.to_value_with(json, options)
}

/// Puts the nodes aside in the bridge, where Lua's next call takes them as a handle.
fn lent(nodes: Nodes) -> Nodes {
    exchange::lend(nodes.clone());
    nodes
}

/// The text with this digest that a file of `models` had in some release.
fn released(path: &str, digest: &str) -> anyhow::Result<Option<BString>> {
    static RELEASES: Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src/host/released");
    for release in RELEASES.files() {
        let mut archive = zip::ZipArchive::new(Cursor::new(release.contents()))?;
        let Ok(mut file) = archive.by_name(&format!("models/{path}")) else { continue };
        let mut text = Vec::new();
        file.read_to_end(&mut text)?;
        if checksums::digest(&text[..])? == digest {
            return Ok(Some(text.into()));
        }
    }
    Ok(None)
}

pub(super) fn add(services: &Services) -> mlua::Result<()> {
    services.add("digest", |_, source: BString| Ok(checksums::digest(&source[..])?))?;
    services.add("releasedSample", |_, (path, digest): (String, String)| {
        released(&format!("modules/{path}"), &digest)
    })?;
    // Nil unless the source is that of a built-in model.
    services.add("releasedModel", |_, (source, digest): (BString, String)| {
        let model = Model::all().find(|model| source == model.source);
        model.map_or(Ok(None), |model| released(&model.script().name, &digest))
    })?;
    services.add("newNodes", |_, ()| Ok(lent(Nodes::default())))?;
    services.add(
        "writeSnapshot",
        |lua, (nodes, Target(path), header, texts): (UserDataRef<Nodes>, _, Value, Table)| {
            let mut graph = nodes.take_graph();
            texts.for_each(|number: u32, text: LuaString| {
                graph.set(number, Node::Text(text.as_bytes().to_vec()));
                Ok(())
            })?;
            snapshot::write(&path, &Snapshot { header: lua.from_value(header)?, graph })
        },
    )?;
    services.add("readHeader", |lua, Source(path)| Ok(plain(lua, &snapshot::header(&path)?)?))?;

    // Gives the header, the number of nodes, the texts and the tags of the blocks by node, and the nodes.
    services.add("readSnapshot", |lua, Source(path)| {
        let Snapshot { header, graph } = snapshot::read(&path)?;
        let count = graph.nodes.len();
        let texts = lua.create_table_with_capacity(count, 0)?;
        for (number, node) in (1..).zip(&graph.nodes) {
            match node {
                Node::Text(text) => texts.raw_set(number, lua.create_string(text)?)?,
                Node::Block { tag, .. } => texts.raw_set(number, tag.as_str())?,
                Node::Values(..) => {}
            }
        }
        let nodes =
            Nodes::of(graph).with_context(|| format!("cannot read '{}'", path.display()))?;
        Ok((plain(lua, &header)?, count, texts, lent(nodes)))
    })
}
