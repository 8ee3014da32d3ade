//! Some joined items on one frame, and how a value of each gets there.

use std::rc::Rc;

use super::{
    Compiler,
    quotient::{Quantity, Quotient},
    surd::Surd,
    value::Typed,
};
use crate::{
    Error, Value, Wire,
    circuit::ONE,
    relation::{Expr, Items, Op, only},
};

#[derive(Clone)]
pub(super) struct Part {
    pub frame: usize,
    /// 1 on the rows that count.
    pub on: Wire,
    /// The conditions on [folded](Way::Folded) rows, which every term is multiplied by.
    pub factor: Wire,
    pub members: Vec<Rc<Member>>,
    /// Lists of columns in which no two rows that count are equal.
    pub keys: Vec<Vec<Expr>>,
    /// The rows of all its tables together.
    pub rows: usize,
    /// Whether no filter or constant decides which rows its frame has.
    pub is_fixed: bool,
}

pub(super) struct Member {
    pub items: Items,
    pub place: Place,
}

/// Where the columns of some items are.
pub(super) enum Place {
    /// They are signed, and the frame is their table's.
    Table,
    Values(Vec<Typed>),
    Linked(Linked),
}

/// Another part, whose rows each row looks up.
pub(super) struct Linked {
    pub part: Part,
    pub link: usize,
    pub way: Way,
    /// 1 where there is a row to be found.
    pub matched: Wire,
    /// Whether a row with none still counts, and has NULLs.
    pub is_outer: bool,
    /// What each number that is looked up is multiplied by.
    pub mask: Wire,
}

/// How a part is joined to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Way {
    /// Its key is unique, so the sum over the rows with a key is the one row's own value.
    Gathered,
    /// It is only ever summed, so a row needs just the sums over its matches.
    Folded,
    /// Both are looked up from a frame of pairs.
    Paired,
}

impl Part {
    /// All rows of a frame, with no columns yet.
    pub fn whole(frame: usize, rows: usize) -> Self {
        Self { frame, on: ONE, factor: ONE, members: vec![], keys: vec![], rows, is_fixed: false }
    }

    pub fn with(mut self, item: usize, place: Place) -> Self {
        self.members.push(Member { items: only(item), place }.into());
        self
    }

    pub fn linking(mut self, linked: Linked) -> Self {
        self.members
            .push(Member { items: linked.part.items(), place: Place::Linked(linked) }.into());
        self
    }

    pub fn items(&self) -> Items {
        self.members.iter().fold(0, |items, member| items | member.items)
    }

    pub fn folds(&self) -> impl Iterator<Item = &Linked> {
        self.linked().filter(|linked| linked.way == Way::Folded)
    }

    pub fn linked(&self) -> impl Iterator<Item = &Linked> {
        self.members.iter().filter_map(|member| match &member.place {
            Place::Linked(linked) => Some(linked),
            _ => None,
        })
    }

    pub fn place(&self, item: usize) -> Result<&Place, Error> {
        let member = self.members.iter().find(|member| member.items & only(item) != 0);
        member.map(|member| &member.place).ok_or(Error::BadFormula(
            "a subquery in FROM or a LEFT JOIN's condition reads a query around it; move that \
             condition to the WHERE of the subquery",
        ))
    }

    /// The other part in which all of `expr` can be worked out, if there is one.
    pub fn home(&self, expr: &Expr) -> Option<&Linked> {
        self.linked().next()?;
        let items = expr.items();
        self.linked().find(|linked| is_within(expr, items, linked.part.items(), linked.is_outer))
    }
}

/// Whether `expr`, which reads `items`, has the value that it has on a row of just `those`. If
/// there may be no such row, it must be NULL then.
pub(super) fn is_within(expr: &Expr, items: Items, those: Items, may_lack: bool) -> bool {
    items != 0 && items & !those == 0 && (!may_lack || is_null_on_nulls(expr))
}

fn is_null_on_nulls(expr: &Expr) -> bool {
    match expr {
        Expr::Constant(value) => *value == Value::Null,
        Expr::Column(..) => true,
        Expr::Subquery(_) | Expr::Apply(Op::IsNull | Op::Case, _) => false,
        Expr::Apply(Op::All | Op::Any, parts) => {
            !parts.is_empty() && parts.iter().all(is_null_on_nulls)
        }
        Expr::Apply(_, operands) => operands.iter().any(is_null_on_nulls),
    }
}

impl Compiler {
    /// A wire of the other part, on the rows that find it. It is 0 where an outer join finds none.
    pub(super) fn pull(&mut self, linked: &Linked, wire: Wire) -> Wire {
        let (frame, source) = (self.plan.links[linked.link].from.frame, linked.part.frame);
        if let Some(constant) = self.gates(source).as_constant(wire) {
            let found = if linked.is_outer { linked.matched } else { ONE };
            return self.gates(frame).scale(constant, found);
        }
        let pulled = match linked.way {
            Way::Paired => self.pulled(linked.link, wire),
            Way::Gathered => {
                let sum = self.sum(self.plan.links[linked.link].to, 0, wire, 1);
                self.pulled(linked.link, sum)
            }
            Way::Folded => {
                let bounds = self.gates(source).bounds(wire).or_zero();
                self.gates(frame).input(Quantity::Folded(linked.link, wire), bounds)
            }
        };
        self.gates(frame).mul(linked.mask, pulled)
    }

    /// The same for a whole value, which is NULL where an outer join finds no row.
    pub(super) fn pull_value(&mut self, linked: &Linked, value: &Typed) -> Typed {
        let (frame, source) = (self.plan.links[linked.link].from.frame, linked.part.frame);
        let needs = self.needs(source, &value.number.guards());
        let defined = self.gates(source).product(needs.iter().copied());
        let has_quotient = value.number.parts().any(|part| part.bottom != ONE);
        // A row that finds nothing has the denominator 0, even if it does not count.
        let guard = match defined == ONE && has_quotient {
            true => linked.matched,
            false => self.pull(linked, defined),
        };
        let number = value.number.mapped(|part| {
            let top = self.masked(source, part.top, &needs);
            let top = self.pull(linked, top);
            self.vanishing
                .extend((defined != ONE || linked.is_outer).then_some((frame, top, guard)));
            let bottom = if part.bottom == ONE { ONE } else { self.pull(linked, part.bottom) };
            Quotient { top, bottom, guards: [guard].into(), ..part.clone() }
        });
        Typed { kind: value.kind.clone(), number }
    }
}

impl Surd {
    pub(super) fn parts(&self) -> impl Iterator<Item = &Quotient> {
        [&self.plain].into_iter().chain(&self.roots)
    }

    pub(super) fn mapped(&self, mut change: impl FnMut(&Quotient) -> Quotient) -> Self {
        Self { plain: change(&self.plain), roots: self.roots.iter().map(change).collect() }
    }
}
