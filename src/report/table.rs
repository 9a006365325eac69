//! A titled table that fits a terminal.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, presets};

use super::words::grouped;
use crate::number::coarse;

/// How much room a report has.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// Columns of the terminal. Long names wrap.
    pub width: u16,
    /// The most rows of a table.
    pub rows: usize,
}

pub(super) struct Table<'a> {
    pub title: &'a str,
    /// Columns of names, and then of figures.
    pub names: &'a [&'a str],
    pub figures: &'a [&'a str],
}

impl Table<'_> {
    /// Shows the items with the highest `score`, the highest first. Ties keep their order.
    pub fn render<'i, T: 'i>(
        &self,
        items: impl IntoIterator<Item = &'i T>,
        score: impl Fn(&T) -> f64,
        cells: impl Fn(&T) -> Vec<String>,
        layout: Layout,
    ) -> String {
        let mut ranked: Vec<(f64, usize, &T)> = items
            .into_iter()
            .enumerate()
            .map(|(place, item)| (coarse(score(item)), place, item))
            .collect();
        let (all, order) = (ranked.len(), |a: &(f64, usize, &T), b: &(f64, usize, &T)| {
            b.0.total_cmp(&a.0).then(a.1.cmp(&b.1))
        });
        if layout.rows < all {
            ranked.select_nth_unstable_by(layout.rows, order);
            ranked.truncate(layout.rows);
        }
        ranked.sort_by(order);

        let mut table = comfy_table::Table::new();
        table
            .load_style(presets::NOTHING)
            .set_content_arrangement(ContentArrangement::Dynamic)
            .set_width(layout.width);
        table.set_header([self.names, self.figures].concat());
        table.add_rows(ranked.iter().map(|&(_, _, item)| cells(item)));
        for (place, column) in table.column_iter_mut().enumerate() {
            column.set_padding((2, 0));
            if place >= self.names.len() {
                column
                    .set_constraint(ColumnConstraint::ContentWidth)
                    .set_cell_alignment(CellAlignment::Right);
            }
        }
        let extent = match ranked.len() < all {
            true => format!(" ({} of {})", ranked.len(), grouped(all as u64)),
            false => String::new(),
        };
        format!("\n{}{extent}\n{}\n", self.title, table.trim_fmt())
    }
}
