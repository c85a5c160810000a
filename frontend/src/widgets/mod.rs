//! Parts that several pages and dialogs share.

mod changes;
mod logo;
mod namespace_picker;
mod node_selector;
mod rows;
mod tolerations;

pub use changes::{Changes, Lines, Warnings};
pub use logo::Logo;
pub use namespace_picker::NamespacePicker;
pub use node_selector::NodeSelectorEditor;
pub use rows::Suggestions;
pub use tolerations::TolerationsEditor;
