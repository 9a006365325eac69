//! Text that is prepared once for each state or event, so that writing a step only copies.

use crate::model::Names;

/// Copying this many bytes and dropping the excess is faster than copying a varying number.
const BLOCK: usize = 32;

/// Where a piece is.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    start: usize,
    length: usize,
}

pub(super) struct Pieces {
    /// Padded, so that a block can be read from the start of any piece.
    bytes: Vec<u8>,
    pieces: Vec<Piece>,
}

impl Pieces {
    /// One piece for each name, as `render` appends it.
    pub fn new(names: &Names, render: impl Fn(&str, &mut Vec<u8>)) -> Self {
        let mut bytes = Vec::new();
        let piece = |name| {
            let start = bytes.len();
            render(name, &mut bytes);
            Piece { start, length: bytes.len() - start }
        };
        let pieces = names.iter().map(piece).collect();
        bytes.extend([0; BLOCK]);
        Self { bytes, pieces }
    }

    pub fn get(&self, id: u32) -> &[u8] {
        let Piece { start, length } = self.pieces[id as usize];
        &self.bytes[start..start + length]
    }

    #[inline(always)]
    pub fn append(&self, id: u32, out: &mut Vec<u8>) {
        let Piece { start, length } = self.pieces[id as usize];
        if length <= BLOCK {
            let end = out.len() + length;
            out.extend_from_slice(&self.bytes[start..start + BLOCK]);
            out.truncate(end);
        } else {
            out.extend_from_slice(&self.bytes[start..start + length]);
        }
    }
}
