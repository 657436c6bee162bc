//! The random bools of a block, and its statements.

use std::fmt::Write;

use num_bigint::BigInt;

use super::blocks::{Maker, Piece, all_at, index, listed};

pub fn holds<T: Ord>(symbol: &str, a: &T, b: &T) -> bool {
    match symbol {
        "==" => a == b,
        "!=" => a != b,
        "<" => a < b,
        "<=" => a <= b,
        ">" => a > b,
        _ => a >= b,
    }
}

impl Maker {
    pub fn bool(&mut self, depth: usize) -> Piece<bool> {
        let Some(depth) = depth.checked_sub(1) else {
            let at = self.below(4);
            return if at < 2 {
                Piece::new(["p", "q"][at].into(), move |c| Some(c.flags[at]))
            } else {
                self.comparison(0)
            };
        };
        match self.below(10) {
            0..=3 => self.comparison(depth + 1),
            4..=7 => self.logic(depth),
            _ => self.pattern(depth),
        }
    }

    fn comparison(&mut self, depth: usize) -> Piece<bool> {
        let (symbol, second) = (self.symbol(), self.pick(&["<", "<="]));
        let (a, b, last) =
            (self.unknown(depth), self.number(depth), self.number(depth.saturating_sub(1)));
        let (x, y, z) = (a.text.clone(), b.text.clone(), last.text.clone());
        match self.below(14) {
            0 if symbol.starts_with('<') => {
                Piece::new(format!("({x} {symbol} {y} {second} {z})"), move |c| {
                    Some(
                        holds(symbol, &a.at(c)?, &b.at(c)?)
                            && holds(second, &b.at(c)?, &last.at(c)?),
                    )
                })
            }
            1 => Piece::new(format!("(({x}, {y}) {symbol} ({z}, 1))"), move |c| {
                Some(holds(symbol, &(a.at(c)?, b.at(c)?), &(last.at(c)?, 1.into())))
            }),
            2 => Piece::new(format!("({x} in [{y}, {z}, 2])"), move |c| {
                Some([b.at(c)?, last.at(c)?, 2.into()].contains(&a.at(c)?))
            }),
            3 => Piece::new(format!("({x} not in -1..2)"), move |c| {
                Some(!((-1).into()..2.into()).contains(&a.at(c)?))
            }),
            4 => Piece::new(
                format!("(({x}, {y}) in {{(0, 1), (1, 1), (-1, 0), (0, -2)}})"),
                move |c| {
                    Some(
                        [(0, 1), (1, 1), (-1, 0), (0, -2)]
                            .map(|(x, y)| (x.into(), y.into()))
                            .contains(&(a.at(c)?, b.at(c)?)),
                    )
                },
            ),
            5 => Piece::new(format!("(c {symbol} \"abba\"[{x}])"), move |c| {
                Some(holds(symbol, &c.letter, &index("abba".chars().collect(), &a.at(c)?)?))
            }),
            6 => Piece::new(format!("({x} / 2 {symbol} {y})"), move |c| {
                Some(holds(symbol, &a.at(c)?, &(b.at(c)? * 2)))
            }),
            _ => Piece::new(format!("({x} {symbol} {y})"), move |c| {
                Some(holds(symbol, &a.at(c)?, &b.at(c)?))
            }),
        }
    }

