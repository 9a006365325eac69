//! Products of dense blocks.

use nalgebra::{DMatrixView, DMatrixViewMut};
use rayon::prelude::*;

/// With a side shorter than this, packing the operands costs more than it saves.
const THINNEST_PACKED: usize = 6;
/// The multiply-adds from which packing pays.
const SMALLEST_PACKED: usize = 1_500;
/// The multiply-adds from which threads pay.
const SMALLEST_SHARED: usize = 1 << 22;
/// The most rows of a product that one thread takes at a time.
const BAND: usize = 512;
/// Each band packs all of the right factor, which fewer rows would not repay.
const NARROWEST_BAND: usize = 64;

/// A matrix within a slice, with contiguous rows or columns.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    data: &'a [f64],
    rows: usize,
    columns: usize,
    row_step: usize,
    column_step: usize,
}

impl<'a> Block<'a> {
    /// A matrix whose rows start `stride` apart.
    pub fn new(data: &'a [f64], rows: usize, columns: usize, stride: usize) -> Self {
        Self { data, rows, columns, row_step: stride, column_step: 1 }
    }

    pub fn transposed(self) -> Self {
        Self {
            data: self.data,
            rows: self.columns,
            columns: self.rows,
            row_step: self.column_step,
            column_step: self.row_step,
        }
    }

    /// The rows must be contiguous.
    pub fn row(self, row: usize) -> &'a [f64] {
        debug_assert_eq!(self.column_step, 1);
        &self.data[row * self.row_step..][..self.columns]
    }

    fn band(self, first: usize, most_rows: usize) -> Self {
        Self {
            data: &self.data[first * self.row_step..],
            rows: most_rows.min(self.rows - first),
            ..self
        }
    }

    fn view(self) -> DMatrixView<'a, f64, nalgebra::Dyn, nalgebra::Dyn> {
        let (rows, columns) = (self.rows, self.columns);
        DMatrixView::from_slice_with_strides(
            self.data,
            rows,
            columns,
            self.row_step,
            self.column_step,
        )
    }
}

/// Adds `left * right` to the matrix whose rows start `stride` apart in `target`.
///
/// Either the rows of `right` are contiguous, or its columns and the rows of `left` are.
pub fn add_product(target: &mut [f64], stride: usize, left: Block, right: Block) {
    let work = left.rows * left.columns * right.columns;
    if work >= SMALLEST_SHARED {
        let band = left.rows.div_ceil(2 * left.rows.div_ceil(2 * BAND)).max(NARROWEST_BAND);
        let bands = target.par_chunks_mut(band * stride);
        let bands = bands.take(left.rows.div_ceil(band)).enumerate();
        bands.for_each(|(index, target)| {
            add_product_here(target, stride, left.band(index * band, band), right);
        });
    } else if work > 0 {
        add_product_here(target, stride, left, right);
    }
}

fn add_product_here(target: &mut [f64], stride: usize, left: Block, right: Block) {
    let (rows, inner, columns) = (left.rows, left.columns, right.columns);
    if rows.min(inner).min(columns) >= THINNEST_PACKED && rows * inner * columns >= SMALLEST_PACKED
    {
        // nalgebra's matrices go by columns, so it is given the transposed product.
        let mut target =
            DMatrixViewMut::from_slice_with_strides_mut(target, columns, rows, 1, stride);
        let (left, right) = (left.transposed().view(), right.transposed().view());
        target.gemm(1.0, &right, &left, 1.0);
        return;
    }
    for row in 0..rows {
        let target = &mut target[row * stride..][..columns];
        if right.column_step == 1 {
            for index in 0..inner {
                let factor = left.data[row * left.row_step + index * left.column_step];
                add_multiple(target, factor, right.row(index));
            }
        } else {
            for (column, entry) in target.iter_mut().enumerate() {
                *entry += dot(left.row(row), right.transposed().row(column));
            }
        }
    }
}

#[inline]
pub fn add_multiple(target: &mut [f64], factor: f64, source: &[f64]) {
    if factor != 0.0 {
        for (entry, value) in target.iter_mut().zip(source) {
            *entry += factor * value;
        }
    }
}

/// The slices must be equally long. Four running sums let the compiler use vector instructions.
#[inline]
pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<4>(), right.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (left, right) in left.iter().zip(right) {
        for lane in 0..4 {
            sums[lane] += left[lane] * right[lane];
        }
    }
    let sum = (sums[0] + sums[2]) + (sums[1] + sums[3]);
    std::iter::zip(left_rest, right_rest).fold(sum, |sum, (left, right)| sum + left * right)
}

/// Makes a buffer hold that many zeros.
pub fn zeroed(buffer: &mut Vec<f64>, length: usize) -> &mut [f64] {
    buffer.clear();
    buffer.resize(length, 0.0);
    buffer
}
