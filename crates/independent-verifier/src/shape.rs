//! What a query and its answer reduce to: a `shape` of `sumcheck.cddl`.

use bls12_381::Scalar;

use crate::{
    Checked, Input,
    curve::decode_scalar,
    file::{Item, SHAPE, decode},
    schema::FIELDS,
};

/// A query and its answer. It is the verifier's own statement, so **it is trusted**: nothing here
/// reads the answer or shows that the shape means what the query says, and an index out of range
/// panics.
#[derive(Clone, Debug)]
pub struct Reduction {
    /// The digest of the query.
    pub query_digest: [u8; 32],
    /// `cbor(answer)`.
    pub answer: Vec<u8>,
    /// `cbor(shape)`.
    pub shape: Vec<u8>,
}

impl Reduction {
    pub(crate) fn answer_digest(&self) -> [u8; 32] {
        blake3::hash(&self.answer).into()
    }
}

pub struct Shape {
    pub frames: Vec<Frame>,
    pub columns: Vec<Column>,
    pub zeros: Vec<usize>,
}

pub struct Frame {
    pub size: usize,
    pub table: Option<usize>,
    pub is_direct: bool,
    pub live: usize,
    pub total: usize,
}

pub struct Column {
    pub frame: usize,
    pub stage: usize,
    pub gate: Gate,
}

/// Operands are indices of earlier columns.
pub enum Gate {
    Signed(Input),
    KeyDigit { column: usize, position: u32, place: u64 },
    Advice,
    Public(Vec<Scalar>),
    KeyPowers(Vec<u64>),
    Ones,
    Numbers,
    RowPowers,
    Linear(Vec<(Scalar, usize)>),
    Fold { challenge: usize, terms: Vec<(u64, usize)> },
    Product(usize, usize),
}

impl Shape {
    pub fn read(bytes: &[u8]) -> Checked<Self> {
        let value = decode(bytes)?;
        let [frames, columns, zeros] = Item(&value).fields(["frames", "columns", "zeros"])?;
        Ok(Self {
            frames: frames.list(Frame::read)?,
            columns: columns.list(Column::read)?,
            zeros: zeros.list(Item::integer)?,
        })
    }

    /// The index of each needed column, ascending.
    pub fn needed(&self) -> Vec<usize> {
        let mut is_needed = vec![false; self.columns.len()];
        let marked = self.frames.iter().flat_map(|frame| [frame.live, frame.total]);
        marked.chain(self.zeros.iter().copied()).for_each(|index| is_needed[index] = true);
        for (index, column) in self.columns.iter().enumerate().rev() {
            if is_needed[index] {
                column.gate.operands().into_iter().for_each(|operand| is_needed[operand] = true);
            }
        }
        (0..self.columns.len()).filter(|&index| is_needed[index]).collect()
    }

    /// `d`.
    pub fn degree(&self) -> usize {
        let mut degrees: Vec<usize> = Vec::new();
        for Column { frame, gate, .. } in &self.columns {
            let own = gate.operands().into_iter().filter(|&it| self.columns[it].frame == *frame);
            let of_operands = own.map(|operand| degrees[operand]);
            degrees.push(match gate {
                Gate::Linear(_) | Gate::Fold { .. } => of_operands.max().unwrap_or(0),
                Gate::Product(..) => of_operands.sum(),
                _ => 1,
            });
        }
        let summed = self.frames.iter().filter(|frame| !frame.is_direct);
        summed.map(|frame| degrees[frame.total]).fold(1, usize::max)
    }
}

impl Frame {
    fn read(item: Item) -> Checked<Self> {
        let [size, table, direct, live, total] =
            item.fields(["size", "table", "direct", "live", "total"])?;
        Ok(Self {
            size: size.integer()?,
            table: table.unless_null().map(Item::integer).transpose()?,
            is_direct: direct.boolean()?,
            live: live.integer()?,
            total: total.integer()?,
        })
    }
}

impl Column {
    fn read(item: Item) -> Checked<Self> {
        let [frame, stage, gate] = item.tuple()?;
        Ok(Self { frame: frame.integer()?, stage: stage.integer()?, gate: Gate::read(gate)? })
    }
}

impl Gate {
    fn read(item: Item) -> Checked<Self> {
        let (name, content) = item.choice()?;
        Ok(match name {
            "signed" => Self::Signed(input(content)?),
            "key-digit" => {
                let [column, position, place] = content.tuple()?;
                let (column, position) = (column.integer()?, position.integer()?);
                Self::KeyDigit { column, position, place: place.integer()? }
            }
            "advice" => Self::Advice,
            "public" => Self::Public(content.list(scalar)?),
            "key-powers" => Self::KeyPowers(content.list(Item::integer)?),
            "ones" => Self::Ones,
            "numbers" => Self::Numbers,
            "row-powers" => Self::RowPowers,
            "linear" => Self::Linear(terms(content, scalar)?),
            "fold" => {
                let [challenge, list] = content.tuple()?;
                Self::Fold { challenge: challenge.integer()?, terms: terms(list, Item::integer)? }
            }
            "product" => {
                let [left, right] = content.tuple()?;
                Self::Product(left.integer()?, right.integer()?)
            }
            _ => return Err(SHAPE),
        })
    }

    fn operands(&self) -> Vec<usize> {
        match self {
            Self::Linear(terms) => terms.iter().map(|term| term.1).collect(),
            Self::Fold { terms, .. } => terms.iter().map(|term| term.1).collect(),
            Self::Product(left, right) => vec![*left, *right],
            _ => Vec::new(),
        }
    }
}

fn scalar(item: Item) -> Checked<Scalar> {
    decode_scalar(*item.array()?)
}

/// Pairs of a weight and an operand.
fn terms<'a, T>(list: Item<'a>, read: impl Fn(Item<'a>) -> Checked<T>) -> Checked<Vec<(T, usize)>> {
    list.list(|term| {
        let [weight, operand] = term.tuple()?;
        Ok((read(weight)?, operand.integer()?))
    })
}

fn input(item: Item) -> Checked<Input> {
    Ok(match item.choice()? {
        ("live", _) => Input::Live,
        ("value", column) => Input::Value(column.integer()?),
        ("present", column) => Input::Present(column.integer()?),
        ("digit", digit) => Input::Digit {
            column: digit.number("column")?,
            position: digit.number("position")?,
            set: digit.number("set")?,
        },
        ("field", content) => {
            let [column, name] = content.tuple()?;
            let name = name.text()?;
            let place = FIELDS.iter().position(|field| *field == name).ok_or(SHAPE)?;
            Input::Field(column.integer()?, place)
        }
        _ => return Err(SHAPE),
    })
}
