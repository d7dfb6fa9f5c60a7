//! The spare capacity that Go's `append` leaves. It shows: `slice` reaches into it, and finds zero values there.

/// The sizes of the blocks that Go's allocator hands out, up to where it turns to whole pages.
const BLOCK_SIZES: [u16; 67] = [
    8, 16, 24, 32, 48, 64, 80, 96, 112, 128, 144, 160, 176, 192, 208, 224, 240, 256, 288, 320, 352, 384, 416, 448, 480,
    512, 576, 640, 704, 768, 896, 1024, 1152, 1280, 1408, 1536, 1792, 2048, 2304, 2688, 3072, 3200, 3456, 4096, 4864,
    5376, 6144, 6528, 6784, 6912, 8192, 9472, 9728, 10240, 10880, 12288, 13568, 14336, 16384, 18432, 19072, 20480,
    21760, 24576, 27264, 28672, 32768,
];
const PAGE_SIZE: usize = 8192;

/// How Go would have built a slice, which decides its capacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    /// At its final length.
    Exact,
    /// By appending one item to an exact copy of the others.
    LastAppended,
    /// By appending each item in turn, as decoders do, to an empty slice of this capacity.
    OneByOne(u8),
}

impl Growth {
    /// The capacity of a slice of `len` integers, or else of strings or interfaces.
    pub(super) fn capacity(self, len: usize, of_integers: bool) -> usize {
        let mut capacity = match self {
            Self::Exact => len,
            Self::LastAppended => len.saturating_sub(1),
            Self::OneByOne(initial) => initial.into(),
        };
        while capacity < len {
            let wanted = if capacity < 256 { (2 * capacity).max(1) } else { capacity + (capacity + 768) / 4 };
            capacity = if of_integers {
                block(wanted * 8, 0) / 8
            } else {
                block(wanted * 16, if wanted > 32 { 8 } else { 0 }) / 16
            };
        }
        capacity
    }
}

/// The usable size of the block for `bytes`. All but small blocks that hold pointers start with a header.
fn block(bytes: usize, header: usize) -> usize {
    let fitting = BLOCK_SIZES.into_iter().map(usize::from).find(|&size| size >= bytes + header);
    fitting.map_or(bytes.next_multiple_of(PAGE_SIZE), |size| size - header)
}
