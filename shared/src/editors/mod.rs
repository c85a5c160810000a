//! The state behind the console's editors, as plain values that tests can drive without a browser.

mod affinity;
mod annotations;
mod dotenv;
mod install;
mod node_selector;
mod passing;
mod policy;
mod resources;
mod rows;
mod section;
mod sources;
mod tolerations;
mod variables;
mod volumes;

pub use affinity::{AffinityRow, Requirement};
pub use annotations::AnnotationRow;
pub use dotenv::DotenvError;
pub use install::InstallForm;
pub use node_selector::SelectorRow;
pub use passing::{
    Draft, drafted, joins_other_placement, passed_on_install, passed_on_install_under, passes_on,
    propagate_after, propagate_after_undo, propagate_at_start, with_urged,
};
pub use policy::PolicyForm;
pub use resources::ResourceRow;
pub use rows::{Conflict, Row, RowId, Rows, Side, Suggestible};
pub use section::Section;
pub use sources::SourceRow;
pub use tolerations::TolerationRow;
pub use variables::{ValueKind, VariableRow, parse_dotenv};
pub use volumes::{MountRow, VolumeKind, VolumeRow, trusted_ca};

use k8s_openapi::api::core::v1::Taint;

pub use crate::config::{ENVIRONMENT, PLACEMENT};
use crate::{api::NodeTrait, config::taint_text};

impl NodeTrait {
    pub fn text(&self) -> String {
        taint_text(&self.key, &self.value, &self.effect)
    }

    fn taint(&self) -> Taint {
        let Self { key, value, effect, .. } = self.clone();
        Taint { key, value: Some(value), effect, time_added: None }
    }
}