    fn logic(&mut self, depth: usize) -> Piece<bool> {
        let (a, b, last, symbol) =
            (self.bool(depth), self.bool(depth), self.bool(depth), self.symbol());
        let (x, y, z, key) = (a.text.clone(), b.text.clone(), last.text.clone(), self.unknown(0));
        match self.below(9) {
            0 => Piece::new(format!("(not {x})"), move |c| Some(!a.at(c)?)),
            1 => Piece::new(format!("({x} and {y})"), move |c| Some(a.at(c)? && b.at(c)?)),
            2 | 3 => Piece::new(format!("({x} or {y} or {z})"), move |c| {
                Some(a.at(c)? || b.at(c)? || last.at(c)?)
            }),
            4 => Piece::new(format!("({x} {symbol} {y})"), move |c| {
                Some(holds(symbol, &a.at(c)?, &b.at(c)?))
            }),
            5 => Piece::new(format!("(if {x} {{ {y} }} else {{ {z} }})"), move |c| {
                if a.at(c)? { b.at(c) } else { last.at(c) }
            }),
            6 => Piece::new(format!("any([{x}, {y}])"), move |c| Some(a.at(c)? | b.at(c)?)),
            _ => {
                let (is_any, name) = self.pick(&[(true, "any"), (false, "all")]);
                let text =
                    format!("{name}([{x}, {y}][{} + k] for k in 0..2 if k == 0 or {z})", key.text);
                Piece::new(text, move |c| {
                    for k in 0..2 {
                        if (k == 0 || last.at(c)?)
                            && index(vec![a.at(c)?, b.at(c)?], &(key.at(c)? + k))? == is_any
                        {
                            return Some(is_any);
                        }
                    }
                    Some(!is_any)
                })
            }
        }
    }

    fn pattern(&mut self, depth: usize) -> Piece<bool> {
        let (items, on) = (self.numbers(depth), self.bools(6, 0));
        let is_distinct =
            |all: &[BigInt]| all.iter().enumerate().all(|(at, n)| !all[..at].contains(n));
        match self.below(6) {
            0 | 1 => Piece::new(format!("distinct([{}])", listed(&items)), move |c| {
                Some(is_distinct(&all_at(&items, c)?))
            }),
            2 => Piece::new(
                format!("distinct(v for v in [{}] if v > 0)", listed(&items)),
                move |c| {
                    Some(is_distinct(
                        &all_at(&items, c)?
                            .into_iter()
                            .filter(|v| *v > BigInt::ZERO)
                            .collect::<Vec<_>>(),
                    ))
                },
            ),
            3 => {
                let lengths: Vec<usize> = (0..self.below(4)).map(|_| self.below(3)).collect();
                Piece::new(format!("has_runs([{}], {lengths:?})", listed(&on)), move |c| {
                    let line: String =
                        all_at(&on, c)?.iter().map(|on| if *on { '#' } else { ' ' }).collect();
                    Some(
                        line.split_whitespace()
                            .map(str::len)
                            .eq(lengths.iter().copied().filter(|n| *n > 0)),
                    )
                })
            }
            4 => Piece::new(format!("connected([{}].chunks(3).grid())", listed(&on)), move |c| {
                let on = all_at(&on, c)?;
                // With no ring but the squares, Euler's formula counts the pieces.
                let count = |groups: &[&[usize]]| {
                    groups.iter().filter(|group| group.iter().all(|at| on[*at])).count()
                };
                let edges = count(&[&[0, 1], &[1, 2], &[3, 4], &[4, 5], &[0, 3], &[1, 4], &[2, 5]]);
                Some(
                    on.iter().filter(|on| **on).count() + count(&[&[0, 1, 3, 4], &[1, 2, 4, 5]])
                        <= edges + 1,
                )
            }),
            _ => {
                let ends = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)];
                let mut text = String::new();
                ends.iter()
                    .zip(&on)
                    .for_each(|(ends, on)| write!(text, "{ends:?}: {}, ", on.text).unwrap());
                Piece::new(format!("one_loop({{{text}}})"), move |c| {
                    let on = all_at(&on, c)?;
                    let degree = |node| {
                        ends.iter()
                            .zip(&on)
                            .filter(|((a, b), on)| **on && (*a == node || *b == node))
                            .count()
                    };
                    Some(on.contains(&true) && (0..4).all(|node| matches!(degree(node), 0 | 2)))
                })
            }
        }
    }

    /// A statement of one line, which means whether it is met.
    pub fn statement(&mut self) -> Piece<bool> {
        let (a, b, other) = (self.bool(2), self.bool(1), self.bool(1));
        if self.below(4) > 0 {
            return a;
        }
        let text = format!("if {} {{ {} }} else {{ {} }}", b.text, a.text, other.text);
        Piece::new(text, move |c| if b.at(c)? { a.at(c) } else { other.at(c) })
    }
}
