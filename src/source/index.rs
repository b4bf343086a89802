//! What it takes to turn an offset into a line and a column.

pub struct Index {
    pub line_starts: Vec<u32>,
    /// The offset of every byte that continues a character, so that finding a column takes no
    /// walk along its line.
    pub continuations: Vec<u32>,
}

impl Index {
    pub fn of(text: &[u8]) -> Self {
        let mut index = Self { line_starts: vec![0], continuations: Vec::new() };
        index.extend(0, text);
        index
    }

    /// Takes in the `text` that stands at `start`.
    pub fn extend(&mut self, start: usize, text: &[u8]) {
        self.line_starts.extend(memchr::memchr_iter(b'\n', text).map(|at| (start + at + 1) as u32));
        if text.is_ascii() {
            return;
        }
        let mut offset = start as u32;
        for chunk in text.utf8_chunks() {
            let widths = chunk.valid().chars().map(char::len_utf8).chain([chunk.invalid().len()]);
            for width in widths {
                self.continuations.extend(offset + 1..offset + width as u32);
                offset += width as u32;
            }
        }
    }
}
