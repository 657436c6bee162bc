//! Hashes of texts.

use md5::{Digest, Md5};

use crate::library::{Args, Builtin, Quick};
use crate::value::{Result, Value};

pub static BUILTINS: &[Builtin] = &[Builtin::plain("md5(text)", md5)
    .quick(Quick::One(|text| text.as_str().map(md5_in_hex)))
    .doc("The MD5 hash of the text's UTF-8 bytes, as 32 lower-case hex digits.")
    .example(r#"md5("abc")"#, "900150983cd24fb0d6963f7d28e17f72")];

fn md5(args: &mut Args) -> Result<Value> {
    let text = args.text(0).map_err(|fault| fault.hint("`str(x)` makes a text of any value"))?;
    Ok(md5_in_hex(text))
}

fn md5_in_hex(text: &str) -> Value {
    let digit = |n: u8| char::from(b"0123456789abcdef"[usize::from(n)]);
    let mut hex = String::with_capacity(32);
    for byte in Md5::digest(text) {
        hex.push(digit(byte >> 4));
        hex.push(digit(byte & 15));
    }
    hex.into()
}
