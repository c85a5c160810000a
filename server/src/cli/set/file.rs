use anyhow::Result;
use shared::{
    config::Config,
    yaml::{self, Pasted, Reading},
};

use crate::cli::exit::BadInput;

/// `fields` is empty for all.
pub fn read(text: &str, fields: &[&str], stored: &Config) -> Result<Reading> {
    let fields = fields.iter().copied().map(str::to_owned).collect();
    let reading = yaml::read(&Pasted { text: text.to_owned(), fields, stored: stored.clone() });
    let errors: Vec<String> = reading
        .errors
        .iter()
        .map(|error| format!("\n  {}", crate::cli::output::plain(&error.to_string())))
        .collect();
    match errors.is_empty() {
        false => {
            Err(BadInput(format!("the file has errors. Nothing was written.{}", errors.concat())).into())
        }
        true if reading.config.is_empty() && reading.propagate.is_none() => {
            Err(BadInput("the file holds no config.".to_owned()).into())
        }
        true => Ok(reading),
    }
}
