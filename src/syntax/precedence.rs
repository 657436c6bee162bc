//! The operators, and how tightly each binds.

use super::ast::{BinaryOp, CompareOp};
use super::grammar::{Pair, Rule};

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Any,
    Or,
    And,
    Not,
    Compare,
    Coalesce,
    Range,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Negate,
    Power,
}

#[derive(Clone, Copy)]
pub enum Infix {
    Or,
    And,
    Compare(CompareOp),
    Is,
    Range,
    Binary(BinaryOp),
}

impl Infix {
    pub fn of(pair: &Pair<'_>) -> Option<Infix> {
        match pair.as_rule() {
            Rule::range => return Some(Infix::Range),
            Rule::is_test => return Some(Infix::Is),
            Rule::infix => {}
            _ => return None,
        }
        Some(match pair.as_str() {
            "or" => Infix::Or,
            "and" => Infix::And,
            "==" => Infix::Compare(CompareOp::Equal),
            "!=" => Infix::Compare(CompareOp::NotEqual),
            "<" => Infix::Compare(CompareOp::Less),
            "<=" => Infix::Compare(CompareOp::LessOrEqual),
            ">" => Infix::Compare(CompareOp::Greater),
            ">=" => Infix::Compare(CompareOp::GreaterOrEqual),
            "in" => Infix::Compare(CompareOp::In),
            other => binary_op(other).map_or(Infix::Compare(CompareOp::NotIn), Infix::Binary),
        })
    }

    pub fn level(self) -> Level {
        match self {
            Infix::Or => Level::Or,
            Infix::And => Level::And,
            Infix::Compare(_) | Infix::Is => Level::Compare,
            Infix::Range => Level::Range,
            Infix::Binary(op) => match op {
                BinaryOp::Coalesce => Level::Coalesce,
                BinaryOp::BitOr => Level::BitOr,
                BinaryOp::BitXor => Level::BitXor,
                BinaryOp::BitAnd => Level::BitAnd,
                BinaryOp::ShiftLeft | BinaryOp::ShiftRight => Level::Shift,
                BinaryOp::Add | BinaryOp::Subtract => Level::Sum,
                BinaryOp::Multiply
                | BinaryOp::Divide
                | BinaryOp::FloorDivide
                | BinaryOp::Modulo => Level::Product,
                BinaryOp::Power => Level::Power,
            },
        }
    }
}

pub fn binary_op(symbol: &str) -> Option<BinaryOp> {
    Some(match symbol {
        "??" => BinaryOp::Coalesce,
        "|" => BinaryOp::BitOr,
        "^" => BinaryOp::BitXor,
        "&" => BinaryOp::BitAnd,
        "<<" => BinaryOp::ShiftLeft,
        ">>" => BinaryOp::ShiftRight,
        "+" => BinaryOp::Add,
        "-" => BinaryOp::Subtract,
        "*" => BinaryOp::Multiply,
        "/" => BinaryOp::Divide,
        "//" => BinaryOp::FloorDivide,
        "%" => BinaryOp::Modulo,
        "**" => BinaryOp::Power,
        _ => return None,
    })
}

/// `None` for what is no operator between operands.
pub fn level(pair: &Pair<'_>) -> Option<Level> {
    Infix::of(pair).map(Infix::level)
}
