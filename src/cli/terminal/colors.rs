//! Code in colour.

use std::ops::Range;

use crate::cli::terminal::console::Style;
use crate::syntax::tokens::tokens;
use crate::tooling::highlight::{Class, highlights};

/// With a cursor, the bracket that pairs with the one just before it stands out.
pub fn code(code: &str, cursor: Option<usize>) -> String {
    let mut pieces: Vec<_> = highlights(code).into_iter().map(|(at, it)| (at, style(it))).collect();
    pieces.extend(cursor.and_then(|cursor| opener_for(code, cursor)).map(|at| (at, Style::Yellow)));
    pieces.sort_by_key(|(at, _)| at.start);
    let (mut painted, mut done) = (String::new(), 0);
    for (at, style) in pieces {
        painted.extend([&code[done..at.start], &style.paint(&code[at.clone()])]);
        done = at.end;
    }
    painted + &code[done..]
}

fn style(class: Class) -> Style {
    match class {
        Class::Comment => Style::Dim,
        Class::Text => Style::Green,
        Class::Constant => Style::Cyan,
        Class::Keyword | Class::Kind => Style::Magenta,
        Class::Call => Style::Blue,
    }
}

fn opener_for(code: &str, cursor: usize) -> Option<Range<usize>> {
    let tokens = tokens(code);
    let closer = tokens.iter().position(|token| token.end() == cursor && token.closes())?;
    let mut depth = 1;
    let opener = tokens[..closer].iter().rfind(|token| {
        depth += i32::from(token.closes()) - i32::from(token.opens());
        depth == 0
    })?;
    Some(opener.start..opener.end())
}
