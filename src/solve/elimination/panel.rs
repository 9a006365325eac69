//! Block elimination of some pivots P of a front, and its reversal.
//!
//! With R the rest of the front, a panel stores three non-negative matrices:
//!
//! - `stay` = (I - Q_PP)^-1, the visits to P before a walk leaves P;
//! - `onward` = `stay` Q_PR, where it then arrives;
//! - `inward` = Q_RP, stored transposed.
//!
//! An explicit inverse is safe here, because no sum that uses it can cancel.

use super::dense::{Block, add_multiple, add_product, zeroed};
use crate::solve::Unsolved;

/// A smaller pivot may have lost digits to underflow.
const SMALLEST_PIVOT: f64 = 1e-300;
/// Up to this many multiply-adds, `onward` comes with the inversion instead of from a product.
const LARGEST_UNBLOCKED: usize = 2_000;

/// The shape of a panel. Rows of the front, and those stored, end with a column for exits.
#[derive(Clone, Copy)]
pub struct Panel {
    /// The row of its first pivot in the front.
    pub first: usize,
    /// The number of pivots.
    pub width: usize,
    /// The number of rows of the front after the pivots.
    pub rest: usize,
}

/// The stored matrices of a panel.
pub struct Parts<'a> {
    pub stay: Block<'a>,
    pub onward: Block<'a>,
    pub inward: Block<'a>,
}

impl Panel {
    /// The panels of a front. Wide ones make better products, but cost more to invert.
    #[inline]
    pub fn split(pivots: usize, size: usize) -> impl DoubleEndedIterator<Item = Self> {
        // Powers of two, as a division for every small front would show in a solve.
        let shift = match size {
            0..128 => 4,
            128..512 => 5,
            512..1280 => 6,
            1280..3072 => 7,
            _ => 8,
        };
        (0..(pivots + (1 << shift) - 1) >> shift).map(move |index| {
            let first = index << shift;
            let width = (pivots - first).min(1 << shift);
            let rest = size - first - width;
            Self { first, width, rest }
        })
    }

    pub fn size(self) -> usize {
        self.width + self.rest
    }

    /// The numbers that it stores.
    pub fn stored(self) -> usize {
        self.width * (self.size() + 1 + self.rest)
    }

    /// The numbers that the front's earlier panels store: its first rows and columns.
    pub fn offset(self) -> usize {
        self.first * (self.first + 2 * self.size() + 1)
    }

    /// `stored` starts with this panel's numbers.
    #[inline]
    pub fn parts(self, stored: &[f64]) -> Parts<'_> {
        let Self { width, rest, .. } = self;
        let stride = self.size() + 1;
        Parts {
            stay: Block::new(stored, width, width, stride),
            onward: Block::new(&stored[width..], width, rest, stride),
            inward: Block::new(&stored[width * stride..], width, rest, rest),
        }
    }

    /// Fills `stored`, which holds zeros, and reroutes the rest of the front around the pivots.
    /// The diagonal of the front is never read. O(width size^2).
    pub fn eliminate(self, front: &mut [f64], stored: &mut [f64]) -> Result<(), Unsolved> {
        let Self { first, width, rest } = self;
        let (stride, length) = (first + self.size() + 1, self.size() + 1);
        let (pivot_rows, rest_rows) = front[first * stride..].split_at_mut(width * stride);
        let (rows, inward) = stored.split_at_mut(width * length);

        if width * width * rest <= LARGEST_UNBLOCKED {
            for pivot in 0..width {
                let source = &pivot_rows[pivot * stride + first..][..length];
                rows[pivot * length..][..length].copy_from_slice(source);
            }
            gauss_jordan(rows, width, length)?;
        } else {
            // Inverting needs only the total that leaves the panel from each pivot.
            let mut stay = Vec::with_capacity(width * (width + 1));
            for row in pivot_rows.chunks_exact(stride) {
                let (within, beyond) = row[first..].split_at(width);
                stay.extend_from_slice(within);
                stay.push(beyond.iter().sum());
            }
            gauss_jordan(&mut stay, width, width + 1)?;
            let stay = Block::new(&stay, width, width, width + 1);
            for pivot in 0..width {
                rows[pivot * length..][..width].copy_from_slice(stay.row(pivot));
            }
            let beyond = Block::new(&pivot_rows[first + width..], width, rest + 1, stride);
            add_product(&mut rows[width..], length, stay, beyond);
        }

        if rest > 0 {
            for row in 0..rest {
                for (pivot, &value) in rest_rows[row * stride + first..][..width].iter().enumerate()
                {
                    inward[pivot * rest + row] = value;
                }
            }
            let inward = Block::new(inward, width, rest, rest).transposed();
            let onward = Block::new(&rows[width..], width, rest + 1, length);
            add_product(&mut rest_rows[first + width..], stride, inward, onward);
        }
        Ok(())
    }

    /// Takahashi's equations: extends N from the rest of a front to the pivots, whose rows and
    /// columns hold zeros. O(width size^2).
    pub fn extend_inverse(self, inverse: &mut [f64], parts: &Parts, scratch: &mut Vec<f64>) {
        let Self { first, width, rest } = self;
        let stride = first + self.size() + 1;
        let (pivot_rows, rest_rows) = inverse[first * stride..].split_at_mut(width * stride);
        for pivot in 0..width {
            pivot_rows[pivot * stride + first..][..width].copy_from_slice(parts.stay.row(pivot));
        }
        if rest == 0 {
            return;
        }
        let known = Block::new(&rest_rows[first + width..], rest, rest, stride);
        add_product(&mut pivot_rows[first + width..], stride, parts.onward, known);

        // N_RP = N_RR Q_RP stay, transposed so that the long side is contiguous.
        let (entering, columns) = zeroed(scratch, 2 * width * rest).split_at_mut(width * rest);
        add_product(entering, rest, parts.stay.transposed(), parts.inward);
        let entering = Block::new(entering, width, rest, rest);
        add_product(columns, rest, entering, known.transposed());
        for row in 0..rest {
            for (pivot, entry) in rest_rows[row * stride + first..][..width].iter_mut().enumerate()
            {
                *entry = columns[pivot * rest + row];
            }
        }
        let columns = Block::new(columns, width, rest, rest).transposed();
        add_product(&mut pivot_rows[first..], stride, parts.onward, columns);
    }
}

/// Gauss-Jordan elimination with GTH pivots: turns the rows [Q_PP Q_PR] into [stay onward].
fn gauss_jordan(rows: &mut [f64], width: usize, length: usize) -> Result<(), Unsolved> {
    for pivot in 0..width {
        let (above, from_pivot) = rows.split_at_mut(pivot * length);
        let (row, below) = from_pivot.split_at_mut(length);
        let leaving: f64 = row[pivot + 1..].iter().sum();
        if !(SMALLEST_PIVOT..f64::INFINITY).contains(&leaving) {
            return Err(Unsolved::OutOfRange);
        }
        row[pivot] = 1.0;
        row.iter_mut().for_each(|entry| *entry /= leaving);
        let reroute = |others: &mut [f64], count: usize| {
            for index in 0..count {
                let other = &mut others[index * length..][..length];
                let factor = std::mem::take(&mut other[pivot]);
                add_multiple(other, factor, row);
            }
        };
        reroute(above, pivot);
        reroute(below, width - pivot - 1);
    }
    Ok(())
}
