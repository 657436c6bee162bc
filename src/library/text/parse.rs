//! Reading the value that a literal or JSON spells, without running any code.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::engine::number::{Num, is_minus};
use crate::library::framework::{Arg, Blamed, Builtin, Text, builtin};
use crate::runtime::limits::{MAX_NESTING, poll};
use crate::runtime::stack::deeper;
use crate::value::arithmetic::{limited, scaled, spelt};
use crate::value::{Dict, Fault, FieldName, Range, Record, Result, Set, Value};

pub static BUILTINS: &[Builtin] = &[builtin!("parse(text)", parse)
    .doc(
        "The value that a literal or JSON spells. It runs no code, reads every number exactly, \
        and takes brackets up to 200 deep.",
    )
    .example(r#""[1, [2.5], {\"a\": null}]".parse()"#, r#"[1, [5/2], {"a": none}]"#)];

fn parse(Arg { value: whole, slot }: Arg<Text>) -> Result<Value> {
    let mut reader = Reader { whole: whole.value, rest: whole.text, depth: 0 };
    let value = reader.value().blame(slot)?;
    match reader.peek() {
        None => Ok(value),
        Some(_) => Err(reader.expected("the end of the text").argument(slot)),
    }
}

struct Reader<'a> {
    whole: &'a Value,
    rest: &'a str,
    depth: usize,
}

impl<'a> Reader<'a> {
    /// The next byte that is not white space.
    fn peek(&mut self) -> Option<u8> {
        self.rest = self.rest.trim_ascii_start();
        self.rest.bytes().next()
    }

    /// Takes `sign` if it stands right here.
    fn touches(&mut self, sign: &str) -> bool {
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    /// Takes `sign` if it comes next after any white space.
    fn takes(&mut self, sign: &str) -> bool {
        self.peek();
        self.touches(sign)
    }

    fn need(&mut self, sign: &str) -> Result<()> {
        if self.takes(sign) { Ok(()) } else { Err(self.expected(&format!("`{sign}`"))) }
    }

    fn take_while(&mut self, fits: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.find(|c| !fits(c)).unwrap_or(self.rest.len()));
        taken
    }

    #[cold]
    fn expected(&self, wanted: &str) -> Fault {
        let found = match self.rest.chars().next() {
            Some(c) => format!("{:?}", Value::from(c)),
            None => "the end of the text".into(),
        };
        self.fault(&format!("expected {wanted}, found {found}"))
    }

    #[cold]
    fn fault(&self, reason: &str) -> Fault {
        let text = self.whole.as_str().unwrap_or_default();
        let at = text.len() - self.rest.len();
        let end = at + self.rest.chars().next().map_or(0, char::len_utf8);
        let fault = Fault::new(format!("this text spells no value: {reason}"));
        match self.whole.origin() {
            Some(origin) => fault.in_data(&origin.part(at..end), "here"),
            None => {
                fault.detail(format!("at index {} of {:?}", text[..at].chars().count(), self.whole))
            }
        }
    }

    fn value(&mut self) -> Result<Value> {
        poll()?;
        if self.is_at_number() {
            return self.number_or_range();
        }
        match self.peek() {
            Some(b'"') => self.text(),
            Some(b'[') => self.nested(Reader::list),
            Some(b'(') => self.nested(Reader::tuple_or_record),
            Some(b'{') => self.nested(Reader::set_or_dict),
            _ => self.named(),
        }
    }

    fn name(&mut self) -> &'a str {
        self.peek();
        self.take_while(|c| c.is_alphanumeric() || c == '_')
    }

    fn named(&mut self) -> Result<Value> {
        let start = self.rest;
        match self.name() {
            "none" | "null" => Ok(Value::None),
            "true" => Ok(Value::True),
            "false" => Ok(Value::False),
            "set" if self.takes("(") && self.takes(")") => Ok(Set::default().into()),
            "r" if self.touches("\"") => {
                let raw = self.take_while(|c| c != '"');
                self.need("\"").map(|()| self.whole.piece(raw))
            }
            name => {
                self.rest = start;
                let fault = self.expected("a value");
                let wants_quotes = !name.is_empty() || start.starts_with('\'');
                Err(if wants_quotes { fault.hint("a text stands in double quotes") } else { fault })
            }
        }
    }

    /// Reads what follows an opening bracket.
    fn nested(&mut self, read: fn(&mut Self) -> Result<Value>) -> Result<Value> {
        if self.depth == MAX_NESTING {
            return Err(self.fault(&format!("its brackets pass the limit of {MAX_NESTING} deep")));
        }
        self.rest = &self.rest[1..];
        self.depth += 1;
        let value = deeper(|| read(self));
        self.depth -= 1;
        value
    }

    /// After an item: whether another follows. If not, it takes the closing bracket.
    fn goes_on(&mut self, close: &str) -> Result<bool> {
        let comma = self.takes(",");
        match self.takes(close) {
            false if !comma => Err(self.expected(&format!("`,` or `{close}`"))),
            closed => Ok(!closed),
        }
    }

    fn items(&mut self, first: Value, close: &str) -> Result<Vec<Value>> {
        let mut items = vec![first];
        while self.goes_on(close)? {
            items.push(self.value()?);
        }
        Ok(items)
    }

    fn list(&mut self) -> Result<Value> {
        if self.takes("]") {
            return Ok(Vec::new().into());
        }
        let first = self.value()?;
        Ok(self.items(first, "]")?.into())
    }

    fn tuple_or_record(&mut self) -> Result<Value> {
        if self.takes(")") {
            return Ok(Value::tuple([]));
        }
        let start = self.rest;
        let is_record = !self.name().is_empty() && self.takes(":");
        self.rest = start;
        if is_record {
            return self.record();
        }
        let first = self.value()?;
        if self.takes(")") { Ok(first) } else { Ok(Value::tuple(self.items(first, ")")?)) }
    }

    fn record(&mut self) -> Result<Value> {
        let (mut names, mut values, mut seen) = (Vec::new(), SmallVec::new(), FxHashSet::default());
        loop {
            let (start, name) = (self.rest.trim_ascii_start(), self.name());
            if !name.starts_with(|c: char| !c.is_numeric()) || !seen.insert(name) {
                self.rest = start;
                return Err(self.expected("the name of a new field"));
            }
            self.need(":")?;
            names.push(FieldName::new(name));
            values.push(self.value()?);
            if !self.goes_on(")")? {
                return Ok(Record::new(names.into(), values).into());
            }
        }
    }

    fn set_or_dict(&mut self) -> Result<Value> {
        let mut dict = Dict::default();
        if self.takes("}") {
            return Ok(dict.into());
        }
        let mut key = self.value()?;
        if self.peek() != Some(b':') {
            return Ok(Set::of(self.items(key, "}")?)?.into());
        }
        loop {
            self.need(":")?;
            dict.insert(key, self.value()?)?;
            if !self.goes_on("}")? {
                return Ok(dict.into());
            }
            key = self.value()?;
        }
    }

    fn number_or_range(&mut self) -> Result<Value> {
        let number = self.number()?;
        if self.takes("/") {
            let (start, divisor) = (self.rest, self.number()?);
            if divisor.is_zero() {
                self.rest = start;
                return Err(self.fault("it divides by zero"));
            }
            return Ok(limited(&number / &divisor)?.into());
        }
        if !(number.is_whole() && self.touches("..")) {
            return Ok(number.into());
        }
        let inclusive = self.touches("=");
        if !inclusive && !self.is_at_number() {
            return Ok(Range::new(number, None).into());
        }
        let (start, end) = (self.rest, self.number()?);
        if !end.is_whole() {
            self.rest = start;
            return Err(self.fault("a range ends at an int"));
        }
        Ok(Range::new(number, Some(&end + &Num::Small(inclusive.into()))).into())
    }

    fn is_at_number(&mut self) -> bool {
        self.peek().is_some_and(|byte| byte.is_ascii_digit()) || self.rest.starts_with(is_minus)
    }

    fn touches_minus(&mut self) -> bool {
        self.rest.strip_prefix(is_minus).map(|rest| self.rest = rest).is_some()
    }

    fn number(&mut self) -> Result<Num> {
        self.peek();
        let negative = self.touches_minus();
        let size = if self.touches("0x") {
            self.digits(16)?.0
        } else if self.touches("0b") {
            self.digits(2)?.0
        } else {
            self.decimal()?
        };
        Ok(if negative { -&size } else { size })
    }

    fn decimal(&mut self) -> Result<Num> {
        let mut number = self.digits(10)?.0;
        if !self.rest.starts_with("..") && self.touches(".") {
            let (fraction, places) = self.digits(10)?;
            number = limited(&number + &scaled(fraction, Num::Small(-(places as i64)))?)?;
        }
        if self.touches("e") || self.touches("E") {
            let negative = !self.touches("+") && self.touches_minus();
            let tens = self.digits(10)?.0;
            number = scaled(number, if negative { -&tens } else { tens })?;
        }
        Ok(number)
    }

    /// The number that a run of digits spells, and how many they are.
    fn digits(&mut self, base: u32) -> Result<(Num, usize)> {
        if !self.rest.starts_with(|c: char| c.is_digit(base)) {
            return Err(self.expected("a digit"));
        }
        let written = self.take_while(|c| c.is_digit(base) || c == '_');
        if written.contains('_') {
            let digits = written.replace('_', "");
            return Ok((spelt(&digits, base)?, digits.len()));
        }
        Ok((spelt(written, base)?, written.len()))
    }

    fn text(&mut self) -> Result<Value> {
        let opening = self.rest;
        self.touches("\"");
        let mut unescaped = String::new();
        loop {
            poll()?;
            let plain = self.take_while(|c| c != '"' && c != '\\');
            if self.touches("\"") {
                let is_plain = unescaped.is_empty();
                return Ok(if is_plain {
                    self.whole.piece(plain)
                } else {
                    (unescaped + plain).into()
                });
            }
            if self.rest.is_empty() {
                self.rest = opening;
                return Err(self.fault("this quote is never closed"));
            }
            let backslash = self.rest;
            let Some(escaped) = self.escape() else {
                self.rest = backslash;
                return Err(self.fault("this escape stands for no character"));
            };
            unescaped.push_str(plain);
            unescaped.push(escaped);
        }
    }

    fn escape(&mut self) -> Option<char> {
        let letter = self.rest.get(1..2)?;
        self.rest = &self.rest[2..];
        match letter {
            "n" => Some('\n'),
            "t" => Some('\t'),
            "r" => Some('\r'),
            "b" => Some('\u{8}'),
            "f" => Some('\u{c}'),
            "\\" | "\"" | "/" => letter.chars().next(),
            "u" if self.touches("{") => {
                let code = u32::from_str_radix(self.take_while(|c| c.is_ascii_hexdigit()), 16);
                char::from_u32(code.ok()?).filter(|_| self.touches("}"))
            }
            "u" => {
                // JSON writes a character past U+FFFF as two halves.
                let first = self.code_unit()?;
                let is_half = (0xd800..0xdc00).contains(&first);
                let second = if is_half && self.touches("\\u") { self.code_unit() } else { None };
                char::decode_utf16([first].into_iter().chain(second)).next()?.ok()
            }
            _ => None,
        }
    }

    fn code_unit(&mut self) -> Option<u16> {
        let (digits, rest) = self.rest.split_at_checked(4)?;
        self.rest = rest;
        u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
    }
}
