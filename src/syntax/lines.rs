//! Indented text. Indentation stops growing at a depth, so that a deep tree prints in linear size.

const MAX_INDENTED_DEPTH: usize = 32;

#[derive(Default)]
pub struct Lines {
    text: String,
    pub depth: usize,
}

impl Lines {
    pub fn write(&mut self, pieces: &[&str]) {
        self.text.extend(pieces.iter().copied());
    }

    /// Starts a new line.
    pub fn next(&mut self) {
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n("  ", self.depth.min(MAX_INDENTED_DEPTH)));
    }

    pub fn finish(self) -> String {
        self.text + "\n"
    }
}
