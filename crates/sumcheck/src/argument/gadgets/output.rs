//! That each output of a row is the one that the answer prints.
//!
//! The answer has a fraction `p/q` in lowest terms, and the row has `a/b` with `b ≠ 0`. So
//! `a·q = b·p` shows it, and shows neither `a` nor `b`. That equation must hold over the integers:
//! in the field, a long enough `q` meets it for any fraction. For NULL, `p` and `q` are 0.

use hs_core::BigInt;
use hs_query::{Value, plan::Ending};

use crate::argument::lowering::{Lowering, ViewId};

/// `rows` has one for each row of the view, and has passed `Query::results`.
pub(crate) fn require_outputs(
    lowering: &mut Lowering<'_>,
    view: ViewId,
    ending: &Ending,
    rows: &[Vec<Value>],
) {
    let frame = lowering.views[view].frame;
    for (index, output) in ending.outputs.iter().enumerate() {
        let defined = lowering.column(view, output.defined);
        let (a, b) = (lowering.int(view, output.top), lowering.int(view, output.bottom));
        let shape = &mut lowering.shape;
        let fraction =
            |row: &Vec<Value>| output.fraction(&row[index]).expect("the row was checked").into();
        let (tops, bottoms): (Vec<BigInt>, Vec<BigInt>) = rows.iter().map(fraction).unzip();

        let printed = bottoms.iter().map(|bottom| u64::from(*bottom != BigInt::ZERO).into());
        let printed = shape.public(frame, printed.collect());
        let difference = shape.sub(defined, printed);
        shape.require_zero("an output is NULL just if it is printed so", difference);

        let (p, q) = (shape.int_public(frame, &tops), shape.int_public(frame, &bottoms));
        let (left, right) = (shape.int_mul(&a, &q), shape.int_mul(&b, &p));
        shape.require_equal("an output is as it is printed", &left, &right);
    }
}

#[cfg(all(test, feature = "prover"))]
mod tests {
    use hs_query::BigRational;

    use super::*;
    use crate::tests::{
        forge::NONE,
        sql::{Story, number},
    };

    #[test]
    fn an_output_is_neither_misstated_nor_called_null() {
        let printing = |sql: &str, value: Value| {
            let mut story = Story::of(sql);
            story.rows[0][0] = value;
            story.broken(&[])
        };
        let thirds = |top: i32| Value::Number(BigRational::new(top.into(), 3.into()));
        let average = "SELECT avg(pay) FROM t WHERE name = 'Di'";
        assert_eq!(printing(average, thirds(121)), NONE);
        assert_eq!(printing(average, thirds(122)), ["an output is as it is printed"]);
        assert_eq!(printing(average, Value::Null), ["an output is NULL just if it is printed so"]);
        // With no rows, 0·q = 0·p for any fraction.
        let of_nothing = "SELECT avg(pay) FROM t WHERE name = 'Zoe'";
        assert_eq!(printing(of_nothing, number(7)), ["an output is NULL just if it is printed so"]);
    }
}
