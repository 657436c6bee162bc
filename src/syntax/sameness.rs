//! Two syntax trees are equal if they say the same, wherever their parts were written.

use super::ast::{Block, Expr, Item, Name, Part, Pattern, Solve, Stmt};
use crate::runtime::stack::deeper;

macro_rules! equal_by {
    ($($node:ty: $($field:ident),+;)+) => {$(
        impl PartialEq for $node {
            fn eq(&self, other: &Self) -> bool {
                deeper(|| $(self.$field == other.$field)&&+)
            }
        }
    )+};
}

equal_by! {
    Item: kind;
    Part: name, value;
    Stmt: kind;
    Block: stmts;
    Expr: kind;
    Solve: form, option, groups, body;
    Pattern: kind;
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}
