//! Shows where two outputs part, in a few lines however long they are.

use similar::TextDiff;

const LINES: usize = 12;
const COLUMNS: usize = 100;

pub fn describe(expected: &[u8], found: &[u8]) -> String {
    let same = expected.iter().zip(found).take_while(|(a, b)| a == b).count();
    let line = memchr::memchr_iter(b'\n', &expected[..same]).count();
    let column = same - memchr::memrchr(b'\n', &expected[..same]).map_or(0, |end| end + 1);
    let excerpt = |text: &[u8]| -> Vec<String> {
        let lines = text.split_inclusive(|&byte| byte == b'\n').skip(line.saturating_sub(2));
        lines.take(LINES).map(|line| clip(line, column.saturating_sub(COLUMNS / 2))).collect()
    };
    let (expected, found) = (excerpt(expected), excerpt(found));
    let [expected, found] =
        [&expected, &found].map(|lines| Vec::from_iter(lines.iter().map(String::as_str)));
    let mut text = format!("from line {}, byte {} (- expected, + found):", line + 1, column + 1);
    for change in TextDiff::from_slices(&expected, &found).iter_all_changes() {
        text += &format!("\n{} {}", change.tag(), change.value());
    }
    text
}

/// The part of a line that starts at byte `first`, with every byte visible.
fn clip(line: &[u8], first: usize) -> String {
    let first = if line.len() <= COLUMNS { 0 } else { first.min(line.len()) };
    let end = line.len().min(first + COLUMNS);
    let dots = |cut: bool| if cut { "..." } else { "" };
    format!("{}{}{}", dots(first > 0), line[first..end].escape_ascii(), dots(end < line.len()))
}

/// The start of what a command wrote, safe to show on a terminal.
pub fn excerpt(text: &[u8]) -> String {
    let text = String::from_utf8_lossy(&text[..text.len().min(LINES * COLUMNS * 2)]);
    let plain = anstream::adapter::strip_str(&text).to_string();
    plain.lines().take(LINES).collect::<Vec<_>>().join("\n")
}
