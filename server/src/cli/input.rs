//! Reading what `-f` names.

use std::{fs::File, io::Read, path::Path};

use anyhow::Result;
use shared::yaml;

use super::exit::BadInput;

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
