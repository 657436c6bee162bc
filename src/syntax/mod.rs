//! From the text of a script to its syntax tree, with syntax errors in plain words.

pub mod ast;
