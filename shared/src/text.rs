//! Small pieces of text that messages share.

/// "1 toleration", "2 tolerations", "2 policies".
pub fn count(number: usize, noun: &str) -> String {
    match noun.strip_suffix("cy") {
        _ if number == 1 => format!("1 {noun}"),
        Some(stem) => format!("{number} {stem}cies"),
        None => format!("{number} {noun}s"),
    }
}

/// "a", "a and b", "a, b and c".
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<T> = items.into_iter().collect();
    let words: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match words.as_slice() {
        [] => String::new(),
        [only] => (*only).to_owned(),
        [rest @ .., last] => format!("{} and {last}", rest.join(", ")),
    }
}

/// Like [`list`], cut short: "a, b, c and 9 more".
pub fn few<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 3;
    let mut words: Vec<String> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    if words.len() > SHOWN + 1 {
        let more = words.split_off(SHOWN).len();
        words.push(format!("{more} more"));
    }
    list(words)
}

/// Quotes user text for a message, cut short so that a huge value can't flood it.
pub fn quote(text: &str) -> String {
    const LONGEST: usize = 80;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("\"{}…\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}

/// The items of a typed list, which has commas or line breaks between them.
pub fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', '\n', '\r']).map(str::trim).filter(|item| !item.is_empty())
}

/// The one of `words` that `typed` means, whatever its case and spaces.
pub fn recognise<'a>(typed: &str, words: &[&'a str]) -> Option<&'a str> {
    let squeezed: String = typed.split_whitespace().collect();
    words.iter().copied().find(|word| word.eq_ignore_ascii_case(&squeezed))
}

/// One line for a POSIX shell, on which every word stays text.
pub fn shell_command<T: AsRef<str>>(words: &[T]) -> String {
    // Only a NUL can't be quoted, and neither JSON nor a name has one.
    shlex::Quoter::new().allow_nul(true).join(words.iter().map(AsRef::as_ref)).unwrap_or_default()
}
