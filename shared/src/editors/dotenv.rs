//! Pasted `KEY=value` lines. The dotenv crates expand `$NAME`, which would ruin passwords and
//! Kubernetes' own `$(NAME)`, so this reads them as text.

use crate::{
    text::quote,
    validate::{MOST_ENTRIES, names},
};

/// Half of what a request may hold.
const LONGEST: usize = 512 << 10;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum DotenvError {
    #[error("Paste at most {} KiB and {MOST_ENTRIES} variables.", LONGEST >> 10)]
    TooLarge,
    #[error("There is no KEY=value line.")]
    Empty,
    #[error("Line {0}: {1} has no \"=\". Write KEY=value.")]
    NoEquals(usize, String),
    #[error("Line {0}: {1} is not a name. Write KEY=value, with no space or colon in KEY.")]
    Name(usize, String),
    #[error("Line {0}: the quote is never closed.")]
    OpenQuote(usize),
    #[error("Line {0}: there is text after the closing quote. Put the whole value in one pair of quotes.")]
    AfterQuote(usize),
}

/// Each name with its value. Takes comments, `export`, quotes, and values of several lines in quotes.
pub(super) fn assignments(text: &str) -> Result<Vec<(String, String)>, DotenvError> {
    if text.len() > LONGEST {
        return Err(DotenvError::TooLarge);
    }
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut lines = text.lines().zip(1..);
    let mut rows = Vec::new();
    while let Some((line, number)) = lines.next() {
        let line = line.trim_start();
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let (name, rest) =
            line.split_once('=').ok_or_else(|| DotenvError::NoEquals(number, quote(line.trim_end())))?;
        let name = match name.split_whitespace().collect::<Vec<_>>()[..] {
            [name] | ["export", name]
                if !name.contains([':', '"', '\'']) && names::variable_name(name).is_ok() =>
            {
                name
            }
            _ => return Err(DotenvError::Name(number, quote(name.trim()))),
        };
        let value = match rest.trim_start().split_at_checked(1) {
            Some((mark @ ("\"" | "'"), first)) => {
                quoted(mark == "\"", first, lines.by_ref().map(|(line, _)| line), number)?
            }
            _ => without_comment(rest).trim().to_owned(),
        };
        rows.push((name.to_owned(), value));
    }
    match rows.len() {
        0 => Err(DotenvError::Empty),
        1..=MOST_ENTRIES => Ok(rows),
        _ => Err(DotenvError::TooLarge),
    }
}

/// A comment begins at a `#` that follows a space, so `COLOUR=#fff` has none.
fn without_comment(text: &str) -> &str {
    let start = text.match_indices('#').find(|(at, _)| text[..*at].ends_with(char::is_whitespace));
    start.map_or(text, |(at, _)| &text[..at])
}

fn quoted<'a>(
    double: bool,
    first: &'a str,
    more: impl Iterator<Item = &'a str>,
    number: usize,
) -> Result<String, DotenvError> {
    let mut value = String::new();
    for line in [first].into_iter().chain(more) {
        let mut characters = line.chars();
        while let Some(character) = characters.next() {
            match (character, double) {
                ('"', true) | ('\'', false) if without_comment(characters.as_str()).trim().is_empty() => {
                    return Ok(value);
                }
                ('"', true) | ('\'', false) => return Err(DotenvError::AfterQuote(number)),
                ('\\', true) => match characters.next() {
                    Some('n') => value.push('\n'),
                    Some(escaped @ ('"' | '\\' | '$')) => value.push(escaped),
                    other => value.extend(['\\'].into_iter().chain(other)),
                },
                _ => value.push(character),
            }
        }
        value.push('\n');
    }
    Err(DotenvError::OpenQuote(number))
}
