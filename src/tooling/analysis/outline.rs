//! What a script holds at its top level.

use std::ops::Range;

use super::Analysis;
use crate::syntax::ast::{Item, ItemKind, Stmt, StmtKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Function,
    Variable,
    Constant,
    Field,
    Keyword,
    /// A part or a show.
    Output,
    Example,
}

pub struct Symbol {
    pub name: String,
    pub kind: Kind,
    /// All of its statement.
    pub range: Range<usize>,
    pub name_range: Range<usize>,
}

impl Analysis {
    pub fn symbols(&self) -> Vec<Symbol> {
        let globals =
            self.declarations.iter().filter(|it| it.scope.is_none() && self.is_own(&it.name));
        let named = globals.filter_map(|declaration| {
            let name_range = declaration.name.range();
            let items = &self.script.items;
            let item =
                items.get(items.partition_point(|item| item.span.range().end < name_range.end))?;
            let kind = match &item.kind {
                ItemKind::Stmt(Stmt { kind: StmtKind::Fn(_), .. }) => Kind::Function,
                ItemKind::Stmt(Stmt { kind: StmtKind::Let { mutable: true, .. }, .. }) => {
                    Kind::Variable
                }
                _ => Kind::Constant,
            };
            Some(Symbol {
                name: declaration.name.text().into(),
                kind,
                range: item.span.range(),
                name_range,
            })
        });
        let mut symbols: Vec<_> =
            named.chain(self.script.items.iter().filter_map(titled)).collect();
        symbols.sort_by_key(|symbol| symbol.name_range.start);
        symbols
    }
}

fn titled(item: &Item) -> Option<Symbol> {
    let (keyword, title, kind) = match &item.kind {
        ItemKind::Part(part) => ("part", Some(&part.name), Kind::Output),
        ItemKind::Show { title, .. } => ("show", Some(title), Kind::Output),
        ItemKind::Example(example) => ("example", example.name.as_ref(), Kind::Example),
        _ => return None,
    };
    let range = item.span.range();
    let name = title.map_or(keyword.into(), |title| format!("{keyword} {title}"));
    Some(Symbol { name, kind, name_range: range.start..range.start + keyword.len(), range })
}
