//! Writes a syntax tree on one line, with parentheses round every node.

use crate::syntax::ast::{
    Arg, Block, Clause, Domain, Entry, Expr, ExprKind, Item, ItemKind, Literal, Name, Param, Part,
    Pattern, PatternKind, PatternPiece, Script, Solve, Stmt, StmtKind, TemplatePiece,
};

pub fn script(script: &Script) -> String {
    joined(&script.items, "; ", item)
}

fn joined<T>(things: &[T], between: &str, write: impl Fn(&T) -> String) -> String {
    things.iter().map(write).collect::<Vec<_>>().join(between)
}

fn node(words: &[&str]) -> String {
    let words: Vec<&str> = words.iter().copied().filter(|word| !word.is_empty()).collect();
    format!("({})", words.join(" "))
}

fn item(item: &Item) -> String {
    let part = |part: &Part| node(&["part", &part.name, &expr(&part.value)]);
    match &item.kind {
        ItemKind::Stmt(statement) => stmt(statement),
        ItemKind::Part(answer) => part(answer),
        ItemKind::Param(param) => node(&["param", param.name.text(), &expr(&param.value)]),
        ItemKind::Show { title, value } => node(&["show", title, &expr(value)]),
        ItemKind::Use { path } => node(&["use", path]),
        ItemKind::Example(example) => node(&[
            "example",
            example.name.as_deref().unwrap_or_default(),
            &joined(&example.settings, " ", |s| format!("{}={}", s.name.text(), expr(&s.value))),
            &joined(&example.parts, " ", part),
        ]),
    }
}

fn stmt(stmt: &Stmt) -> String {
    match &stmt.kind {
        StmtKind::Expr(value) => expr(value),
        StmtKind::Let { mutable, pattern: left, value } => {
            node(&[if *mutable { "var" } else { "let" }, &pattern(left), &expr(value)])
        }
        StmtKind::Assign { target, op, value } => {
            node(&[&expr(target), &format!("{}=", op.map_or("", |op| op.symbol())), &expr(value)])
        }
        StmtKind::Fn(function) => node(&[
            if function.memo { "memo" } else { "fn" },
            function.name.text(),
            &params(&function.params),
            &expr(&function.body),
        ]),
        StmtKind::For { pattern: left, items, body } => {
            node(&["for", &pattern(left), &expr(items), &block(body)])
        }
        StmtKind::While { condition, body } => node(&["while", &expr(condition), &block(body)]),
        StmtKind::Objective { maximize, value } => {
            node(&[if *maximize { "Max" } else { "Min" }, &expr(value)])
        }
    }
}

fn block(block: &Block) -> String {
    format!("{{{}}}", joined(&block.stmts, "; ", stmt))
}

fn params(params: &[Param]) -> String {
    let param = |param: &Param| {
        let default = param.default.as_ref().map(|value| format!("={}", expr(value)));
        let var = if param.mutable { "var:" } else { "" };
        format!("{var}{}{}", pattern(&param.pattern), default.unwrap_or_default())
    };
    format!("<{}>", joined(params, " ", param))
}

fn args(args: &[Arg]) -> String {
    joined(args, " ", |arg| match &arg.name {
        Some(name) => format!("{}:{}", name.text(), expr(&arg.value)),
        None => expr(&arg.value),
    })
}

fn literal(literal: &Literal) -> String {
    match literal {
        Literal::None => "none".to_owned(),
        Literal::Bool(value) => value.to_string(),
        Literal::Number(number) => number.to_string(),
        Literal::Text(text) => format!("{text:?}"),
    }
}

