//! The state behind the console's editors, as plain values that tests can drive without a browser.

mod node_selector;
mod passing;
mod rows;
mod tolerations;

pub use node_selector::SelectorRow;
pub use passing::{config_edit, passes_on, propagate_after};
pub use rows::{Row, RowId, Rows};
pub use tolerations::TolerationRow;

use crate::{api::NodeTrait, config::taint_text};

impl NodeTrait {
    pub fn text(&self) -> String {
        taint_text(&self.key, &self.value, &self.effect)
    }
}
