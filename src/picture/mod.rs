//! Frames as data, and their text, terminal and web forms.