pub fn expr(whole: &Expr) -> String {
    let all = |items: &[Expr]| joined(items, " ", expr);
    let maybe = |value: Option<&Expr>| value.map(expr).unwrap_or_default();
    match &whole.kind {
        ExprKind::Literal(value) => literal(value),
        ExprKind::Name(name) => name.text().to_owned(),
        ExprKind::Template(pieces) => node(&["f", &joined(pieces, " ", template_piece)]),
        ExprKind::Tuple(items) => node(&["tuple", &all(items)]),
        ExprKind::List(items) => node(&["list", &all(items)]),
        ExprKind::Set(items) => node(&["set", &all(items)]),
        ExprKind::Record(given) => node(&["record", &fields(given)]),
        ExprKind::Update { base, fields: given } => node(&["update", &expr(base), &fields(given)]),
        ExprKind::Merge(entries) => node(&["merge", &joined(entries, " ", entry)]),
        ExprKind::Spread(items) => node(&["spread", &expr(items)]),
        ExprKind::Is { subject, pattern: right } => node(&[&expr(subject), "is", &pattern(right)]),
        ExprKind::Dict(entries) => {
            node(&["dict", &joined(entries, " ", |(k, v)| format!("{}:{}", expr(k), expr(v)))])
        }
        ExprKind::Comprehension(c) => {
            node(&[&format!("{:?}", c.collect), &expr(&c.item), &joined(&c.clauses, " ", clause)])
        }
        ExprKind::Range { start, end, inclusive } => {
            let dots = if *inclusive { "..=" } else { ".." };
            node(&[&maybe(start.as_deref()), dots, &maybe(end.as_deref())])
        }
        ExprKind::Negate(operand) => node(&["-", &expr(operand)]),
        ExprKind::Not(operand) => node(&["not", &expr(operand)]),
        ExprKind::Binary { op, left, right } => node(&[&expr(left), op.symbol(), &expr(right)]),
        ExprKind::And(left, right) => node(&[&expr(left), "and", &expr(right)]),
        ExprKind::Or(left, right) => node(&[&expr(left), "or", &expr(right)]),
        ExprKind::Compare { first, links } => node(&[
            &expr(first),
            &joined(links, " ", |(op, right)| format!("{} {}", op.symbol(), expr(right))),
        ]),
        ExprKind::Lambda { params: head, body } => node(&[&params(head), "=>", &expr(body)]),
        ExprKind::Call { callee, args: given } => node(&["call", &expr(callee), &args(given)]),
        ExprKind::Method { receiver, name, args: given } => {
            node(&[&format!(".{}", name.text()), &expr(receiver), &args(given)])
        }
        ExprKind::Index { base, index } => format!("{}[{}]", expr(base), expr(index)),
        ExprKind::Field { base, name } => format!("{}.{}", expr(base), name.text()),
        ExprKind::Optional(base) => format!("{}?", expr(base)),
        ExprKind::OptionalChain(chain) => node(&["chain", &expr(chain)]),
        ExprKind::Block(body) => block(body),
        ExprKind::If { branches, otherwise } => node(&[
            "if",
            &joined(branches, " ", |(test, body)| format!("{} {}", expr(test), block(body))),
            &otherwise.as_ref().map(block).unwrap_or_default(),
        ]),
        ExprKind::Match { subject, arms } => node(&[
            "match",
            &expr(subject),
            &joined(arms, " ", |arm| {
                node(&[&pattern(&arm.pattern), &maybe(arm.guard.as_ref()), "->", &expr(&arm.body)])
            }),
        ]),
        ExprKind::Solve(problem) => solve(problem),
        ExprKind::Return(value) => node(&["return", &maybe(value.as_deref())]),
        ExprKind::Break => "break".to_owned(),
        ExprKind::Continue => "continue".to_owned(),
    }
}

fn fields(fields: &[(Name, Expr)]) -> String {
    joined(fields, " ", |(name, value)| format!("{}:{}", name.text(), expr(value)))
}

fn entry(entry: &Entry) -> String {
    match entry {
        Entry::Pair(key, value) => format!("{}:{}", expr(key), expr(value)),
        Entry::Spread(dict) => expr(dict),
    }
}

fn template_piece(piece: &TemplatePiece) -> String {
    match piece {
        TemplatePiece::Text(text) => format!("{text:?}"),
        TemplatePiece::Hole(value) => expr(value),
        TemplatePiece::Formatted(value, format) => format!("{}:{format:?}", expr(value)),
    }
}

fn clause(clause: &Clause) -> String {
    match clause {
        Clause::For { pattern: left, items } => node(&["for", &pattern(left), &expr(items)]),
        Clause::If(condition) => node(&["if", &expr(condition)]),
        Clause::Let { pattern: left, value } => node(&["let", &pattern(left), &expr(value)]),
    }
}

fn solve(solve: &Solve) -> String {
    let groups = joined(&solve.groups, " ", |group| {
        let unknowns = joined(&group.unknowns, ",", |(name, length)| match length {
            Some(length) => format!("{}[{}]", name.text(), expr(length)),
            None => name.text().to_owned(),
        });
        match &group.domain {
            Domain::Range(range) => format!("{unknowns}:{}", expr(range)),
            domain => format!("{unknowns}:{domain:?}"),
        }
    });
    let option = solve.option.as_ref().map_or(String::new(), |it| format!(":{}", expr(it)));
    node(&["solve", &format!("{:?}{option}", solve.form), &groups, &block(&solve.body)])
}

fn pattern(whole: &Pattern) -> String {
    match &whole.kind {
        PatternKind::Ignore => "Ignore".to_owned(),
        PatternKind::Name(name) => name.text().to_owned(),
        PatternKind::Inout(name) => format!("inout:{}", name.text()),
        PatternKind::Literal(value) => literal(value),
        PatternKind::Either(choices) => node(&[&joined(choices, " | ", pattern)]),
        PatternKind::Sequence(items) => format!("[{}]", joined(items, " ", pattern)),
        PatternKind::Rest(name) => format!("..{}", name.as_ref().map_or("", Name::text)),
        PatternKind::Record(fields) => {
            node(&[&joined(fields, " ", |(name, p)| format!("{}:{}", name.text(), pattern(p)))])
        }
        PatternKind::Template(pieces) => node(&[
            "f",
            &joined(pieces, " ", |piece| match piece {
                PatternPiece::Text(text) => format!("{text:?}"),
                PatternPiece::Hole { name, kind } => {
                    format!("{}:{kind:?}", name.as_ref().map_or("", Name::text))
                }
            }),
        ]),
    }
}
