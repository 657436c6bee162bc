//! What `puz doc` and an editor's hover say of the library and the keywords.

mod entry;
mod keywords;
mod search;

use crate::library;
pub use entry::Entry;
pub use keywords::KEYWORDS;
pub use search::search;

pub fn entries() -> impl Iterator<Item = Entry> {
    library::all().map(Entry::from).chain(KEYWORDS.iter().copied())
}
