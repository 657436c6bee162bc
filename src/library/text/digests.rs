//! Hashes of texts.

use md5::{Digest, Md5};

use crate::library::framework::{Builtin, Gives, Quick, TEXT, builtin};
use crate::value::{Result, Value};

pub static BUILTINS: &[Builtin] = &[builtin!("md5(text)", md5)
    .quick(Quick::One(|text| text.as_bytes().map(md5_in_hex)))
    .doc("The MD5 hash of the text's UTF-8 bytes, as 32 lower-case hex digits.")
    .example(r#"md5("abc")"#, "900150983cd24fb0d6963f7d28e17f72")];

fn md5(text: Result<&str>) -> Result<Gives<TEXT>> {
    let text = text.map_err(|fault| fault.hint("`str(x)` makes a text of any value"))?;
    Ok(Gives(md5_in_hex(text.as_bytes())))
}

fn md5_in_hex(bytes: &[u8]) -> Value {
    // With no table and no branch, this is a few vector instructions.
    let digit = |n: u8| n + b'0' + u8::from(n > 9) * (b'a' - b'9' - 1);
    let digest: [u8; 16] = Md5::digest(bytes).into();
    Value::from_ascii(digest.map(|byte| [digit(byte >> 4), digit(byte & 15)]).as_flattened())
}
