//! `$(NAME)` in a variable's value, which Kubernetes expands only from the variables before it.

use serde_json::Value;

use crate::json::text_at;

/// Whether the variable's value uses `other`. `$$` is a plain dollar sign.
pub fn refers_to(variable: &Value, other: &Value) -> bool {
    let (mut rest, name) = (text_at(variable, "value"), text_at(other, "name"));
    while let Some((_, after)) = rest.split_once('$') {
        rest = match after.strip_prefix('(').and_then(|it| it.split_once(')')) {
            Some((found, _)) if found == name => return true,
            Some((_, after)) => after,
            None => after.strip_prefix('$').unwrap_or(after),
        };
    }
    false
}
