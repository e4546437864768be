//! The statements of one block of an OBJ file.

use glam::DVec3;
use pellucid_frame::Topology;

use super::NONE;
use super::census::Counts;
use crate::geometry::{self, Polygon};
use crate::text::{Fault, Parsed, Words, quoted};
use crate::{Result, Source};

/// Statements that change nothing in a picture.
const IGNORED: [&str; 9] = ["mg", "vp", "lod", "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj", "usemap"];

/// What is passed over with a warning.
enum Skipped {
    Statement,
    ShortElement,
    AbsentAttribute,
}

pub(super) const SKIPPED_KINDS: usize = 3;

/// What a block needs to know of the rest of the file.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub origin: DVec3,
    pub before: Counts,
    pub total: Counts,
}

/// Where a block's vertices go.
pub(super) struct Places<'a> {
    pub positions: &'a mut [[f32; 3]],
    pub uvs: &'a mut [[f32; 2]],
    pub normals: &'a mut [[f32; 3]],
}

/// A statement that applies to the elements after it.
pub(super) enum Change {
    Object(String),
    Group(String),
    Material(String),
    Library(String),
    /// 0 is off.
    Smoothing(u32),
    Topology(Topology),
}

/// The corners of a block's triangles, lines and points, by indices into the whole file's vertices.
#[derive(Default)]
pub(super) struct Block {
    pub positions: Vec<u32>,
    /// Empty, or one for each corner.
    pub uvs: Vec<u32>,
    /// Empty, or one for each corner.
    pub normals: Vec<u32>,
    /// Each with the number of corners before it. A block begins with triangles.
    pub changes: Vec<(usize, Change)>,
    /// The vertices that have a colour, as the file gave it.
    pub colors: Vec<(u32, [f32; 4])>,
    pub skipped: [Option<Box<Fault>>; SKIPPED_KINDS],
    polygons: Vec<Polygon>,
}

impl Block {
    pub fn mend_concave(&mut self, source: &Source, positions: &[[f32; 3]]) -> Result<()> {
        geometry::mend_concave(
            source,
            &std::mem::take(&mut self.polygons),
            &mut self.positions,
            positions,
            |polygon, order| {
                polygon.rearrange(&mut self.uvs, order);
                polygon.rearrange(&mut self.normals, order);
            },
        )
    }

    #[inline]
    fn push<const N: usize>(&mut self, corners: [[u32; 3]; N]) {
        let before = self.positions.len();
        self.positions.extend(corners.map(|corner| corner[0]));
        for (array, which) in [(&mut self.uvs, 1), (&mut self.normals, 2)] {
            if !array.is_empty() || corners.iter().any(|corner| corner[which] != NONE) {
                array.resize(before, NONE);
                array.extend(corners.map(|corner| corner[which]));
            }
        }
    }

    fn change(&mut self, change: Change) {
        self.changes.push((self.positions.len(), change));
    }
}

struct Parser<'a> {
    words: Words<'a>,
    origin: DVec3,
    /// In the whole file, up to this line.
    seen: Counts,
    total: Counts,
    places: Places<'a>,
    topology: Topology,
    corners: Vec<[u32; 3]>,
    block: Block,
}

pub(super) fn parse<'a>(
    text: &'a [u8],
    Context { origin, before, total }: Context,
    places: Places<'a>,
) -> Parsed<Block> {
    let (words, topology, block) = (Words::new(text), Topology::Triangles, Block::default());
    let mut parser = Parser { words, origin, seen: before, total, places, topology, corners: Vec::new(), block };
    while parser.words.find_word() {
        parser.statement()?;
        parser.words.skip_line();
    }
    let Parser { mut block, places, .. } = parser;
    if places.positions.len() + places.uvs.len() + places.normals.len() > 0 {
        return Err(Fault::new(crate::text::CHANGED));
    }
    // Copies leave the grown buffers whole for the next block, where shrinking would leave gaps that nothing fits.
    [block.positions, block.uvs, block.normals] = [&block.positions, &block.uvs, &block.normals].map(Vec::clone);
    Ok(block)
}

