//! Dates as numbers of days.

use crate::engine::calendar;
use crate::engine::number::Num;
use crate::library::framework::{Builtin, Gives, POINT, TUPLE, Whole, builtin, parameter};
use crate::value::Value;

pub static BUILTINS: &[Builtin] = &[
    builtin!("day_number(date)", day_number)
        .doc(
            "The days from 1970-01-01 to a `(year, month, day)` of the Gregorian calendar, or \
             `none` if there is no such date. `(n + 3) % 7` is the weekday, with 0 for Monday.",
        )
        .example("[day_number((1971, 1, 1)), day_number((1900, 2, 29))]", "[365, none]"),
    builtin!("date(n)", date)
        .doc("The `(year, month, day)` that is `n` days after 1970-01-01.")
        .example("date(day_number((2024, 2, 1)) + 29)", "(2024, 3, 1)"),
];

struct Date([Num; 3]);

parameter!(Date: POINT, "a `(year, month, day)` of ints", |value| match &*value.as_seq()? {
    [year, month, day] => Some(Date([year.as_whole()?, month.as_whole()?, day.as_whole()?])),
    _ => None,
});

fn day_number(Date([year, month, day]): Date) -> Option<Whole> {
    calendar::day_number(&year, month.saturated(), day.saturated()).map(Whole)
}

fn date(Whole(n): Whole) -> Gives<TUPLE> {
    let (year, month, day) = calendar::date(&n);
    Gives(Value::tuple([year.into(), month.into(), day.into()]))
}
