//! Tests that go through every stage, and need more than a run prints.

mod hints;
