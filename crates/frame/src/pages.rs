//! Memory for large arrays.

/// The same array, which if it is large and still untouched gets huge pages where the system has them.
///
/// Faulting small pages in takes as long as decoding the texture that fills them.
#[cfg_attr(target_os = "linux", expect(unsafe_code, reason = "the advice has no safe wrapper"))]
pub fn on_huge_pages<T>(array: Vec<T>) -> Vec<T> {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let (start, length) = (array.as_ptr().cast::<u8>(), array.capacity() * size_of::<T>());
        let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
        let whole = length.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if whole > 0 {
            // SAFETY: the range lies within the array's allocation, and this advice changes none of its contents.
            unsafe { libc::madvise(start.add(skipped).cast_mut().cast(), whole, libc::MADV_HUGEPAGE) };
        }
    }
    array
}
