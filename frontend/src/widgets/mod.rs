//! Parts that several pages and dialogs share.

mod apis;
mod changes;
mod environment;
mod logo;
mod namespace_picker;
mod node_selector;
mod reorder;
mod rows;
mod tolerations;

pub use apis::ProvidedApis;
pub use changes::{Changes, Lines, Warnings};
pub use environment::EnvironmentEditor;
pub use logo::Logo;
pub use namespace_picker::NamespacePicker;
pub use node_selector::NodeSelectorEditor;
pub use rows::node_suggestions;
pub use tolerations::TolerationsEditor;
