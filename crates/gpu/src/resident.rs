//! Keeps immutable arrays on the GPU for as long as frames use them.
//!
//! Arrays are laid one after another. When the next does not fit, all are forgotten and those of the frame in hand are
//! sent again, with room to spare: so what an animation replaces in every frame costs a constant factor more.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Weak};

/// Where arrays lie in one buffer or texture.
pub struct Shelf {
    /// Bytes in an element, and the elements that a start is a multiple of.
    element: usize,
    alignment: u64,
    /// By its address: an array's start, and what owns it. While that lives, the address means the same array.
    known: HashMap<usize, (u32, Weak<dyn Any + Send + Sync>)>,
    /// In elements.
    used: u64,
    room: u64,
}

impl Shelf {
    pub fn new(element: usize, alignment: u32) -> Self {
        Self { element, alignment: alignment.into(), known: HashMap::new(), used: 0, room: 0 }
    }

    pub fn forget(&mut self) {
        self.known.clear();
        self.used = 0;
    }
}

/// Places one frame's arrays, and notes which are still to be sent.
pub struct Loader<'a> {
    shelf: &'a mut Shelf,
    pub unsent: Vec<(u32, &'a [u8])>,
}

impl<'a> Loader<'a> {
    pub fn new(shelf: &'a mut Shelf) -> Self {
        Self { shelf, unsent: Vec::new() }
    }

    /// In elements.
    pub fn used(&self) -> u64 {
        self.shelf.used
    }

    /// If the frame's arrays did not fit, forgets all and says so: they must then be placed again.
    pub fn forget_if_full(&mut self) -> bool {
        let is_full = self.shelf.used > self.shelf.room;
        if is_full {
            self.shelf.forget();
            self.unsent.clear();
            self.shelf.room = 0;
        }
        is_full
    }

    /// The room that the shelf must be given, unless it has enough. With `slack` it holds that many times the need.
    pub fn grow(&mut self, slack: f64, most: u64) -> Option<u64> {
        let shelf = &mut *self.shelf;
        (shelf.used > shelf.room).then(|| {
            shelf.room = ((shelf.used as f64 * slack) as u64).min(most);
            shelf.room
        })
    }

    /// Where an array starts. It must last, unchanged, as long as its owner.
    pub fn place<T: bytemuck::Pod>(&mut self, owner: &Arc<impl Any + Send + Sync>, array: &'a [T]) -> u32 {
        let (shelf, bytes) = (&mut *self.shelf, bytemuck::cast_slice::<T, u8>(array));
        if bytes.is_empty() {
            return crate::layout::NONE;
        }
        let address = bytes.as_ptr().addr();
        if let Some((start, _)) = shelf.known.get(&address).filter(|(_, owner)| owner.strong_count() > 0) {
            return *start;
        }
        let start = shelf.used as u32;
        shelf.used += ((bytes.len() / shelf.element) as u64).next_multiple_of(shelf.alignment);
        shelf.known.insert(address, (start, Arc::downgrade(owner) as _));
        self.unsent.push((start, bytes));
        start
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_is_sent_once_while_its_owner_lives() {
        let (mut shelf, array) = (Shelf::new(4, 8), [7_u32; 5]);
        let mut place = |owner: &Arc<()>| {
            let mut loader = Loader::new(&mut shelf);
            (loader.place(owner, &array), loader.unsent.len())
        };
        let owner = Arc::new(());
        assert_eq!([place(&owner), place(&owner)], [(0, 1), (0, 0)]);
        drop(owner);
        assert_eq!(place(&Arc::new(())), (8, 1), "another array may now be at that address");
    }
}
