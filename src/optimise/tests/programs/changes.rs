//! Calls of the library functions that change a `var`. What each takes is found by trying it, so a
//! new one needs nothing here.

use std::sync::LazyLock;

use super::Writer;
use super::types::Type;
use crate::library;

/// One way to call one.
#[derive(Clone)]
struct Usage {
    name: &'static str,
    /// What `kind` says of the collection.
    kind: &'static str,
    /// For each argument, whether it is an item or key, rather than an index.
    are_items: Vec<bool>,
    gives_item: bool,
    needs_items: bool,
}

/// Each kind with one text in it, and with none.
const SAMPLES: [(&str, [&str; 2]); 4] = [
    ("list", [r#"["a"]"#, "[]"]),
    ("set", [r#"{"a"}"#, "set()"]),
    ("dict", [r#"{"a": "a"}"#, "{}"]),
    ("heap", [r#"heap(["a"])"#, "heap([])"]),
];

static USAGES: LazyLock<Vec<Usage>> = LazyLock::new(|| {
    let mut usages = Vec::new();
    for builtin in library::all().filter(|builtin| builtin.changes_first()) {
        let (name, before) = (builtin.name, usages.len());
        let count = builtin.parameters().parameters.iter().filter(|it| it.required).count() - 1;
        for ((kind, samples), bits) in
            SAMPLES.into_iter().flat_map(|it| (0..1 << count).map(move |bits| (it, bits)))
        {
            let are_items: Vec<bool> = (0..count).map(|at| bits >> at & 1 == 1).collect();
            let args: Vec<&str> =
                are_items.iter().map(|&it| if it { r#""a""# } else { "0" }).collect();
            let [full, empty] = samples.map(|sample| {
                let call =
                    format!("var it = {sample}\nlet result = it.{name}({})", args.join(", "));
                crate::run(&format!("{call}\nassert(\"0\" not in str(it))\nresult"), "")
            });
            if let Ok(output) = full {
                let gives_item = output.value.as_deref() == Some("a");
                usages.push(Usage {
                    name,
                    kind,
                    are_items,
                    gives_item,
                    needs_items: empty.is_err(),
                });
            }
        }
        assert!(usages.len() > before, "no way to call `{name}` was found");
    }
    usages
});

/// Its kind, what is put in or looked for, and what is taken out.
fn contents(collection: &Type) -> Option<(&'static str, &Type, &Type)> {
    Some(match collection {
        Type::List(item) => ("list", item, item),
        Type::Set(item) => ("set", item, item),
        Type::Dict(value) => ("dict", &Type::Name, value),
        Type::Heap => ("heap", &Type::Int, &Type::Int),
        _ => return None,
    })
}

impl Writer {
    /// A changing call, as an expression that gives the type that is `wanted`, if any is.
    pub(super) fn changing_call(&mut self, wanted: Option<&Type>, depth: usize) -> Option<String> {
        let fits =
            |of: &Type| contents(of).is_some_and(|it| wanted.is_none_or(|wanted| wanted == it.2));
        let (place, collection) = self.place_where(true, fits)?;
        let (kind, item, _) = contents(&collection)?;
        let usages =
            USAGES.iter().filter(|it| it.kind == kind && (it.gives_item || wanted.is_none()));
        let usage = self.one_of(&usages.collect::<Vec<_>>())?;
        let args =
            usage.are_items.iter().map(|&it| if it { self.value(item, depth) } else { "0".into() });
        let call = format!("{place}.{}({})", usage.name, args.collect::<Vec<_>>().join(", "));
        let call = if usage.needs_items && !self.risks(10) {
            format!("(if {place}.is_empty() {{ none }} else {{ {call} }})")
        } else {
            call
        };
        Some(match wanted {
            Some(wanted) => format!("({call} ?? {})", self.literal(wanted, 0)),
            None => call,
        })
    }
}
