//! Two instructions that portable Rust cannot ask for.

/// Bytes in a line of the cache.
pub(crate) const LINE: usize = 64;

/// Starts to fetch memory that will soon be needed. It is only a hint: any address will do, and on
/// other processors it does nothing.
#[inline(always)]
pub(crate) fn prefetch(address: usize) {
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "it speeds up the benchmark of 1,024,000 grazers")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither faults nor reads for the program.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(std::ptr::without_provenance(address));
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// The index need not be in range.
#[inline(always)]
pub(crate) fn prefetch_item<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index).addr();
    prefetch(address);
    // One that is larger than its alignment may lie across two lines.
    if size_of::<T>() > align_of::<T>() {
        prefetch(address.wrapping_add(size_of::<T>() - 1));
    }
}

/// The top bit of each byte.
#[inline(always)]
pub(crate) fn top_bits(bytes: [u8; 16]) -> u16 {
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "it speeds up the `grazers` benchmark")]
    // SAFETY: every x86-64 processor has SSE2, and the load may be unaligned and is of 16 bytes.
    unsafe {
        use std::arch::x86_64::{_mm_loadu_si128, _mm_movemask_epi8};
        _mm_movemask_epi8(_mm_loadu_si128(bytes.as_ptr().cast())) as u16
    }
    #[cfg(not(target_arch = "x86_64"))]
    bytes.iter().rfold(0, |bits, byte| bits << 1 | u16::from(byte >> 7))
}
