//! PatternFly's components, as far as Berth uses them. They know nothing of Subscriptions.

mod alert;
mod button;
mod combo;
mod facts;
mod icon;
mod inputs;
mod modal;
mod states;
mod status;
mod text;

pub use alert::{Alert, Notices, ProblemAlert};
pub use button::{Button, EditLink, IconButton, Toggle, Variant};
pub use combo::{Choice, Combo};
pub use facts::{
    Columns, Conditions, Fact, Facts, Markdown, Table, Timestamp, or_none, table_row, web_links,
};
pub use icon::{Glyph, Icon};
pub use inputs::{Checkbox, Hint, Radio, Select, Switch, TextArea, TextInput, self_labelled, unique_id};
pub use modal::Modal;
pub use states::{EmptyState, Loading, ProblemState};
pub use status::{Label, Status, Tally};
pub use text::{Code, wrapping};

pub fn set_title(title: &str) {
    leptos::prelude::document().set_title(&format!("{title} · Berth"));
}
