//! The top level of a file: its names, parts, params, examples and `use`s.

use super::names::{Binding, Visibility};
use super::patterns::{Declare, each_name};
use super::{Act, Context, Example, Loader, Pass, Role, Step, Usage};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{FnId, Function, Kind, Memo, Node, Pattern, VarId};
use crate::library;
use crate::runtime::limits::MAX_NESTING;
use crate::runtime::stack::deeper;
use crate::syntax::ast::{self, Item, ItemKind, Name, StmtKind};
use crate::syntax::parse;
use rustc_hash::FxHashMap;

impl Pass<'_> {
    /// The steps of the main script, or of a file that it uses.
    pub(super) fn file(
        &mut self,
        script: &ast::Script,
        load: &mut Loader,
        is_main: bool,
    ) -> Vec<Step> {
        let mut used = Vec::new();
        for item in &script.items {
            if let ItemKind::Use { path } = &item.kind {
                used.push(self.use_file(path, &item.span, load));
            }
        }
        let mut used = used.into_iter();
        let (mut steps, functions) = self.declare_top_level(script, is_main);
        let mut functions = functions.into_iter();
        for (i, item) in script.items.iter().enumerate() {
            match &item.kind {
                ItemKind::Use { .. } => steps.extend(used.next().unwrap_or_default()),
                ItemKind::Param(setting) => steps.push(self.param(setting, is_main)),
                ItemKind::Stmt(stmt) => {
                    match &stmt.kind {
                        StmtKind::Fn(decl) => {
                            functions.next().into_iter().for_each(|id| self.fn_body(id, decl));
                        }
                        StmtKind::Expr(expr) if i + 1 == script.items.len() && is_main => {
                            steps.push(self.value_step(Role::Result, expr));
                        }
                        StmtKind::Expr(_) if i + 1 == script.items.len() => {}
                        _ => steps.push(self.step(Role::Statement, &stmt.span, |pass| {
                            match &stmt.kind {
                                StmtKind::Let { mutable, pattern, value } => pass.let_statement(
                                    pattern,
                                    value,
                                    Declare::Global(*mutable),
                                    &stmt.span,
                                ),
                                _ => pass.statement(stmt, Usage::Dropped),
                            }
                        })),
                    }
                }
                ItemKind::Part(part) if is_main => steps.push(self.part(part)),
                ItemKind::Show { title, value } if is_main => {
                    steps.push(self.value_step(Role::Show(title.clone()), value));
                }
                ItemKind::Part(_) | ItemKind::Show { .. } | ItemKind::Example(_) => {}
            }
        }
        if is_main {
            self.check_parts_differ(script.items.iter().filter_map(|item| match &item.kind {
                ItemKind::Part(part) => Some(part),
                _ => None,
            }));
            for item in &script.items {
                if let ItemKind::Example(example) = &item.kind {
                    self.example(example, &item.span, &steps);
                }
            }
        }
        steps
    }

    fn step(&mut self, role: Role, span: &Span, body: impl FnOnce(&mut Self) -> Node) -> Step {
        let is_statement = matches!(role, Role::Statement);
        let code = Function { is_step: true, is_statement, ..Function::default() };
        let code = self.tables().new_function(code);
        self.context = Context::of(code, Visibility::Earlier);
        let body = self.scoped(body);
        self.unit.bodies.push((code, body));
        Step { role, code, span: span.clone() }
    }

    pub(super) fn value_step(&mut self, role: Role, value: &ast::Expr) -> Step {
        self.step(role, &value.span, |pass| pass.expr(value))
    }

    fn part(&mut self, part: &ast::Part) -> Step {
        let role = Role::Part(part.name.clone());
        self.step(role, &part.name_span, |pass| pass.returnable(&part.value))
    }

    fn param(&mut self, setting: &ast::Setting, is_main: bool) -> Step {
        let ast::Setting { name, value } = setting;
        if name.text() == "input" {
            let error = Diagnostic::error("`input` cannot be a param").at(&name.0);
            self.report(
                error
                    .hint("an example sets it with `input = …`, and a run with its INPUT argument"),
            );
        }
        let mut step = self.value_step(Role::Statement, value);
        let var = self.declare_global(name, false);
        if is_main {
            step.role = Role::Param(name.text().into(), var);
        } else if let Some((_, body)) = self.unit.bodies.last_mut() {
            *body = Kind::Let(Pattern::bind(var, &name.0), Box::new(body.take())).at(&name.0);
        }
        step
    }

    /// Makes a top-level variable visible from here on.
    pub(super) fn declare_global(&mut self, name: &Name, mutable: bool) -> VarId {
        let text = name.text();
        self.note(name, Act::Declares);
        let var = self.file.later.remove(text).and_then(|(binding, _)| binding.var());
        let var = var.unwrap_or_else(|| self.global_named(text));
        let variable = &mut self.tables()[var];
        (variable.mutable, variable.function) = (mutable, None);
        self.file.own.insert(text.into(), Binding::Variable { var, mutable });
        var
    }

    /// A name declared again in the REPL keeps its slot, so that functions see the new value.
    fn global_named(&mut self, name: &str) -> VarId {
        let known =
            self.file.own.get(name).or(self.file.later.get(name).map(|(binding, _)| binding));
        known
            .and_then(|binding| binding.var())
            .unwrap_or_else(|| self.tables().new_variable(name, None, false))
    }

    /// Gives the steps that must run first, and the function of each `fn` in order.
    fn declare_top_level(&mut self, script: &ast::Script, is_main: bool) -> (Vec<Step>, Vec<FnId>) {
        let (mut steps, mut functions) = (Vec::new(), Vec::new());
        let mut seen = FxHashMap::default();
        for Item { kind, span } in &script.items {
            let mut variables = Vec::new();
            let mut mutable = false;
            match kind {
                ItemKind::Param(setting) => variables.push(&setting.name),
                ItemKind::Stmt(ast::Stmt {
                    kind: StmtKind::Let { pattern, mutable: is_var, .. },
                    ..
                }) => {
                    each_name(pattern, &mut |name| variables.push(name));
                    mutable = *is_var;
                }
                ItemKind::Stmt(ast::Stmt { kind: StmtKind::Fn(decl), .. }) => {
                    self.check_first_declaration(&decl.name, &mut seen);
                    functions.push(self.declare_top_level_fn(decl, &mut steps));
                }
                _ => {}
            }
            if mutable && !is_main {
                let error =
                    Diagnostic::error("a file brought in by `use` cannot have a top-level `var`");
                self.report(error.at(span).hint("make it a `let`, or move it into a function"));
            }
            variables.sort_by_key(|name| name.text());
            variables.dedup_by_key(|name| name.text());
            for name in variables {
                self.check_first_declaration(name, &mut seen);
                let var = self.global_named(name.text());
                self.tables()[var].mutable |= mutable;
                // Above its `let`, a script means the library's, whatever the REPL had so named.
                if self.resolver.is_loading && library::overloads(name.text()).next().is_some() {
                    self.file.own.remove(name.text());
                }
                self.record(|it| it.declare_global(name, Binding::fixed(var)));
                self.file.later.insert(
                    name.text().into(),
                    (Binding::Variable { var, mutable }, name.0.clone()),
                );
            }
        }
        (steps, functions)
    }

    fn declare_top_level_fn(&mut self, decl: &ast::FnDecl, steps: &mut Vec<Step>) -> FnId {
        let function = self.new_fn(decl, decl.memo.then_some(Memo::TopLevel));
        let Name(span) = &decl.name;
        let binding = if self.resolver.interactive {
            self.note(&decl.name, Act::Declares);
            let var = self.global_named(span.text());
            let variable = &mut self.tables()[var];
            (variable.mutable, variable.function) = (false, Some(function));
            let store = Kind::Closure(function).at(span).named(var);
            steps.push(self.step(Role::Statement, span, |_| store));
            Binding::Replaceable(var)
        } else {
            Binding::Function(function)
        };
        self.record(|it| it.declare_global(&decl.name, binding));
        self.file.own.insert(span.text().into(), binding);
        function
    }

    fn check_first_declaration<'s>(
        &mut self,
        name: &'s Name,
        seen: &mut FxHashMap<&'s str, &'s Span>,
    ) {
        if let Some(first) = seen.insert(name.text(), &name.0)
            && !self.resolver.interactive
        {
            self.report(
                declared_twice(name, first)
                    .hint("pick another name, or declare a `var` and assign to it"),
            );
        }
    }

    fn check_parts_differ<'s>(&mut self, parts: impl Iterator<Item = &'s ast::Part>) {
        let mut seen = FxHashMap::default();
        for part in parts {
            if let Some(first) = seen.insert(&part.name, &part.name_span) {
                let error = Diagnostic::error(format!("there are two parts named {}", part.name));
                self.report(error.label(&part.name_span, "the second").label(first, "the first"));
            }
        }
    }

    /// Brings in a file's names, and gives its steps unless it has been used before.
    fn use_file(&mut self, path: &str, span: &Span, load: &mut Loader) -> Vec<Step> {
        let (name, steps) = match self.read_used_file(path, span, load) {
            Ok(read) => read,
            Err(error) => {
                self.report(if error.labels.is_empty() { error.at(span) } else { error });
                // Every name that the file would have given is now unknown; saying so is noise.
                self.reported.resize(super::names::MOST_UNKNOWN_NAMES, String::new());
                return Vec::new();
            }
        };
        let exports =
            self.resolver.used_files.get(&name).into_iter().flatten().flat_map(|file| &file.own);
        for (export, &binding) in exports {
            let givers = self.file.imported.entry(export.clone()).or_default();
            givers.retain(|(_, giver)| *giver != name);
            givers.push((binding, name.clone()));
        }
        steps
    }

    fn read_used_file(
        &mut self,
        path: &str,
        span: &Span,
        load: &mut Loader,
    ) -> Result<(String, Vec<Step>), Diagnostic> {
        let source = load(path, &span.source)?;
        let name = source.name.clone();
        match self.resolver.used_files.get(&name) {
            Some(Some(_)) => return Ok((name, Vec::new())),
            Some(None) => {
                let error = Diagnostic::error(format!(
                    "this `use` makes a cycle: {name} leads back to itself"
                ));
                return Err(error.hint("move what both files need into a third"));
            }
            None if self.resolver.used_files.values().filter(|file| file.is_none()).count()
                > MAX_NESTING =>
            {
                return Err(Diagnostic::error(format!(
                    "files may use each other at most {MAX_NESTING} deep"
                )));
            }
            None => {}
        }
        let parsed = deeper(|| parse(&source))?;
        self.diagnostics.extend(parsed.warnings);
        self.resolver.used_files.insert(name.clone(), None);
        let user = std::mem::take(&mut self.file);
        let steps = deeper(|| self.file(&parsed.script, load, false));
        let names = std::mem::replace(&mut self.file, user);
        self.resolver.used_files.insert(name.clone(), Some(names));
        Ok((name, steps))
    }

    fn example(&mut self, example: &ast::Example, span: &Span, steps: &[Step]) {
        let script_names = std::mem::take(&mut self.file);
        let uses_input = std::mem::take(&mut self.unit.uses_input);
        let (mut input, mut entries) = (None, Vec::new());
        let mut seen = FxHashMap::default();
        for ast::Setting { name, value } in &example.settings {
            if let Some(first) = seen.insert(name.text(), &name.0) {
                self.report(declared_twice(name, first));
            }
            let param = steps
                .iter()
                .find(|step| matches!(&step.role, Role::Param(param, _) if param == name.text()));
            if let Some(Step { role: Role::Param(_, var), .. }) = param {
                self.record(|it| it.mention(name, None, Some(Binding::fixed(*var))));
            }
            match param {
                Some(param) => entries.push(self.value_step(param.role.clone(), value)),
                None if name.text() == "input" => {
                    input = Some(self.value_step(Role::Result, value));
                }
                None => {
                    let error =
                        Diagnostic::error(format!("the script has no `param {}`", name.text()));
                    self.report(
                        error
                            .at(&name.0)
                            .hint("an example sets `input`, params and the parts' answers"),
                    );
                }
            }
        }
        self.check_parts_differ(example.parts.iter());
        for part in &example.parts {
            if !steps
                .iter()
                .any(|step| matches!(&step.role, Role::Part(name) if *name == part.name))
            {
                self.report(
                    Diagnostic::error(format!("the script has no part {}", part.name))
                        .at(&part.name_span),
                );
            }
            entries.push(self.value_step(Role::Part(part.name.clone()), &part.value));
        }
        if std::mem::replace(&mut self.unit.uses_input, uses_input) {
            let error = Diagnostic::error("an example cannot use `input`").at(span);
            self.report(error.hint("it sees only the library; `read(path)` gives a file's text"));
        }
        self.file = script_names;
        self.unit.examples.push(Example {
            name: example.name.clone(),
            span: span.clone(),
            input,
            entries,
        });
    }
}

pub(super) fn declared_twice(name: &Name, first: &Span) -> Diagnostic {
    Diagnostic::error(format!("`{}` is declared twice", name.text()))
        .label(&name.0, "again here")
        .label(first, "first here")
}
