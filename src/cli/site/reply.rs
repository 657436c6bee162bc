//! What the site says to an answer.

use regex::Regex;

use crate::cli::terminal::status::fitted;

const LONGEST_EXCERPT: usize = 600;
const LINE_WIDTH: usize = 76;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Right,
    Wrong,
    TooHigh,
    TooLow,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    /// With the seconds until another answer may be sent, if the site says.
    Judged(Verdict, Option<u64>),
    TooSoon(Option<u64>),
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
            let verdict =
                [Verdict::TooHigh, Verdict::TooLow].into_iter().find(|it| says(it.words()));
            Reply::Judged(verdict.unwrap_or(Verdict::Wrong), wait_in(words))
        } else if says("that's the right answer") {
            Reply::Judged(Verdict::Right, None)
        } else if says("answer too recently") {
            Reply::TooSoon(wait_in(words))
        } else if says("did you already complete it") {
            Reply::WrongLevel
        } else if says("please log in") || says("please identify yourself") {
            Reply::LoggedOut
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

/// The text of the page's article, or else of all of it, on one line.
fn words_of(page: &str) -> String {
    let article = pattern(r"(?s)<article.*?</article>").find(page).map_or(page, |it| it.as_str());
    let mut text = pattern(r"(?s)<(script|style).*?</(script|style)>|<[^>]*>")
        .replace_all(article, "")
        .into_owned();
    let entities =
        [("&#39;", "'"), ("&apos;", "'"), ("&quot;", "\""), ("&lt;", "<"), ("&gt;", ">")];
    for (entity, character) in entities {
        text = text.replace(entity, character);
    }
    text.replace("&amp;", "&").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The start of a page's text, in short lines. `censor` sees it before it is cut.
pub fn excerpt(page: &str, censor: impl Fn(&str) -> String) -> String {
    let (mut lines, mut width) = (String::new(), 0);
    for word in fitted(&censor(&words_of(page)), LONGEST_EXCERPT).split_inclusive(' ') {
        if width > 0 && width + word.len() > LINE_WIDTH {
            (lines, width) = (lines.trim_end().to_owned() + "\n", 0);
        }
        lines.push_str(word);
        width += word.len();
    }
    lines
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
        assert_eq!(of(wrong), Reply::Judged(Verdict::Wrong, Some(300)));
        let soon = "You gave an answer too recently. You have\n4m 7s left to wait.";
        assert_eq!(of(soon), Reply::TooSoon(Some(247)));
        assert_eq!(of("You gave an answer too recently"), Reply::TooSoon(None));
        assert_eq!(of("Tea is served."), Reply::Unknown);
    }
}
