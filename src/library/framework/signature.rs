//! Parameter lists, and fitting a call's arguments to one.

use smallvec::SmallVec;

#[derive(Clone, Copy, Debug)]
pub struct Parameter<'a> {
    pub name: &'a str,
    pub required: bool,
    pub by_position: bool,
    pub by_name: bool,
}

/// In a declaration, `x` is required, `x?` may be left out, `x = 1` may also be named, `x: v`
/// can only be named, and `…` takes any more.
///
/// Each parameter has the slot of its place in the list. What `…` takes gets slots at that
/// place, so the named parameters after it are counted from the end.
#[derive(Clone, Debug, Default)]
pub struct Signature<'a> {
    pub parameters: SmallVec<[Parameter<'a>; 6]>,
    pub variadic: bool,
}

/// Why a call does not fit. Arguments are counted as written.
#[derive(Clone, Debug)]
pub enum Mismatch {
    TooMany { most: usize },
    Missing { parameter: String },
    UnknownName { argument: usize },
    Repeated { argument: usize },
}

impl<'a> Signature<'a> {
    pub(super) fn parse(text: &'a str, nameable: &[&str]) -> Signature<'a> {
        let inside = text.split_once('(').and_then(|(_, rest)| rest.strip_suffix(')'));
        let mut signature = Signature::default();
        for written in inside.unwrap_or_default().split(", ").filter(|part| !part.is_empty()) {
            if written == "…" {
                signature.variadic = true;
                continue;
            }
            let (name, mark) =
                written.split_at(written.find([' ', ':', '?']).unwrap_or(written.len()));
            signature.parameters.push(Parameter {
                name,
                required: mark.is_empty(),
                by_position: !mark.starts_with(':'),
                by_name: mark.starts_with([' ', ':']) || nameable.contains(&name),
            });
        }
        signature
    }

    /// For a call with `positional` arguments and then these named ones: each argument's slot,
    /// and how many slots there are.
    pub fn bind(&self, positional: usize, names: &[&str]) -> Result<(Vec<usize>, usize), Mismatch> {
        let most = self.parameters.iter().filter(|parameter| parameter.by_position).count();
        if positional > most && !self.variadic {
            return Err(Mismatch::TooMany { most });
        }
        let extra = positional.saturating_sub(most);
        let mut slots: Vec<usize> = (0..positional).collect();
        for name in names {
            let argument = slots.len();
            let at = self.parameters.iter().position(|p| p.by_name && p.name == *name);
            let at = at.ok_or(Mismatch::UnknownName { argument })?;
            let slot = if at >= most { at + extra } else { at };
            if slots.contains(&slot) {
                return Err(Mismatch::Repeated { argument });
            }
            slots.push(slot);
        }
        let mut after_positional = self.parameters.iter().enumerate().skip(positional);
        match after_positional.find(|(at, p)| p.required && !slots[positional..].contains(at)) {
            Some((_, parameter)) => Err(Mismatch::Missing { parameter: parameter.name.into() }),
            None => Ok((slots, self.parameters.len() + extra)),
        }
    }
}

/// `function` is how a sentence names it.
pub fn mismatch_message(
    function: &str,
    mismatch: &Mismatch,
    positional: usize,
    names: &[&str],
) -> String {
    match mismatch {
        Mismatch::TooMany { most: 0 } => {
            format!("{function} takes no arguments, but is given {positional}")
        }
        Mismatch::TooMany { most: 1 } => {
            format!("{function} takes 1 argument, but is given {positional}")
        }
        Mismatch::TooMany { most } => {
            format!("{function} takes {most} arguments, but is given {positional}")
        }
        Mismatch::Missing { parameter } => {
            format!("{function} needs an argument for `{parameter}`")
        }
        Mismatch::UnknownName { argument } => {
            format!(
                "{function} has no argument that can be named `{}`",
                names[argument - positional]
            )
        }
        Mismatch::Repeated { argument } => {
            format!("{function} is given `{}` twice", names[argument - positional])
        }
    }
}
