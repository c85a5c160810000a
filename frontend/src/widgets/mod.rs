//! Parts that several pages and dialogs share.

mod affinity;
mod annotations;
mod apis;
mod changes;
mod editors;
mod entries;
mod environment;
mod export;
mod logo;
mod namespace_picker;
mod node_fit;
mod node_selector;
mod reorder;
mod resources;
mod rows;
mod section;
mod slots;
mod tolerations;
mod volumes;
mod yaml;

pub use apis::ProvidedApis;
pub use changes::{Changes, Lines, Warnings};
pub use editors::Editors;
pub use entries::{Entries, Names, a_few_at_a_time};
pub use export::export_panel;
pub use logo::Logo;
pub use namespace_picker::NamespacePicker;
pub use node_fit::{FitPreview, NodeFitPanel, UnschedulableAlert};
pub use section::SectionEditor;
