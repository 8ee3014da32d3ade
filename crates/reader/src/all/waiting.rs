//! A column's cells as text, at one byte more than each has.

/// It ends each cell. No UTF-8 contains it.
const END: u8 = 0xff;

pub struct Waiting {
    bytes: Vec<u8>,
    rows: usize,
}

impl Waiting {
    /// A column that starts with this many empty cells.
    pub fn blank(rows: usize) -> Waiting {
        Waiting { bytes: vec![END; rows], rows }
    }

    pub fn push(&mut self, cell: &str) {
        self.bytes.extend_from_slice(cell.as_bytes());
        self.bytes.push(END);
        self.rows += 1;
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        let cells = self.bytes.split(|byte| *byte == END).take(self.rows);
        cells.map(|cell| str::from_utf8(cell).expect("each cell came in as text"))
    }
}
