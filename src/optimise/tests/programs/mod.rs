//! Writes random programs. None of them fails, unless the writer takes risks.

mod changes;
mod statements;
mod types;
mod values;

use std::rc::Rc;

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use types::{Type, Way};

pub fn program(seed: u64, takes_risks: bool) -> String {
    let seed = [seed.to_le_bytes(); 4].concat();
    let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &seed);
    let mut w = Writer { rng, types: Vec::new(), scope: Scope::default(), names: 0, takes_risks };
    w.types = vec![Type::Bit, Type::Name, Type::Int.list()];
    for _ in 0..2 {
        w.new_type(3);
    }
    let globals: String =
        w.types.clone().iter().map(|it| w.declaration(it, true, 0) + "\n").collect();
    let all = w.everything();
    let (top, function) = (w.statements(3), w.function(3));
    let Signature { name, parameter, .. } = w.scope.functions.last().unwrap().clone();
    let argument = w.place(Some(&parameter), true).unwrap().0;
    format!("{globals}{top}{function}\nprint({name}({argument}))\nprint({all})")
}

#[derive(Clone)]
struct Variable {
    name: String,
    of: Type,
    is_mutable: bool,
}

#[derive(Clone)]
struct Signature {
    name: String,
    parameter: Type,
    result: Type,
    is_inout: bool,
    /// Whether it uses no `var` around it.
    is_sealed: bool,
}

/// What the code being written can see and do.
#[derive(Clone, Default)]
struct Scope {
    variables: Vec<Variable>,
    functions: Vec<Signature>,
    in_loop: bool,
    /// What a `return` gives, if there may be one.
    result: Option<Type>,
}

struct Writer {
    rng: TestRng,
    /// The few types that this program uses, so that its values pass from place to place.
    types: Vec<Type>,
    scope: Scope,
    names: usize,
    takes_risks: bool,
}

impl Writer {
    fn below(&mut self, n: usize) -> usize {
        self.rng.random_range(0..n)
    }

