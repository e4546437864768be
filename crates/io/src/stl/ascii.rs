//! Text STL, in any letter case and however its words are spread over lines.

use glam::DVec3;
use pellucid_core::Node;

use crate::geometry::{self, ORIGIN_SAMPLE};
use crate::text::{self, Parsed, Words, quoted};
use crate::{Result, Source};

const NOT_THREE: &str = "a facet does not have three vertices";

/// A binary file's count and numbers are sure to hold control characters. UTF-16 is text, to be refused as such.
pub(super) fn is_text(head: &[u8]) -> bool {
    matches!(head, [0xff, 0xfe, _, 0, ..] | [0xfe, 0xff, 0, ..])
        || !head.iter().skip(80).any(|byte| matches!(byte, 0..=8))
        || (head.trim_ascii_start().starts_with(b"solid") && memchr::memmem::find(head, b"endfacet").is_some())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    InFacet,
    BetweenFacets,
    AfterSolid,
}

#[derive(Default)]
struct Block {
    positions: Vec<[f32; 3]>,
    /// The solids that start here, each with the number of the block's positions before it.
    solids: Vec<(String, usize)>,
    /// How many of the block's positions come before its first `endloop`.
    first_loop: Option<usize>,
    /// Where the block leaves off, if it has any keyword.
    place: Option<Place>,
}

pub(super) fn read(source: &Source) -> Result<Vec<Node>> {
    let ranges = text::blocks(source, text::start(source)?)?;
    let mut sample = Vec::new();
    if let Some(range) = ranges.first() {
        // A fault is met again, and reported, below.
        let _ = parse(source.range(range.clone(), &mut Vec::new())?, |position| {
            sample.extend((sample.len() < ORIGIN_SAMPLE).then_some(position));
            [0.0; 3]
        });
    }
    let origin = geometry::origin_near(&sample);
    let jobs = ranges.into_iter().map(|range| (range, ()));
    let blocks = text::map_ranges(source, jobs, |text, ()| parse(text, |at| (at - origin).as_vec3().into()))?;
    match blocks.iter().rev().find_map(|block| block.place) {
        Some(Place::InFacet) => return Err(source.error("the file is cut off in the middle of a facet")),
        Some(Place::BetweenFacets) => source.warn("there is no \"endsolid\": the file may be cut off"),
        _ => {}
    }

    let mut solids: Vec<(&str, Vec<&[[f32; 3]]>)> = Vec::new();
    let (mut current, mut count) = (("", Vec::new()), 0);
    for block in &blocks {
        if block.first_loop.is_some_and(|before| (count + before) % 3 != 0) {
            return Err(source.error(NOT_THREE));
        }
        count += block.positions.len();
        let mut start = 0;
        for (name, end) in &block.solids {
            current.1.push(&block.positions[start..*end]);
            solids.push(std::mem::replace(&mut current, (name, Vec::new())));
            start = *end;
        }
        current.1.push(&block.positions[start..]);
    }
    solids.push(current);
    geometry::check_count(source, count, "vertices")?;
    solids.retain(|(_, pieces)| pieces.iter().any(|piece| !piece.is_empty()));

    let mut nodes = vec![geometry::root_node(source, origin)];
    for (number, (name, pieces)) in solids.iter().enumerate() {
        let data = super::triangle_soup(geometry::concatenate(source, pieces)?);
        if !data.positions.len().is_multiple_of(3) {
            return Err(source.error(NOT_THREE));
        }
        let material = geometry::default_material(&data);
        let parts = vec![geometry::part(source, data, material)?];
        let name = if name.is_empty() { format!("solid {}", number + 1) } else { (*name).to_owned() };
        nodes.push(Node { name, parent: Some(0), parts, ..Node::default() });
    }
    Ok(nodes)
}

fn parse(text: &[u8], mut convert: impl FnMut(DVec3) -> [f32; 3]) -> Parsed<Block> {
    let (mut words, mut block, mut last_loop) = (Words::new(text), Block::default(), None);
    while words.find_word() {
        let word = words.word();
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
        block.place = Some(if is("vertex") {
            block.positions.push(convert(words.vector()?));
            Place::InFacet
        } else if is("normal") {
            // Never used, and often not even numbers.
            while words.has_more() && !words.clone().word().eq_ignore_ascii_case(b"outer") {
                words.word();
            }
            Place::InFacet
        } else if is("facet") || is("outer") || is("loop") {
            Place::InFacet
        } else if is("endloop") {
            let count = block.positions.len();
            if last_loop.replace(count).map_or(count > 3, |last| count != last + 3) {
                return Err(words.fault(NOT_THREE));
            }
            block.first_loop.get_or_insert(count);
            Place::InFacet
        } else if is("endfacet") {
            Place::BetweenFacets
        } else if is("solid") {
            block.solids.push((solid_name(&mut words), block.positions.len()));
            Place::BetweenFacets
        } else if is("endsolid") || (is("end") && words.word().eq_ignore_ascii_case(b"solid")) {
            words.skip_line();
            Place::AfterSolid
        } else if word.is_empty() || is("color") {
            words.skip_line();
            continue;
        } else if words.is_done() && block.place.is_some() {
            return Err(words.fault("the file is cut off in the middle of a word"));
        } else {
            return Err(words.fault(format!("{} is not a word of an STL file", quoted(word))));
        });
    }
    block.positions.shrink_to_fit();
    Ok(block)
}

/// The rest of the line, or of a file that is all on one line, the words before the first facet.
fn solid_name(words: &mut Words<'_>) -> String {
    let mut name = Vec::new();
    while words.has_more() {
        let mut ahead = words.clone();
        if ahead.word().eq_ignore_ascii_case(b"facet") && ahead.word().eq_ignore_ascii_case(b"normal") {
            break;
        }
        name.push(String::from_utf8_lossy(words.word()));
    }
    name.join(" ")
}
