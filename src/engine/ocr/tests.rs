use super::{FONTS, Unreadable, read};

fn read_rows(rows: &[String]) -> Result<String, Unreadable> {
    let lit = rows
        .iter()
        .enumerate()
        .flat_map(|(y, row)| row.match_indices('#').map(move |(x, _)| (x, y)));
    read(rows[0].len(), rows.len(), lit)
}

fn rows(picture: &str) -> Vec<String> {
    picture.split_whitespace().map(String::from).collect()
}

#[test]
fn every_pair_of_letters_is_read_at_any_distance() {
    for (height, font) in FONTS {
        let letters: Vec<Vec<String>> = rows(font).chunks(1 + height).map(<[_]>::to_vec).collect();
        for (a, b) in letters.iter().flat_map(|a| letters.iter().map(move |b| (a, b))) {
            for gap in ["", ".", "....."] {
                let pair: Vec<String> =
                    a.iter().zip(b).map(|(a, b)| [a, gap, b].concat()).collect();
                assert_eq!(read_rows(&pair[1..]), Ok([a[0].as_str(), &b[0]].concat()));
            }
        }
    }
}

#[test]
fn a_letter_with_a_stray_dot_is_marked_whole() {
    let picture = "#..#.#.... #..#.#.... ####.#.... #..#.#...# #..#.#.... #..#.####.";
    let letters_before = "H".to_string();
    assert_eq!(
        read_rows(&rows(picture)),
        Err(Unreadable::Shape { columns: 5..10, letters_before })
    );
}

#[test]
fn other_heights_have_no_font() {
    assert_eq!(read_rows(&rows("# # # # # # #")), Err(Unreadable::Height));
}
