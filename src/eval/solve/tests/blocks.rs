//! Random `solve` blocks. Each piece of one is its text, and what it means, written in plain Rust.

use std::rc::Rc;

use num_bigint::BigInt;
use num_integer::Integer;

/// Values for `x`, `y` and `z`, for `p` and `q`, for `c`, and for the helper `h`.
pub struct Choice {
    pub numbers: [BigInt; 3],
    pub flags: [bool; 2],
    pub letter: char,
    pub helper: BigInt,
}

/// `None` stands for a bad index, a missing key or a division by zero.
type Meaning<T> = dyn Fn(&Choice) -> Option<T>;

pub struct Piece<T> {
    pub text: String,
    meaning: Rc<Meaning<T>>,
}

impl<T> Piece<T> {
    pub fn new(text: String, meaning: impl Fn(&Choice) -> Option<T> + 'static) -> Piece<T> {
        Piece { text, meaning: Rc::new(meaning) }
    }

    pub fn at(&self, choice: &Choice) -> Option<T> {
        (self.meaning)(choice)
    }
}

pub fn listed<T>(pieces: &[Piece<T>]) -> String {
    pieces.iter().map(|piece| piece.text.as_str()).collect::<Vec<_>>().join(", ")
}

pub fn all_at<T>(pieces: &[Piece<T>], choice: &Choice) -> Option<Vec<T>> {
    pieces.iter().map(|piece| piece.at(choice)).collect()
}

pub fn index<T>(mut items: Vec<T>, at: &BigInt) -> Option<T> {
    let at = i64::try_from(at).ok()?;
    let at = usize::try_from(if at < 0 { at + items.len() as i64 } else { at }).ok()?;
    (at < items.len()).then(|| items.swap_remove(at))
}

/// A function of some numbers and a limit.
type OfItems = fn(&[BigInt], BigInt) -> Option<BigInt>;

fn size(n: &BigInt) -> BigInt {
    n.magnitude().clone().into()
}

pub struct Maker {
    pub seed: u64,
    pub has_helper: bool,
    /// Whether to keep to what needs no bounds.
    pub is_unbounded: bool,
}

impl Maker {
    pub fn below(&mut self, count: usize) -> usize {
        self.seed = self
            .seed
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.seed >> 33) as usize % count
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    fn small(&mut self) -> i64 {
        self.below(9) as i64 - 4
    }

