use crate::diagnostic::{MAX_SCRIPT_BYTES, decode_input, decode_script};

#[track_caller]
fn cleaned(bytes: impl Into<Vec<u8>>) -> (String, usize) {
    let source = decode_input("in.txt", bytes.into()).expect("it is text");
    (source.text.clone(), source.lines_skipped)
}

#[track_caller]
fn refusal(bytes: impl Into<Vec<u8>>) -> String {
    decode_input("in.txt", bytes.into()).expect_err("it is no input").render(false, 100)
}

#[test]
fn every_way_of_saving_gives_the_same_text() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    };
    let saved = [
        " a b\n\né ".into(),
        " a b\r\n\r\né \r\n".into(),
        " a b\r\ré \r \r\t\r".into(),
        "\u{feff}\u{a0}a\u{a0}b\n\né \n".into(),
        utf16("\u{feff} a b\r\n\r\né \r\n", u16::to_le_bytes),
        utf16("\u{feff} a b\n\né ", u16::to_be_bytes),
        utf16(" a b\n\né \n", u16::to_le_bytes),
        utf16(" a b\n\né \n", u16::to_be_bytes),
    ];
    for bytes in saved {
        assert_eq!(cleaned(bytes), (" a b\n\né ".to_owned(), 0));
    }
}

#[test]
fn blank_lines_at_the_start_are_counted() {
    assert_eq!(cleaned("\r\n \t\r\n  a\r\n"), ("  a".to_owned(), 2));
    assert_eq!(cleaned(" \n\n "), (String::new(), 0));
    assert_eq!(cleaned(""), (String::new(), 0));
}

#[test]
fn plain_text_is_not_copied() {
    let bytes = b"1,2\n3,4\n".to_vec();
    let address = bytes.as_ptr();
    assert_eq!(decode_input("in.txt", bytes).expect("it is text").text.as_ptr(), address);
}

#[test]
fn bytes_that_are_not_text_are_shown_on_their_line() {
    assert!(refusal(b"\r\na\rcaf\xe9\n").contains("in.txt:3:4"));
    assert!(refusal(b"ab\ncd\0ef").contains("in.txt:2:3"));
    assert!(refusal(b"\xff\xfea\0\n\0\0\xd8").contains("in.txt:2:1"));
    assert!(refusal(b"\xff\xfea\0b").contains("in.txt:1:2"));
    assert!(refusal([0; 8]).contains("not text"));
}

#[test]
fn the_wrong_kind_of_file_is_named() {
    assert!(refusal(b"\x9c\x01ACROSS&DOWN\0\xff").contains("crossword"));
    assert!(refusal("\n<!DOCTYPE html>\n<p>Day 1").contains("web page"));
    assert!(refusal("<HTML lang=en><body><pre>1 2</pre></body></HTML>\n").contains("web page"));
    assert!(refusal("Please log in to see this input.\n").contains("log in"));
}

#[test]
fn data_that_only_looks_like_a_page_is_kept() {
    for data in ["<<>><^v", "<html><a></a></html>", "please log in\ninput"] {
        assert_eq!(cleaned(data).0, data);
    }
}

#[test]
fn a_script_has_a_size_limit() {
    assert!(decode_script("a.puz", vec![b'#'; MAX_SCRIPT_BYTES]).is_ok());
    let error = decode_script("a.puz", vec![b'#'; MAX_SCRIPT_BYTES + 1]).expect_err("too long");
    assert!(error.message.contains("16 MiB"));
}
