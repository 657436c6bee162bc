//! The kinds of node in families, as patterns.
//!
//! A match that would be wrong for a kind that it does not know has no `_` arm. It names the
//! families to which nothing applies, and each kind of the others. So a new kind does not compile
//! until it joins a family, and then only where that family has arms of its own.

/// It evaluates each child once, in order, and does nothing to a variable. Whoever follows the
/// flow of a function first looks out for `??`, whose right side may not run.
macro_rules! operation {
    () => {
        Kind::Const(_) | Kind::Format(_) | Kind::Formatted(..) | Kind::Tuple(_) | Kind::List(_)
        | Kind::Set(_) | Kind::Dict(_) | Kind::Record(..) | Kind::Updated(..) | Kind::Spliced(..)
        | Kind::Range(_) | Kind::Slice(..) | Kind::Index(..) | Kind::Field(..) | Kind::Negate(_)
        | Kind::Not(_) | Kind::Binary(..) | Kind::Block(_) | Kind::Release { .. }
        | Kind::Stored { .. } | Kind::Require { .. } | Kind::Objective { .. } | Kind::Known(_)
    };
}

/// It evaluates its children in order, and then reads or changes one place.
macro_rules! access {
    () => { Kind::Read(_) | Kind::Assign { .. } | Kind::Change { .. } };
}

/// It evaluates its children in order, and then calls a function or makes a value of one.
macro_rules! call {
    () => {
        Kind::Closure(_) | Kind::Sequence(_) | Kind::CallValue { .. } | Kind::CallFn { .. }
        | Kind::CallLibrary { .. }
    };
}

/// It may skip a child, or be the end of a jump.
macro_rules! branch {
    () => {
        Kind::And(..) | Kind::Or(..) | Kind::Compare(..) | Kind::If { .. }
        | Kind::Default(..) | Kind::Returnable(_) | Kind::OptionalChain(_) | Kind::Fused { .. }
    };
}

/// It repeats its last child, which `break` and `continue` leave. It may also declare variables.
macro_rules! looping {
    () => { Kind::While { .. } | Kind::For { .. } | Kind::ForInout(_) };
}

/// It may leave the nodes around it.
macro_rules! jump {
    () => { Kind::Return(_) | Kind::Break | Kind::Continue | Kind::Optional(_) | Kind::StopItems };
}

/// It declares variables and changes no other. It may also branch.
macro_rules! binder {
    () => {
        Kind::Let(..) | Kind::Is(..) | Kind::Match { .. } | Kind::Comprehension(_)
        | Kind::Solve(_) | Kind::NewCache(_)
    };
}

pub(crate) use {access, binder, branch, call, jump, looping, operation};