    pub fn symbol(&mut self) -> &'static str {
        self.pick(&["==", "!=", "!=", "<", "<=", ">", ">="])
    }

    /// A domain as it is written, and its values in order.
    pub fn domain(&mut self) -> (String, Vec<BigInt>) {
        let (start, len) = (self.small() - 1, 2 + self.below(4) as i64);
        match self.below(40) {
            0 => (self.pick(&["3..3", "[]"]).into(), Vec::new()),
            1..=3 => {
                let start =
                    BigInt::from(self.pick(&[1_i128 << 31, 1 << 61, (1 << 63) - 2, -(1 << 70)]));
                (format!("({start})..({start} + {len})"), (0..len).map(|n| &start + n).collect())
            }
            4..=10 => {
                let mut values = vec![start, 7, start + 1, -300, 20_000];
                values.truncate(len as usize);
                (format!("{values:?}"), values.into_iter().map(BigInt::from).collect())
            }
            _ => (
                format!("({start})..({})", start + len),
                (start..start + len).map(BigInt::from).collect(),
            ),
        }
    }

    pub fn numbers(&mut self, depth: usize) -> Vec<Piece<BigInt>> {
        (0..2 + self.below(3))
            .map(|at| if at == 0 { self.unknown(depth) } else { self.number(depth) })
            .collect()
    }

    pub fn bools(&mut self, count: usize, depth: usize) -> Vec<Piece<bool>> {
        (0..count).map(|_| self.bool(depth)).collect()
    }

    /// A number that may be known.
    pub fn number(&mut self, depth: usize) -> Piece<BigInt> {
        let n: BigInt = match self.below(40) {
            0 => BigInt::from(self.small()) << 64_u32,
            1..=11 => self.small().into(),
            _ => return self.unknown(depth),
        };
        Piece::new(format!("({n})"), move |_| Some(n.clone()))
    }

    pub fn unknown(&mut self, depth: usize) -> Piece<BigInt> {
        let Some(depth) = depth.checked_sub(1) else {
            let at = self.below(3 + usize::from(self.has_helper));
            return Piece::new(["x", "y", "z", "h"][at].into(), move |c| {
                Some(c.numbers.get(at).unwrap_or(&c.helper).clone())
            });
        };
        match self.below(10) {
            0..=1 => self.unknown(0),
            2..=5 => self.arithmetic(depth),
            6..=7 => self.function(depth),
            _ => self.choice(depth),
        }
    }

    fn arithmetic(&mut self, depth: usize) -> Piece<BigInt> {
        let symbols = ["+", "-", "+", "*", "//", "%", "&", "|", "^", "<<", ">>", "**"];
        let symbol = self.pick(if self.is_unbounded { &symbols[..6] } else { &symbols });
        let (a, mut b) = (self.unknown(depth), self.number(depth));
        if symbol == "**" || self.is_unbounded && !matches!(symbol, "+" | "-") {
            let n =
                if symbol == "**" { self.pick(&[1, 2, 2, 3]) } else { self.pick(&[-3, -2, 2, 3]) };
            b = Piece::new(format!("({n})"), move |_| Some(n.into()));
        } else if matches!(symbol, "<<" | ">>") {
            b = Piece::new(format!("({} % 3)", b.text), move |c| {
                Some(b.at(c)?.mod_floor(&3.into()))
            });
        } else if matches!(symbol, "-" | "+" | "*") {
            // Unknowns that cancel leave a known number, with which a bad index is an error.
            b = Piece::new(format!("max({}, x, z)", b.text), move |c| {
                Some(b.at(c)?.max(c.numbers[0].clone()).max(c.numbers[2].clone()))
            });
        }
        Piece::new(format!("({} {symbol} {})", a.text, b.text), move |c| {
            let (a, b) = (a.at(c)?, b.at(c)?);
            Some(match symbol {
                "//" | "%" if b == BigInt::ZERO => return None,
                "+" => a + b,
                "-" => a - b,
                "*" => a * b,
                "//" => a.div_floor(&b),
                "%" => a.mod_floor(&b),
                "&" => a & b,
                "|" => a | b,
                "^" => a ^ b,
                "<<" => a << u8::try_from(b).ok()?,
                ">>" => a >> u8::try_from(b).ok()?,
                _ => a.pow(u32::try_from(b).ok()?),
            })
        })
    }

    fn function(&mut self, depth: usize) -> Piece<BigInt> {
        let (items, limit) = (self.numbers(depth), self.small());
        let (list, first) = (listed(&items), items[0].text.clone());
        let (text, of): (String, OfItems) = match self.below(9) {
            0 => (format!("abs([{list}][0])"), |all, _| Some(size(&all[0]))),
            1 => (format!("sign([{list}][0])"), |all, _| {
                Some((all[0].cmp(&BigInt::ZERO) as i8).into())
            }),
            2 => (format!("min({list})"), |all, _| all.iter().min().cloned()),
            3 => (format!("[{list}].max()"), |all, _| all.iter().max().cloned()),
            4 => (format!("sum(v for v in [{list}] if v > {limit})"), |all, limit| {
                Some(all.iter().filter(|v| **v > limit).sum())
            }),
            5 => (format!("[{list}].count({first})"), |all, _| {
                Some(all.iter().filter(|v| **v == all[0]).count().into())
            }),
            6 => (format!("[{list}].count(v => v < {limit})"), |all, limit| {
                Some(all.iter().filter(|v| **v < limit).count().into())
            }),
            7 => (format!("max(v for v in [{list}, 5] if v != {limit})"), |all, limit| {
                all.iter().chain([&5.into()]).filter(|v| **v != limit).max().cloned()
            }),
            _ => (format!("manhattan([{list}][..2].tuple(), ({limit}, 0))"), |all, limit| {
                Some(size(&(&all[0] - limit)) + size(&all[1]))
            }),
        };
        Piece::new(text, move |c| of(&all_at(&items, c)?, limit.into()))
    }

    fn choice(&mut self, depth: usize) -> Piece<BigInt> {
        let (key, other, items, condition) =
            (self.unknown(depth), self.number(depth), self.numbers(depth), self.bool(depth));
        match self.below(7) {
            0 | 1 => Piece::new(format!("[{}][{}]", listed(&items), key.text), move |c| {
                index(all_at(&items, c)?, &key.at(c)?)
            }),
            2 => {
                Piece::new(format!("{{0: 4, 1: -1, -2: {}}}[{}]", other.text, key.text), move |c| {
                    let entries = [(0, 4.into()), (1, (-1).into()), (-2, other.at(c)?)];
                    let key = key.at(c)?;
                    entries.into_iter().find(|entry| key == entry.0.into()).map(|entry| entry.1)
                })
            }
            3 => {
                // A known coordinate that is outside would be an error.
                let row = self.unknown(depth);
                let text = format!("grid([[3, 1, 4], [-1, 5, 0]])[({}, {})]", key.text, row.text);
                Piece::new(text, move |c| {
                    let (x, y) =
                        (usize::try_from(key.at(c)?).ok()?, usize::try_from(row.at(c)?).ok()?);
                    Some((*[[3, 1, 4], [-1, 5, 0]].get(y)?.get(x)?).into())
                })
            }
            4 => Piece::new(format!("int({})", condition.text), move |c| {
                Some(u8::from(condition.at(c)?).into())
            }),
            _ => Piece::new(
                format!("(if {} {{ {} }} else {{ {} }})", condition.text, other.text, key.text),
                move |c| {
                    if condition.at(c)? { other.at(c) } else { key.at(c) }
                },
            ),
        }
    }
}
