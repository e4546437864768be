//! Keeps the jobs that run at once within an estimate of their memory.

use std::collections::HashSet;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use pellucid_core::Scene;

use super::{Batch, Job};

/// The bytes that a batch may take unless it is told otherwise.
pub const DEFAULT_MEMORY: u64 = 4 << 30;

/// What loading takes for each byte of a file: its bytes, the parser's arrays and the meshes.
const PER_FILE_BYTE: u64 = 8;
/// For a triangle's vertices and indices, and what the back end makes of them.
const PER_PRIMITIVE: u64 = 160;
/// For a texel and its mip chain.
const PER_TEXEL: u64 = 16;
/// For two pictures in flight and the encoder; twice that with data beside them.
const PER_PIXEL: u64 = 24;

/// A number of bytes from text such as `512M`, `4G` or `1.5GiB`. The units are powers of 1024.
pub fn parse_memory(text: &str) -> Result<u64, String> {
    let upper = text.trim().to_uppercase();
    let (number, unit) = upper.split_at(upper.find(char::is_alphabetic).unwrap_or(upper.len()));
    let power = ["", "K", "M", "G", "T"].iter().position(|name| *name == unit.trim_end_matches(['I', 'B']));
    let bytes =
        number.trim().parse::<f64>().ok().zip(power).map(|(number, power)| number * 1024_f64.powi(power as i32));
    let bytes = bytes.filter(|bytes| *bytes >= 1.0);
    bytes.map(|bytes| bytes as u64).ok_or_else(|| format!("{text:?} is not an amount of memory, such as 512M or 4G"))
}

#[derive(Debug)]
pub(super) struct Budget {
    limit: u64,
    used: Mutex<u64>,
    freed: Condvar,
}

/// One job's part of a budget, until it is dropped.
#[derive(Debug)]
pub(super) struct Share<'a> {
    budget: &'a Budget,
    bytes: u64,
}

impl Budget {
    pub fn new(limit: u64) -> Self {
        Self { limit, used: Mutex::new(0), freed: Condvar::new() }
    }

    /// Waits for room. A job that is larger than the whole budget runs alone.
    fn take(&self, bytes: u64) -> Share<'_> {
        let full = |used: &mut u64| *used > 0 && *used + bytes > self.limit;
        *self.freed.wait_while(self.used(), full).unwrap_or_else(PoisonError::into_inner) += bytes;
        Share { budget: self, bytes }
    }

    fn used(&self) -> MutexGuard<'_, u64> {
        self.used.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Share<'_> {
    /// Whether it is more than one worker's even part.
    pub fn is_large(&self, workers: usize) -> bool {
        self.bytes > self.budget.limit / workers as u64
    }

    /// It never waits, since the memory is already in use: it keeps further jobs from starting instead.
    fn resize(&mut self, bytes: u64) {
        let mut used = self.budget.used();
        *used = *used - self.bytes + bytes;
        self.bytes = bytes;
        self.budget.freed.notify_all();
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        self.resize(0);
    }
}

impl Batch {
    /// Waits until a job is likely to fit, going by the size of its file.
    pub(super) fn admit<'a>(&self, budget: &'a Budget, job: Job) -> (Job, Share<'a>) {
        // A .gltf file is small, and most have their geometry in a .bin file of the same name.
        let files = [job.input.clone(), job.input.with_extension("bin")];
        let bytes: u64 = files.iter().filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum();
        (job, budget.take(bytes.min(1 << 48) * PER_FILE_BYTE + self.picture_bytes(self.options.size)))
    }

    /// Corrects a share by what the scene turned out to hold.
    pub(super) fn resize(&self, share: &mut Share, scene: &Scene) {
        let (counts, mut seen) = (scene.counts(), HashSet::new());
        let textures = scene.nodes.iter().flat_map(|node| &node.parts).flat_map(|part| part.material.maps.values());
        let images = textures.map(|texture| &texture.image).filter(|image| seen.insert(Arc::as_ptr(image)));
        let texels: u64 = images.map(|image| image.area()).sum();
        let primitives: u64 = [counts.triangles, counts.lines, counts.points].map(|n| n.min(1 << 40)).iter().sum();
        let pictures = self.picture_bytes(self.options.size.or(scene.options.size));
        share.resize(primitives * PER_PRIMITIVE + texels * PER_TEXEL + pictures);
    }

    fn picture_bytes(&self, size: Option<[u32; 2]>) -> u64 {
        let pixels = size.map_or(1 << 20, |[width, height]| u64::from(width) * u64::from(height));
        pixels * PER_PIXEL * if self.output.beside.is_empty() { 1 } else { 2 }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

    use super::*;

    #[test]
    fn shares_never_add_up_to_more_than_the_budget_unless_one_is_alone() {
        let (budget, held) = (Budget::new(10), AtomicU64::new(0));
        std::thread::scope(|scope| {
            for bytes in [3, 4, 6, 7, 25] {
                let (budget, held) = (&budget, &held);
                scope.spawn(move || {
                    for _ in 0..50 {
                        let _share = budget.take(bytes);
                        let total = held.fetch_add(bytes, SeqCst) + bytes;
                        std::thread::sleep(std::time::Duration::from_micros(50));
                        held.fetch_sub(bytes, SeqCst);
                        assert!(total <= 10 || total == bytes, "{total}");
                    }
                });
            }
        });
        assert_eq!(*budget.used(), 0);
    }

    #[test]
    fn amounts_of_memory() {
        for (text, bytes) in [("1000", 1000), ("512M", 512 << 20), ("1.5 GiB", 3 << 29), ("4gb", 4 << 30)] {
            assert_eq!(parse_memory(text), Ok(bytes));
        }
        ["", "0", "-1G", "lots", "4X", "nan"].into_iter().for_each(|text| assert!(parse_memory(text).is_err()));
    }
}