impl Parser<'_> {
    #[inline]
    fn statement(&mut self) -> Parsed<()> {
        match self.words.word() {
            b"v" | b"V" => self.position(),
            b"f" | b"F" | b"fo" => self.element(Topology::Triangles),
            [b'v' | b'V', b't' | b'T'] => {
                let uv = geometry::upright_uv(self.words.number()?, self.words.optional_number()?.unwrap_or(0.0));
                self.seen.uvs += 1;
                store(&mut self.places.uvs, uv)
            }
            [b'v' | b'V', b'n' | b'N'] => {
                self.seen.normals += 1;
                store(&mut self.places.normals, self.words.vector()?.as_vec3().into())
            }
            b"l" | b"L" => self.element(Topology::Lines),
            b"p" | b"P" => self.element(Topology::Points),
            b"" => Ok(()),
            keyword => {
                self.setting(keyword);
                Ok(())
            }
        }
    }

    #[inline]
    fn position(&mut self) -> Parsed<()> {
        store(&mut self.places.positions, (self.words.vector()? - self.origin).as_vec3().into())?;
        if self.words.has_more() {
            // One more number is a weight, which only curves use. Three or four are a colour.
            let mut next = || self.words.optional_number().map(|number| number.map(|number| number as f32));
            if let (Some(r), Some(g), Some(b), alpha) = (next()?, next()?, next()?, next()?) {
                self.block.colors.push((self.seen.positions as u32, [r, g, b, alpha.unwrap_or(f32::NAN)]));
            }
        }
        self.seen.positions += 1;
        Ok(())
    }

    #[inline]
    fn element(&mut self, topology: Topology) -> Parsed<()> {
        self.corners.clear();
        while self.words.has_more() {
            let corner = self.corner()?;
            self.corners.push(corner);
        }
        if self.corners.len() < topology.corners() {
            if self.words.is_done() {
                return Err(self.words.fault("the file is cut off in the middle of a face or line"));
            }
            self.skip(Skipped::ShortElement, || "faces and lines with too few corners are left out".into());
            return Ok(());
        }
        if topology != self.topology {
            self.topology = topology;
            self.block.change(Change::Topology(topology));
        }
        match (topology, &self.corners[..]) {
            (Topology::Triangles, &[a, b, c]) => self.block.push([a, b, c]),
            (Topology::Triangles, corners) => {
                let start = self.block.positions.len() as u32;
                self.block.polygons.push(Polygon { start, corners: corners.len() as u32 });
                geometry::fan(corners).for_each(|triangle| self.block.push(triangle));
            }
            (Topology::Lines, corners) => corners.windows(2).for_each(|pair| self.block.push([pair[0], pair[1]])),
            (Topology::Points, corners) => corners.iter().for_each(|&corner| self.block.push([corner])),
        }
        if self.block.positions.len() > 3 * pellucid_frame::Mesh::MAX_ELEMENTS {
            return Err(self.words.fault("this element has more corners than a mesh can hold"));
        }
        Ok(())
    }

    /// `v`, `v/vt`, `v//vn` or `v/vt/vn`.
    #[inline]
    fn corner(&mut self) -> Parsed<[u32; 3]> {
        let start = self.words.clone();
        let mut corner = [self.index(self.seen.positions, self.total.positions, "vertices")?, NONE, NONE];
        if self.words.take(b'/') {
            corner[1] = self.attribute(self.seen.uvs, self.total.uvs, "texture coordinates")?;
            if self.words.take(b'/') {
                corner[2] = self.attribute(self.seen.normals, self.total.normals, "normals")?;
            }
        }
        if corner[0] == NONE || !self.words.at_word_end() {
            return Err(start.fault(format!("{} is not a vertex index", quoted(start.clone().word()))));
        }
        Ok(corner)
    }

    #[inline]
    fn attribute(&mut self, seen: usize, total: usize, what: &str) -> Parsed<u32> {
        let mut ahead = self.words.clone();
        self.index(seen, total, what).or_else(|fault| {
            // Exporters write 0 for none, or number attributes that they never wrote.
            if ahead.digits() != Some(0) {
                if total > 0 {
                    return Err(fault);
                }
                self.skip(Skipped::AbsentAttribute, || format!("faces refer to {what}, but the file has none"));
            }
            Ok(NONE)
        })
    }

    /// Counts from 1, or back from the latest. [`NONE`] if there are no digits.
    #[inline]
    fn index(&mut self, seen: usize, total: usize, what: &str) -> Parsed<u32> {
        let backwards = !self.words.take(b'+') && self.words.take(b'-');
        let Some(number) = self.words.digits() else { return Ok(NONE) };
        let (index, count) =
            if backwards { ((seen as u64).wrapping_sub(number), seen) } else { (number.wrapping_sub(1), total) };
        if index < count as u64 { Ok(index as u32) } else { Err(self.out_of_range(backwards, number, count, what)) }
    }

    #[cold]
    fn out_of_range(&self, backwards: bool, number: u64, count: usize, what: &str) -> Box<Fault> {
        let (sign, scope) = if backwards { ("-", "before this line") } else { ("", "in the file, counted from 1") };
        self.words.fault(format!("index {sign}{number} is out of range: there are {count} {what} {scope}"))
    }

    fn setting(&mut self, keyword: &[u8]) {
        let change = match &keyword.to_ascii_lowercase()[..] {
            b"o" => Change::Object(self.words.name()),
            b"g" => Change::Group(self.words.name()),
            b"usemtl" => Change::Material(self.words.name()),
            b"mtllib" => Change::Library(self.words.name()),
            b"s" => Change::Smoothing(match self.words.word() {
                word if word.eq_ignore_ascii_case(b"on") => 1,
                word => Words::new(word).digits().map_or(0, |group| group.min(u32::MAX.into()) as u32),
            }),
            other if IGNORED.iter().any(|known| known.as_bytes() == other) => return,
            _ => {
                return self
                    .skip(Skipped::Statement, || format!("{} is not supported and is left out", quoted(keyword)));
            }
        };
        self.block.change(change);
    }

    #[cold]
    fn skip(&mut self, kind: Skipped, message: impl FnOnce() -> String) {
        self.block.skipped[kind as usize].get_or_insert_with(|| self.words.fault(message()));
    }
}

#[inline]
fn store<T>(places: &mut &mut [T], value: T) -> Parsed<()> {
    *places.split_off_first_mut().ok_or_else(|| Fault::new(crate::text::CHANGED))? = value;
    Ok(())
}
