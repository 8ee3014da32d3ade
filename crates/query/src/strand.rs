//! Strands: the vectors, with one number for each row, that stand for a table in a proof.
//!
//! Strand 0 is `live`, which is 1 on every row. Each column then has in turn its `value`, its
//! `present` if a cell may be missing, for each digit 15 steps, and the fields of its calendar. A column's strands are all 0 on
//! a missing cell, and every strand is 0 past the last row. The `value` of hidden text is the
//! [number of its label](crate::label_number).

use std::ops::{Range, Sub};

use serde::Serialize;

use crate::{Column, Field, Schema, Table, column::hex_digits};

/// What a missing cell has in place of a digit from 0 to 15.
pub const MISSING: usize = 16;

/// The number of the strand that is 1 on every row.
pub const LIVE: usize = 0;

/// How a column's cells are cut into digits: those of the cell less the column's `min`, in base 16.
/// In the range −3 to 300, the cell 250 is `0x0fd`, which has three digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digits {
    offset: i64,
    count: u32,
}

impl Digits {
    /// Those of this column.
    pub fn of(column: &Column) -> Self {
        Self { offset: column.min, count: if column.steps { hex_digits(column.span()) } else { 0 } }
    }

    /// How many there are: at least one for a column with steps, and none without.
    pub fn count(self) -> u32 {
        self.count
    }

    /// Digit `position` of a cell, from the least significant, or [`MISSING`].
    #[inline]
    pub fn at(self, cell: Option<i64>, position: u32) -> usize {
        match cell {
            Some(value) => (value.wrapping_sub(self.offset) as u64 >> (4 * position)) as usize & 15,
            None => MISSING,
        }
    }
}

/// The numbers of the strands that stand for a schema's columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Strands {
    columns: Vec<ColumnStrands>,
    count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct ColumnStrands {
    value: usize,
    present: usize,
    first_step: usize,
    digits: Digits,
    first_field: usize,
}

impl Strands {
    /// Lays out the columns of `schema`.
    pub fn of(schema: &Schema) -> Self {
        let (mut columns, mut count) = (Vec::new(), LIVE + 1);
        for column in schema.columns() {
            let (value, digits) = (count, Digits::of(column));
            let present = if column.nullable { value + 1 } else { LIVE };
            let first_step = value + 1 + usize::from(column.nullable);
            let first_field = first_step + 15 * digits.count as usize;
            columns.push(ColumnStrands { value, present, first_step, digits, first_field });
            count = first_field + Field::signed(column).len();
        }
        Self { columns, count }
    }

    /// How many there are. They are numbered from 0.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The strand of a column's integers.
    pub fn value(&self, column: usize) -> usize {
        self.columns[column].value
    }

    /// The strand that is 1 where a column has a cell: [`LIVE`], unless one may be missing.
    pub fn present(&self, column: usize) -> usize {
        self.columns[column].present
    }

    /// The strand of one of a column's [signed](Field::signed) fields.
    pub fn field(&self, column: usize, field: Field) -> usize {
        self.columns[column].first_field + field as usize
    }

    /// The digits of a column.
    pub fn digits(&self, column: usize) -> Digits {
        self.columns[column].digits
    }

    /// The 15 steps of a digit. The `t`-th, from 1, is 1 where the digit is at least `t`.
    pub fn steps(&self, column: usize, position: u32) -> Range<usize> {
        let ColumnStrands { first_step, digits, .. } = self.columns[column];
        assert!(position < digits.count, "the column has no such digit");
        let first = first_step + 15 * position as usize;
        first..first + 15
    }

    /// The linear form that gives each row the weight of its digit, or `weights[MISSING]`, as
    /// pairs of a strand and its coefficient. No strand occurs twice.
    pub fn digit_form<W>(&self, column: usize, position: u32, weights: &[W; 17]) -> Vec<(usize, W)>
    where
        W: Copy + Sub<Output = W>,
    {
        let mut form = match self.present(column) {
            LIVE => vec![(LIVE, weights[0])],
            present => vec![(LIVE, weights[MISSING]), (present, weights[0] - weights[MISSING])],
        };
        let rises = weights.windows(2).map(|pair| pair[1] - pair[0]);
        form.extend(self.steps(column, position).zip(rises));
        form
    }
}

/// What is signed of a row. All but `Value` and `Field` are 0 or 1 on a row.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Input {
    /// 1 on every row.
    Live,
    /// This column's integer, or 0 where it is missing.
    Value(usize),
    /// 1 where this column has a cell.
    Present(usize),
    /// 1 where a digit is in a set.
    Digit {
        /// The column.
        column: usize,
        /// The digit, from the least significant.
        position: u32,
        /// Bit `d` stands for the digit `d`, and bit [`MISSING`] for a missing cell.
        set: u32,
    },
    /// 1 where this column of hidden text has one of these labels.
    Among(usize, Vec<String>),
    /// A field of this column's date, or 0 where it is missing.
    Field(usize, Field),
}

impl Input {
    /// It as a linear form in the strands: pairs of a strand and a coefficient that is not zero.
    /// A test of hidden text is none.
    pub fn form(&self, strands: &Strands) -> Option<Vec<(usize, i64)>> {
        Some(match *self {
            Self::Among(..) => return None,
            Self::Live => vec![(LIVE, 1)],
            Self::Value(column) => vec![(strands.value(column), 1)],
            Self::Field(column, field) => vec![(strands.field(column, field), 1)],
            Self::Present(column) => vec![(strands.present(column), 1)],
            Self::Digit { column, position, set } => {
                let weights = std::array::from_fn(|digit| i64::from(set >> digit & 1));
                let mut form = strands.digit_form(column, position, &weights);
                form.retain(|&(_, coefficient)| coefficient != 0);
                form
            }
        })
    }

    /// Writes its value on each row from `first_row` on, and 0 past the table's end.
    pub fn read(&self, table: &Table, first_row: usize, out: &mut [i64]) {
        let end = table.schema().rows();
        let rows = first_row.min(end)..(first_row + out.len()).min(end);
        let (out, padding) = out.split_at_mut(rows.len());
        padding.fill(0);
        let (column, if_missing) = match *self {
            Self::Live => return out.fill(1),
            Self::Value(column) => return out.copy_from_slice(&table.cells(column).values()[rows]),
            Self::Present(column) => {
                out.fill(1);
                (column, 0)
            }
            Self::Field(column, field) => {
                let tick = table.schema().columns()[column].kind.tick().expect("it has dates");
                for (out, &value) in out.iter_mut().zip(&table.cells(column).values()[rows.clone()])
                {
                    *out = field.of(value * tick);
                }
                (column, 0)
            }
            Self::Among(column, ref labels) => {
                let cells = table.cells(column);
                let ranks = labels.iter().filter_map(|it| cells.labels().binary_search(it).ok());
                let ranks: Vec<_> = ranks.map(|rank| rank as i64).collect();
                for (out, rank) in out.iter_mut().zip(&cells.values()[rows.clone()]) {
                    *out = ranks.contains(rank).into();
                }
                (column, 0)
            }
            Self::Digit { column, position, set } => {
                let digits = Digits::of(&table.schema().columns()[column]);
                for (out, &value) in out.iter_mut().zip(&table.cells(column).values()[rows.clone()])
                {
                    *out = i64::from(set >> digits.at(Some(value), position) & 1);
                }
                (column, i64::from(set >> MISSING & 1))
            }
        };
        if let Some(missing) = table.cells(column).missing() {
            for (out, &missing) in out.iter_mut().zip(&missing[rows]) {
                *out = if missing { if_missing } else { *out };
            }
        }
    }
}
