//! Kubernetes quantities, as far as comparing them takes.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::api::resource::Quantity;

/// By resource, in thousandths of its unit.
pub type Amounts = BTreeMap<String, f64>;

pub fn amounts<'a>(all: impl IntoIterator<Item = (&'a String, &'a Quantity)>) -> Amounts {
    all.into_iter().filter_map(|(name, amount)| Some((name.clone(), millis(&amount.0)?))).collect()
}

/// Thousandths of a unit as a quantity, such as `250m` or `8Gi`.
pub fn text(millis: f64) -> String {
    let units = [("Gi", 1024f64.powi(3)), ("Mi", 1024f64.powi(2)), ("", 1.0)];
    match units.into_iter().find(|(_, size)| millis % (size * 1000.0) == 0.0) {
        Some((unit, size)) => format!("{}{unit}", (millis / size / 1000.0) as u64),
        None => format!("{}m", millis as u64),
    }
}

/// A typed quantity without spaces, and with a binary unit in its proper case. `m` and `M` both exist.
pub fn respelt(typed: &str) -> String {
    let text: String = typed.split_whitespace().collect();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    format!("{number}{}", crate::text::recognise(unit, &["Ki", "Mi", "Gi", "Ti"]).unwrap_or(unit))
}

/// The amount in base units, or `None` where the text is no quantity.
pub fn parse(text: &str) -> Option<f64> {
    let is_numeric = |c: char| c.is_ascii_digit() || matches!(c, '.' | '+' | '-');
    let (number, suffix) = text.split_at(text.find(|c| !is_numeric(c)).unwrap_or(text.len()));
    let position = |units: &[&str]| units.iter().position(|unit| *unit == suffix).map(|at| at as i32);
    let scale = if let Some(step) = position(&["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]) {
        1000f64.powi(step - 3)
    } else if let Some(step) = position(&["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]) {
        1024f64.powi(step + 1)
    } else {
        10f64.powi(suffix.strip_prefix(['e', 'E'])?.parse().ok()?)
    };
    Some(number.parse::<f64>().ok()? * scale).filter(|amount| amount.is_finite())
}

/// Whether a number of bytes is less than any container could use.
pub fn is_tiny_size(bytes: f64) -> bool {
    bytes > 0.0 && bytes < 1e6
}

/// The API server respells quantities (`0.5Gi` comes back as `512Mi`) and rounds up to millis.
pub fn millis(text: &str) -> Option<f64> {
    parse(text).map(|amount| ((amount * 1e9).round() / 1e6).ceil())
}
