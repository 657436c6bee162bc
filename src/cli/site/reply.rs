//! What the site says to an answer, and on a day's page.

use regex::Regex;

use crate::cli::terminal::columns::{fitted, wrapped};

const LONGEST_EXCERPT: usize = 600;
const LINE_WIDTH: usize = 76;

/// A clause with one of these adds nothing to puz's own report of a reply.
const USUAL: &str = "(?i)^that's (not )?the right answer$|^(your answer is )?too (high|low)$|\
    one gold star closer|if you're stuck|general tips|^(please )?wait [a-z0-9]+ minutes?|\
    answer too recently|have to wait after submitting|left to wait$|solving the right level|\
    did you already complete it";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Right,
    Wrong,
    TooHigh,
    TooLow,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    Right,
    Wrong {
        verdict: Verdict,
        /// The seconds until another answer may be sent, if the site says.
        wait: Option<u64>,
        /// Whether it is right for another account, which may be the one that the input is of.
        suits_another: bool,
    },
    TooSoon(Option<u64>),
    /// The last star of a year is given.
    Finished,
    /// The part is solved already, or the one before it is not.
    WrongLevel,
    LoggedOut,
    Unknown,
}

impl Verdict {
    pub const ALL: [Verdict; 4] =
        [Verdict::Right, Verdict::Wrong, Verdict::TooHigh, Verdict::TooLow];

    pub fn words(self) -> &'static str {
        match self {
            Verdict::Right => "right",
            Verdict::Wrong => "wrong",
            Verdict::TooHigh => "too high",
            Verdict::TooLow => "too low",
        }
    }
}

impl Reply {
    pub fn of(page: &str) -> Reply {
        let words = words_of(page).to_lowercase();
        // The reply repeats a wrong answer, which could say anything.
        let words = words.split("(you guessed").next().unwrap_or_default();
        let says = |phrase| words.contains(phrase);
        if says("that's not the right answer") {
            let side = [Verdict::TooHigh, Verdict::TooLow].into_iter().find(|it| says(it.words()));
            let (verdict, wait) = (side.unwrap_or(Verdict::Wrong), wait_in(words));
            Reply::Wrong { verdict, wait, suits_another: says("someone else") }
        } else if is_logged_out(page) || says("please log in") {
            Reply::LoggedOut
        } else if says("that's the right answer") {
            Reply::Right
        } else if says("answer too recently") {
            Reply::TooSoon(wait_in(words))
        } else if says("did you already complete it") {
            Reply::WrongLevel
        } else if says("you've finished every puzzle") {
            Reply::Finished
        } else {
            Reply::Unknown
        }
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is well formed")
}

fn wait_in(words: &str) -> Option<u64> {
    let wait = pattern(r"(?:([0-9]{1,6})m )?([0-9]{1,6})s left|wait (one|[0-9]{1,6}) minute");
    let found = wait.captures(words)?;
    let number = |group| found.get(group).map_or(0, |it| it.as_str().parse().unwrap_or(1));
    Some(60 * (number(1) + number(3)) + number(2))
}

/// With a dead login, the site sends the puzzle's page, whose article is the story.
pub fn is_logged_out(page: &str) -> bool {
    let words = text_of(page).to_lowercase();
    words.contains("[log in]") || words.contains("please identify yourself")
}

pub fn accepted_answers(page: &str) -> Vec<String> {
    let answer = pattern(r"(?s)Your puzzle answer was\s*<code>(.*?)</code>");
    answer.captures_iter(page).map(|found| text_of(&found[1])).collect()
}

/// What a reply says beyond its verdict, its wait, its links and the advice that all have.
pub fn news_in(page: &str) -> String {
    let words = words_of(page);
    let words = pattern(r"\(You guessed.*|\[[^\]]*\]").replace_all(&words, "");
    let (usual, ends) = (pattern(USUAL), ['.', '!', '?', ';']);
    let is_news = |it: &&str| !usual.is_match(it.trim().trim_end_matches(ends));
    words.split_inclusive(ends).filter(is_news).collect::<String>().trim().into()
}

/// The text of the page's article, or else of all of it, on one line.
pub fn words_of(page: &str) -> String {
    text_of(pattern(r"(?s)<article.*?</article>").find(page).map_or(page, |it| it.as_str()))
}

fn text_of(html: &str) -> String {
    let markup = pattern(r"(?s)<(script|style).*?</(script|style)>|<[^>]*>");
    let mut text = markup.replace_all(&html.replace("</p>", " "), "").into_owned();
    let entities =
        [("&#39;", "'"), ("&apos;", "'"), ("&quot;", "\""), ("&lt;", "<"), ("&gt;", ">")];
    for (entity, character) in entities {
        text = text.replace(entity, character);
    }
    text.replace("&amp;", "&").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The start of a text, in short lines.
pub fn excerpt(words: &str) -> String {
    wrapped(fitted(words, LONGEST_EXCERPT).split_inclusive(' '), LINE_WIDTH)
}

#[cfg(test)]
mod tests {
    use super::{Reply, Verdict};

    #[test]
    fn only_the_article_is_believed() {
        let of = |text| {
            Reply::of(&format!("<p>That's the right answer</p><article><p>{text}</p></article>"))
        };
        let wrong = "That&#39;s not the right answer.  Please wait 5 minutes. \
                     (You guessed <code>too low</code>.)";
        assert_eq!(
            of(wrong),
            Reply::Wrong { verdict: Verdict::Wrong, wait: Some(300), suits_another: false }
        );
        let soon = "You gave an answer too recently. You have\n4m 7s left to wait.";
        assert_eq!(of(soon), Reply::TooSoon(Some(247)));
        assert_eq!(of("You gave an answer too recently"), Reply::TooSoon(None));
        assert_eq!(of("Tea is served."), Reply::Unknown);
    }
}
