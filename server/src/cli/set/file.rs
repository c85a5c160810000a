use std::{fs::File, io::Read, path::Path};

use anyhow::Result;
use shared::{
    config::Config,
    yaml::{self, Pasted, Reading},
};

use crate::cli::exit::BadInput;

/// The text of `-f`. A byte-order mark says that it is UTF-16, as PowerShell writes.
pub fn text(path: &Path) -> Result<String> {
    let fault = |cause: &dyn ToString| BadInput(format!("{}: {}", path.display(), cause.to_string()));
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        Box::new(File::open(path).map_err(|error| fault(&error))?)
    };
    let mut bytes = Vec::new();
    // Enough to be over the limit in any encoding.
    source.take(4 * yaml::LONGEST as u64).read_to_end(&mut bytes).map_err(|error| fault(&error))?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(fault(&"this is not UTF-8. Save it as UTF-8.").into()),
    }
}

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
