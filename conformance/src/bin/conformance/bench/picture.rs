//! A bar chart of the times, on a linear scale from zero.

use std::fmt::{Error, Write};

use super::Row;

const WIDTH: usize = 760;
const LEFT: usize = 190;
const LONGEST_BAR: f64 = 480.0;
const TOP: usize = 44;
const ROW_HEIGHT: usize = 40;
const HELM_COLOUR: &str = "#8c959f";
const WHELM_COLOUR: &str = "#0969da";

pub(super) fn draw(rows: &[Row], helm_version: &str) -> Result<String, Error> {
    let scale = LONGEST_BAR / rows.iter().map(|row| row.helm.max(row.whelm)).fold(0.0, f64::max);
    let (mut svg, height) = (String::new(), TOP + ROW_HEIGHT * rows.len());
    writeln!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13">"#
    )?;
    writeln!(svg, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
    writeln!(
        svg,
        r#"<text x="{LEFT}" y="24" font-weight="bold">One render as a cold process: Helm {helm_version} (grey) and whelm (blue)</text>"#
    )?;
    for (row, top) in rows.iter().zip((TOP..).step_by(ROW_HEIGHT)) {
        let name = row.name.replace('&', "&amp;").replace('<', "&lt;");
        writeln!(svg, r#"<text x="{}" y="{}" text-anchor="end">{name}</text>"#, LEFT - 10, top + 19)?;
        let faster = format!("{:.1} ms, {:.0}x faster", row.whelm, row.helm / row.whelm);
        let bars =
            [(top, row.helm, HELM_COLOUR, format!("{:.0} ms", row.helm)), (top + 16, row.whelm, WHELM_COLOUR, faster)];
        for (y, time, colour, label) in bars {
            let length = time * scale;
            writeln!(svg, r#"<rect x="{LEFT}" y="{y}" width="{length:.1}" height="14" fill="{colour}"/>"#)?;
            writeln!(svg, r#"<text x="{:.0}" y="{}">{label}</text>"#, LEFT as f64 + length + 6.0, y + 12)?;
        }
    }
    Ok(svg + "</svg>\n")
}