    fn one_of<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        (!options.is_empty()).then(|| options[self.below(options.len())].clone())
    }

    fn word(&mut self, options: &[&str]) -> String {
        options[self.below(options.len())].into()
    }

    fn risks(&mut self, one_in: usize) -> bool {
        self.takes_risks && self.below(one_in) == 0
    }

    fn new_type(&mut self, depth: usize) -> Rc<Type> {
        use Type::{Bit, Bool, Heap, Int, Maybe, Name, Number, Range, Spot, Text};
        let d = depth.saturating_sub(1);
        let new = match self.below(9) {
            0..6 if depth == 0 => self
                .one_of(&[Int, Number, Maybe, Bool, Text, Text, Range, Bit, Name, Spot, Heap])
                .unwrap(),
            _ if depth == 0 => self.one_of(&[Int, Int, Name, Bit]).unwrap().list(),
            0 => Type::List(self.new_type(d)),
            1 => Type::Set(self.new_type(0)),
            2 => Type::Dict(self.new_type(d)),
            3 | 4 => Type::Two(self.new_type(d)),
            5 => Type::Table(self.new_type(d)),
            6 => Type::Grid(self.new_type(0)),
            7 => Type::Tuple(self.new_type(d), self.new_type(0)),
            _ => Type::Record(self.new_type(0), self.new_type(d)),
        };
        if !self.types.contains(&new) {
            self.types.push(new.clone());
        }
        Rc::new(new)
    }

    fn some_type(&mut self) -> Type {
        self.one_of(&self.types.clone()).unwrap()
    }

    fn fresh(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    /// A new name, which is in sight from now on.
    fn declare(&mut self, of: &Type, is_mutable: bool) -> String {
        let name = self.fresh();
        self.scope.variables.push(Variable { name: name.clone(), of: of.clone(), is_mutable });
        name
    }

    fn everything(&self) -> String {
        self.scope.variables.iter().map(|it| &*it.name).collect::<Vec<_>>().join(", ")
    }

    fn scoped(&mut self, write: impl FnOnce(&mut Self) -> String) -> String {
        let before = self.scope.clone();
        let text = write(self);
        self.scope = before;
        text
    }

    /// Code that sees one more name, which `write` is given.
    fn with(&mut self, of: &Type, write: impl FnOnce(&mut Self, &str) -> String) -> String {
        self.scoped(|w| {
            let name = w.declare(of, false);
            write(w, &name)
        })
    }

    fn lambda(&mut self, parameters: &[&Type], result: &Type, depth: usize) -> String {
        self.scoped(|w| {
            (w.scope.in_loop, w.scope.result) = (false, None);
            let names: Vec<String> = parameters.iter().map(|it| w.declare(it, false)).collect();
            format!("({}) => ({})", names.join(", "), w.value(result, depth))
        })
    }

    /// For the code of a sequence or a `memo fn`. A function value may still lead to a `var`.
    fn hide_vars(&mut self) {
        let keeps_values = self.risks(4);
        let Scope { variables, functions, .. } = &mut self.scope;
        variables.retain(|it| !it.is_mutable && (keeps_values || it.of != Type::Function));
        functions.retain(|it| it.is_sealed);
        (self.scope.in_loop, self.scope.result) = (false, None);
    }

    /// A variable or a place inside one, of this type or of any that is data.
    fn place(&mut self, wanted: Option<&Type>, must_be_mutable: bool) -> Option<(String, Type)> {
        self.place_where(must_be_mutable, |of| wanted.map_or(of.is_data(), |wanted| wanted == of))
    }

    fn place_where(
        &mut self,
        must_be_mutable: bool,
        fits: impl Fn(&Type) -> bool,
    ) -> Option<(String, Type)> {
        // Newer names are the likelier, as they are the ones whose uses come to an end.
        let oldest = self.below(2) * self.below(self.scope.variables.len() + 1);
        let mut found = Vec::new();
        for (at, variable) in self.scope.variables.iter().enumerate().rev() {
            if at < oldest && !found.is_empty() {
                break;
            }
            let mut pending = vec![(Vec::new(), &variable.of)];
            while let Some((ways, of)) =
                pending.pop().filter(|_| variable.is_mutable || !must_be_mutable)
            {
                let parts = of.parts().into_iter();
                pending.extend(parts.map(|(way, part)| ([&ways[..], &[way]].concat(), part)));
                found.extend(fits(of).then(|| (variable.name.clone(), ways, of.clone())));
            }
        }
        let (mut place, ways, of) = self.one_of(&found)?;
        for way in ways {
            match way {
                Way::Fixed(step) => place += step,
                Way::ByKey(key) => place = format!("{place}[{}]", self.key(&key)),
            }
        }
        Some((place, of))
    }

    /// It has no effects, so that a place may be written twice.
    fn key(&mut self, of: &Type) -> String {
        let names = self.scope.variables.iter().filter(|it| it.of == *of);
        let names: Vec<String> = names.map(|it| it.name.clone()).collect();
        match (self.below(8), of) {
            _ if self.risks(60) => self.word(&["2", "\"c\"", "(0, 2)", "0..1"]),
            (0..3, _) if let Some(newest) = names.last() => newest.clone(),
            (3, Type::Bit) if let Some(name) = self.one_of(&names) => format!("1 - {name}"),
            (4, Type::Bit) if let Some((list, _)) = self.place(Some(&Type::Int.list()), false) => {
                format!("{list}.len() % 2")
            }
            (3..6, _) if let Some(name) = self.one_of(&names) => name,
            (_, Type::Spot) => format!("({}, {})", self.key(&Type::Bit), self.key(&Type::Bit)),
            _ => self.literal(of, 0),
        }
    }

    /// A way to leave from here, if there is one.
    fn exit(&mut self) -> Option<String> {
        match self.below(3) {
            0 if self.scope.in_loop => Some("break".into()),
            1 if self.scope.in_loop => Some("continue".into()),
            _ => self.scope.result.clone().map(|of| format!("return {}", self.value(&of, 0))),
        }
    }
}
