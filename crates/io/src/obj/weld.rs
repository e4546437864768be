//! Gives one number to corners that agree in position and attributes.

use super::NONE;

/// How many earlier corners at a position are compared. Beyond them a vertex is repeated, so time stays linear.
const MAX_COMPARED: usize = 16;

/// A hash table whose hash is the position's index, which keeps the file's locality.
pub(super) struct Welder {
    latest: Vec<u32>,
    earlier: Vec<u32>,
    /// The distinct corners so far. Each begins with its position's index.
    pub corners: Vec<[u32; 3]>,
}

impl Welder {
    /// For about this many positions.
    pub fn new(positions: usize) -> Self {
        Self { latest: vec![NONE; positions.next_power_of_two()], earlier: Vec::new(), corners: Vec::new() }
    }

    /// The corner's place in [`Welder::corners`].
    #[inline]
    pub fn number(&mut self, corner: [u32; 3]) -> u32 {
        let slot = corner[0] as usize & (self.latest.len() - 1);
        let mut candidate = self.latest[slot];
        for _ in 0..MAX_COMPARED {
            match self.corners.get(candidate as usize) {
                Some(known) if *known == corner => return candidate,
                Some(_) => candidate = self.earlier[candidate as usize],
                None => break,
            }
        }
        let number = self.corners.len() as u32;
        self.corners.push(corner);
        self.earlier.push(std::mem::replace(&mut self.latest[slot], number));
        number
    }
}
