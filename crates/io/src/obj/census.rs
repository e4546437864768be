//! The first pass over an OBJ file.

use glam::DVec3;

use crate::geometry::ORIGIN_SAMPLE;
use crate::text::{Words, join_continued_lines};

/// A number of `v`, `vt` and `vn` statements.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub positions: usize,
    pub uvs: usize,
    pub normals: usize,
}

impl Counts {
    pub fn of(text: &[u8]) -> Self {
        let (text, mut counts) = (join_continued_lines(text), Self::default());
        // Faces hold no letter v, so the search flies over them.
        for at in memchr::memchr2_iter(b'v', b'V', &text) {
            let before = text[..at].iter().rfind(|&&byte| byte > b' ' || crate::text::is_line_end(byte));
            if before.is_none_or(|&byte| byte <= b' ') {
                match Words::new(&text[at..]).word() {
                    [_] => counts.positions += 1,
                    [_, b't' | b'T'] => counts.uvs += 1,
                    [_, b'n' | b'N'] => counts.normals += 1,
                    _ => {}
                }
            }
        }
        counts
    }

    pub fn plus(self, other: &Self) -> Self {
        Self {
            positions: self.positions + other.positions,
            uvs: self.uvs + other.uvs,
            normals: self.normals + other.normals,
        }
    }
}

/// A block's first positions, at full precision.
pub(super) fn sample(text: &[u8]) -> Vec<DVec3> {
    let text = join_continued_lines(text);
    let (mut words, mut sample) = (Words::new(&text), Vec::new());
    while sample.len() < ORIGIN_SAMPLE && words.find_word() {
        if words.word().eq_ignore_ascii_case(b"v") {
            sample.extend(words.vector());
        }
        words.skip_line();
    }
    sample
}
