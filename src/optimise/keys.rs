//! In `d[key(x)] = d.get(key(x), []) + [x]`, gives the key a name. The place is then known, and can
//! let go of its old value before the new one is made.

use super::paths::Path;
use crate::analyse::sharing::grows;
use crate::ir::{Access, FnId, Kind, Node, Tables};

pub fn name(tables: &mut Tables, function: FnId, node: &mut Node) {
    let Kind::Assign { place, op: None, value } = &mut node.kind else { return };
    if Path::of(place.var, &place.path).is_known() || !value.any(&mut |it| grows(tables, it)) {
        return;
    }
    let keys = place.path.iter_mut().filter_map(Access::index_mut);
    let keys = keys.filter(|key| key.constant().is_none());
    let statements = keys.map(|key| tables.hoist(function, key)).collect();
    node.precede_with(statements);
}
