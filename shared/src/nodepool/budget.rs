//! One limit for all that evaluating a pool's annotations allocates or moves.

use serde_json::Value;

use super::error::OperationError;

/// About twice what the most tolerations that Berth saves would take.
const MOST_BYTES: usize = 2 << 20;
/// Each `move` can nest the document further, and reading it recurses.
const DEEPEST: usize = 100;
/// What the first member of a map allocates.
pub(super) const MAP_BYTES: usize = 640;
pub(super) const VALUE_BYTES: usize = size_of::<Value>();

#[derive(Clone, Debug, Default)]
pub(super) struct Budget {
    spent: usize,
}

impl Budget {
    pub fn spend(&mut self, bytes: usize) -> Result<(), OperationError> {
        self.spent = self.spent.saturating_add(bytes);
        if self.spent > MOST_BYTES { Err(OperationError::CopiesTooMuch) } else { Ok(()) }
    }

    /// For a copy of `value`, this many steps below the root.
    pub fn spend_on(&mut self, value: &Value, depth: usize) -> Result<(), OperationError> {
        self.spend(if depth > DEEPEST { usize::MAX } else { VALUE_BYTES })?;
        match value {
            Value::String(text) => self.spend(text.len()),
            Value::Array(items) => items.iter().try_for_each(|item| self.spend_on(item, depth + 1)),
            Value::Object(members) => {
                self.spend(MAP_BYTES)?;
                members.iter().try_for_each(|(name, member)| {
                    self.spend(name.len()).and_then(|()| self.spend_on(member, depth + 1))
                })
            }
            _ => Ok(()),
        }
    }
}
