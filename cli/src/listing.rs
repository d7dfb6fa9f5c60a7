//! Lists in the forms that Helm prints: a table, JSON or YAML.

use anyhow::Result;
use serde::Serialize;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::output;

/// The values of `--output`.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Table,
    Json,
    Yaml,
}

impl Format {
    /// Prints `items`, or what `table` gives for people.
    pub fn print(self, items: &impl Serialize, table: impl FnOnce() -> String) -> Result<()> {
        match self {
            Self::Table => output::print(table()),
            Self::Json => output::print(whelm_repo::to_json(items)? + "\n"),
            Self::Yaml => output::print(whelm_repo::to_yaml(items)?),
        }
    }
}

/// Pads every cell to its column and puts tabs between them. Cells wider than `widest` are cut, unless that is 0.
pub fn table<const N: usize>(rows: &[[&str; N]], widest: usize) -> String {
    let limit = if widest == 0 { usize::MAX } else { widest };
    let width_of = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0).min(limit);
    let widths: [usize; N] = std::array::from_fn(width_of);
    let line = |row: &[&str; N]| row.iter().zip(widths).map(|(cell, width)| fit(cell, width)).collect::<Vec<_>>();
    rows.iter().map(|row| line(row).join("\t") + "\n").collect()
}

fn fit(cell: &str, width: usize) -> String {
    if let Some(spare) = width.checked_sub(cell.width()) {
        return format!("{cell}{}", " ".repeat(spare));
    }
    let mut used = "...".len();
    let kept = cell.chars().take_while(|c| {
        used += c.width().unwrap_or(0);
        used <= width
    });
    kept.chain("...".chars()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn cells_are_padded_and_cut() {
        assert_eq!(super::table(&[["A", "B"], ["日本", "0123456789"]], 8), "A   \tB       \n日本\t01234...\n");
    }
}
