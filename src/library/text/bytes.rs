//! Texts as UTF-8.

use crate::library::framework::{Blamed, Builtin, Stream, builtin, gather};
use crate::runtime::limits::afford;
use crate::value::{Fault, Result, Value};

pub static BUILTINS: &[Builtin] = &[
    builtin!("bytes(text)", bytes)
        .doc("The list of the text's bytes in UTF-8.")
        .example(r#""né".bytes()"#, "[110, 195, 169]"),
    builtin!("from_bytes(ints)", from_bytes)
        .doc("The text that these bytes are in UTF-8. Bytes that are no text are an error.")
        .example("from_bytes([110, 195, 169])", "né"),
];

fn bytes(text: &str) -> Result<Vec<Value>> {
    gather(text.len(), text.bytes().map(|byte| Value::Int(byte.into())))
}

fn from_bytes(mut ints: Stream) -> Result<String> {
    afford::<u8>(ints.known_len()?)?;
    let mut bytes = Vec::new();
    ints.each(|_, item| {
        let byte = item.as_whole().and_then(|n| u8::try_from(n.saturated()).ok());
        bytes.push(byte.ok_or_else(|| Fault::expected("ints from 0 to 255", &item))?);
        Ok(())
    })?;
    let refuse = |error: std::string::FromUtf8Error| {
        let at = error.utf8_error().valid_up_to();
        let byte = error.as_bytes()[at];
        Fault::new(format!("these bytes are no UTF-8 text, from the {byte} at index {at}"))
            .hint("`ints.map(chr).join()` makes one character of each")
    };
    String::from_utf8(bytes).map_err(refuse).blame(ints.slot)
}
