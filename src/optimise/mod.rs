//! Rewrites that no script can tell from the original, but that make less work: one file a pass.
//!
//! The plain mode leaves all but `stop_early` out, and the tests hold both modes to the same output and
//! the same errors.

mod blocks;
mod constants;
mod copied_vars;
mod fuse;
mod keys;
mod moves;
mod paths;
mod temporaries;
#[cfg(test)]
mod tests;
mod updates;
mod verify;
mod views;

use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;
use crate::ir::{FnId, Node, Tables};

/// Past this many variables in a function, the sets cost more than the moves save.
const MOST_VARIABLES: usize = 2_000;

/// Has `xs.filter(f).first()` and its like stop at the item that settles them. This is for both
/// modes, since an error of `f` on a later item then goes unseen.
pub fn stop_early(tables: &mut Tables, bodies: &mut [(FnId, Node)]) {
    each_body(bodies, |function, body, lambdas| fuse::fuse(tables, function, body, lambdas, true));
}

/// A lambda comes before the function that it is written in, so it is ready to be inlined there.
fn each_body(bodies: &mut [(FnId, Node)], mut visit: impl FnMut(FnId, &mut Node, &fuse::Lambdas)) {
    let positions: FxHashMap<FnId, usize> =
        bodies.iter().enumerate().map(|(at, (function, _))| (*function, at)).collect();
    for at in 0..bodies.len() {
        let (done, [(function, body), ..]) = bodies.split_at_mut(at) else { break };
        visit(*function, body, &|lambda| done.get(*positions.get(&lambda)?).map(|(_, body)| body));
    }
}

/// Gives an error for each function whose moves failed the verifier, and were taken out.
pub fn optimise(tables: &mut Tables, bodies: &mut [(FnId, Node)]) -> Vec<Diagnostic> {
    copied_vars::unshare(tables, bodies);
    each_body(bodies, |function, body, lambdas| {
        body.each_mut(&mut |node| {
            constants::fold(node);
            temporaries::remove(tables, function, node);
            keys::name(tables, function, node);
            updates::read_base_last(tables, function, node);
            blocks::simplify(tables, node);
        });
        fuse::fuse(tables, function, body, lambdas, false);
        body.each_mut(&mut |node| views::mark(tables, node));
    });
    let mut unsound = Vec::new();
    for (function, body) in bodies {
        if tables[*function].frame_size() <= MOST_VARIABLES {
            moves::mark(tables, *function, body);
            unsound.extend(keep_if_sound(tables, body).err());
        }
    }
    unsound
}

fn keep_if_sound(tables: &Tables, body: &mut Node) -> Result<(), Diagnostic> {
    verify::verify(tables, body).inspect_err(|_| body.each_mut(&mut moves::unmark))
}
