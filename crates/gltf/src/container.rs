//! From a file's bytes to its document and binary chunk.

use serde_json::error::Category;

use crate::fault::{Fault, Result, ensure, invalid};
use crate::schema::{AnyVersion, Asset, Document, Node, Whole};

const GLB_MAGIC: &[u8] = b"glTF";

/// How many bytes before a JSON error its message quotes.
const QUOTED: usize = 40;

pub struct Container<'a> {
    pub document: Document,
    /// A GLB's own buffer.
    pub binary: Option<&'a [u8]>,
}

impl<'a> Container<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let (json, binary) = if bytes.starts_with(GLB_MAGIC) { split_glb(bytes)? } else { (bytes, None) };
        let json = json_text(json);
        ensure!(json.starts_with(b"{"), "this is not a glTF file: it starts with neither JSON nor a GLB header");
        let mut document = parse_json(&String::from_utf8_lossy(json))?;
        if document.nodes.is_empty() {
            // A library of meshes places none of them, but whoever opens it wants to see them.
            let place = |mesh| Node { mesh: Some(Whole(mesh)), ..Node::default() };
            document.nodes = (0..document.meshes.len()).map(place).collect();
        }
        Ok(Self { document, binary })
    }
}

/// Leaves out a byte-order mark and any padding.
fn json_text(bytes: &[u8]) -> &[u8] {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
}

fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let cut_off = |needed: usize| invalid!("the file is cut off: it has {} bytes and needs {needed}", bytes.len());
    let word = |at: usize| {
        let word = bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(|| cut_off(at + 4))?;
        Ok::<_, Fault>(u32::from_le_bytes(*word) as usize)
    };
    let (version, length) = (word(4)?, word(8)?);
    ensure!(version == 2, "this is GLB version {version}, and only glTF 2 is supported");

    let (mut json, mut binary, mut at) = (None, None, 12);
    // The header's length only marks where other bytes may follow: exporters get it wrong, so the chunks decide.
    while json.is_none() || (binary.is_none() && at + 8 <= length) {
        let end = (at + 8).saturating_add(word(at)?);
        let content = bytes.get(at + 8..end).ok_or_else(|| cut_off(end))?;
        match &bytes[at + 4..at + 8] {
            b"JSON" if json.is_none() => json = Some(content),
            b"BIN\0" if json.is_some() => binary = Some(content),
            _ => {
                ensure!(json.is_some(), "the GLB's first chunk is not JSON");
            }
        }
        at = end;
    }
    Ok((json.unwrap_or_default(), binary))
}

fn parse_json(text: &str) -> Result<Document> {
    match serde_json::from_str::<Document>(text) {
        Ok(document) => check_version(document.asset.as_ref()).map(|()| document),
        Err(error) => {
            // glTF 1 has other shapes throughout, and its version explains that better than the first of them does.
            if let Ok(any) = serde_json::from_str::<AnyVersion>(text) {
                check_version(any.asset.as_ref())?;
            }
            Err(explain(text, &error))
        }
    }
}

fn check_version(asset: Option<&Asset>) -> Result<()> {
    let asset = asset.ok_or_else(|| invalid!("this JSON is not glTF: it has no \"asset\""))?;
    let version = asset.version.as_ref().map_or_else(|| "2".to_owned(), ToString::to_string);
    let version = version.trim_matches('"');
    ensure!(version.split('.').next() == Some("2"), "this is glTF {version:.20}, and only glTF 2 is supported");
    Ok(())
}

/// Quotes the text around the error, since most files are one long line.
fn explain(text: &str, error: &serde_json::Error) -> Fault {
    if error.classify() == Category::Eof {
        return invalid!("the file is cut off: its JSON ends early");
    }
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let [start, end] =
        [error.column().saturating_sub(QUOTED), error.column() + 8].map(|at| line.floor_char_boundary(at));
    invalid!("the JSON cannot be used: {error}, near `{}`", line[start..end].trim())
}
