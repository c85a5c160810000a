//! The kinds of name that Kubernetes checks.

use crate::text::quote;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NameError {
    #[error("This can't be empty.")]
    Empty,
    #[error("Use at most {0} characters.")]
    TooLong(usize),
    #[error("Spaces are not allowed.")]
    Space,
    #[error("{} is not allowed. Use {}.", quote(&.0.to_string()), .1)]
    Character(char, &'static str),
    #[error("Start and end with a letter or digit.")]
    Edge,
    #[error("Use at most one \"/\".")]
    Slashes,
    #[error("Add a name after the \"/\".")]
    NoName,
    #[error("The part before the \"/\" must be a lower-case domain name, such as example.com.")]
    Prefix,
}

type Checked = Result<(), NameError>;

/// The key of a label, taint or annotation.
pub fn label_key(key: &str) -> Checked {
    let Some((prefix, name)) = key.split_once('/') else { return label_word(key) };
    if name.contains('/') {
        return Err(NameError::Slashes);
    }
    object_name(prefix).map_err(|error| if error == NameError::Space { error } else { NameError::Prefix })?;
    if name.is_empty() { Err(NameError::NoName) } else { label_word(name) }
}

pub fn label_value(value: &str) -> Checked {
    if value.is_empty() { Ok(()) } else { label_word(value) }
}

/// A DNS subdomain, as most objects are named.
pub fn object_name(name: &str) -> Checked {
    characters(name, 253, |c| is_dns(c) || c == '.', "lower-case letters, digits, \"-\" and \".\"")?;
    name.split('.').try_for_each(edges)
}

/// A DNS label, as namespaces and volumes are named.
pub fn dns_label(name: &str) -> Checked {
    characters(name, 63, is_dns, "lower-case letters, digits and \"-\"")?;
    edges(name)
}

/// A key of a ConfigMap or Secret.
pub fn data_key(key: &str) -> Checked {
    characters(key, 253, is_word, WORD)?;
    if key == "." || key.starts_with("..") { Err(NameError::Edge) } else { Ok(()) }
}

pub fn variable_name(name: &str) -> Checked {
    characters(name, usize::MAX, |c| matches!(c, ' '..='~') && c != '=', "printable ASCII other than \"=\"")
}

const WORD: &str = "letters from A to Z, digits, \"-\", \"_\" and \".\"";

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.')
}

fn is_dns(c: char) -> bool {
    c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-'
}

fn label_word(word: &str) -> Checked {
    characters(word, 63, is_word, WORD)?;
    edges(word)
}

fn characters(text: &str, longest: usize, allowed: impl Fn(char) -> bool, hint: &'static str) -> Checked {
    match text.chars().find(|c| !allowed(*c)) {
        Some(c) if c.is_whitespace() && !allowed(' ') => Err(NameError::Space),
        Some(c) => Err(NameError::Character(c, hint)),
        None if text.is_empty() => Err(NameError::Empty),
        None if text.len() > longest => Err(NameError::TooLong(longest)),
        None => Ok(()),
    }
}

fn edges(text: &str) -> Checked {
    let is_edge = |c: char| c.is_ascii_alphanumeric();
    if text.starts_with(is_edge) && text.ends_with(is_edge) { Ok(()) } else { Err(NameError::Edge) }
}
