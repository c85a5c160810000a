//! What commands print: coloured on a terminal, and plain in a pipe.

use std::io::Write;

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use clap::ValueEnum;
use serde::Serialize;
use shared::api::Tone;

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Yaml,
}

impl Format {
    /// Prints `value` itself, or what `text` makes of it.
    pub fn print<T: Serialize>(self, value: &T, text: impl FnOnce(&T) -> Vec<String>) -> Result<()> {
        print(&match self {
            Self::Text => text(value),
            Self::Json => vec![serde_json::to_string_pretty(value)?],
            Self::Yaml => vec![shared::yaml::write(value).trim_end().to_owned()],
        })
    }
}

/// A reader that has seen enough, such as `head`, is no failure.
pub fn print(lines: &[String]) -> Result<()> {
    match lines.iter().try_for_each(|line| writeln!(anstream::stdout(), "{line}")) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Text from a cluster or a user, with nothing in it that a terminal would obey.
pub fn plain(text: &str) -> String {
    text.chars()
        .map(|it| if it.is_control() { it.escape_default().to_string() } else { it.to_string() })
        .collect()
}

pub fn bold(text: &str) -> String {
    styled(Style::new().bold(), text)
}

pub fn toned(tone: Tone, text: &str) -> String {
    let colour = match tone {
        Tone::Neutral => return styled(Style::new().dimmed(), text),
        Tone::Success => AnsiColor::Green,
        Tone::Progress | Tone::Info => AnsiColor::Cyan,
        Tone::Warning => AnsiColor::Yellow,
        Tone::Danger => AnsiColor::Red,
    };
    styled(colour.on_default(), text)
}

fn styled(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", plain(text))
}
