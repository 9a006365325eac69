//! Each method is held to exact arithmetic, to closed forms, or to the other method.

mod chains;
mod choice;
mod elimination;
mod exact;
mod iteration;

use super::arcs::Side;

const SIDES: [Side; 2] = [Side::Totals, Side::Visits];

fn unit(states: usize, state: usize) -> Vec<f64> {
    (0..states).map(|at| f64::from(at == state)).collect()
}

/// Zeros must be exact.
#[track_caller]
fn assert_close(values: &[f64], expected: &[f64], error: f64) {
    assert_eq!(values.len(), expected.len());
    for (index, (value, expected)) in values.iter().zip(expected).enumerate() {
        assert!(
            (value - expected).abs() <= error * expected,
            "entry {index} is {value:e}, not {expected:e} to within {error:e}"
        );
    }
}
