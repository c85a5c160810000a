//! Names from earlier releases.

use super::{
    awaited::vm_lines,
    progress::{NO_DEPLOYMENT, SCALED_TO_ZERO},
};
use crate::api::{Badge, PoolView, SubscriptionView, Tone, TreeRow};

#[deprecated = "use SubscriptionContext"]
pub type Surroundings = super::SubscriptionContext;

impl SubscriptionView {
    #[deprecated = "use views::awaited_operators"]
    pub fn awaited(&self) -> Vec<String> {
        let is_open = |it: &&Badge| {
            it.tone != Tone::Success && ![SCALED_TO_ZERO, NO_DEPLOYMENT].contains(&it.text.as_str())
        };
        let cause = |row: &TreeRow| {
            let pods = row.pods.iter().map(|pod| &pod.state).filter(|state| state.tone != Tone::Neutral);
            let stage =
                [&row.saved, &row.applied].into_iter().chain(pods).chain([&row.running]).find(is_open)?;
            Some(format!("{}: {}", row.title, stage.text))
        };
        self.tree.iter().filter(|row| row.depth == 0 || row.link.is_some()).filter_map(cause).collect()
    }
}

impl PoolView {
    #[deprecated = "use views::awaited_vms"]
    pub fn awaited(&self, replaced: u32) -> Vec<String> {
        vm_lines(self.vms.as_deref(), replaced, |vm| vm.state.tone == Tone::Success)
    }
}
