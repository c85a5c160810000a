//! Installing an operator, following the install, and uninstalling.

mod platform;
mod progress;
mod save;
mod uninstall;

use shared::{api::InstallSite, lifecycle::Site};

use super::{Berth, Result};
use crate::cluster::ClusterError;

impl Berth {
    pub async fn install_site(&self, namespace: &str) -> Result<InstallSite> {
        let (site, admission, policies) = tokio::try_join!(
            self.site(namespace),
            self.admission(namespace),
            self.policies(Some(namespace))
        )?;
        Ok(InstallSite {
            exists: site.exists,
            manual_subscriptions: site.manual_subscriptions(),
            admission,
            policies,
        })
    }

    async fn site(&self, namespace: &str) -> Result<Site> {
        let cluster = &self.cluster;
        let (state, groups, subscriptions) = tokio::join!(
            cluster.namespace(namespace),
            cluster.list_widely(namespace),
            cluster.list_widely(namespace)
        );
        let (exists, terminating) = match state {
            Ok(found) => (true, found.deletion_timestamp.is_some()),
            Err(ClusterError::NotFound(_)) => (false, false),
            // Whoever may not read it can't create it either, and the dry run finds out.
            Err(ClusterError::Forbidden(_)) => (true, false),
            Err(error) => return Err(error.into()),
        };
        Ok(Site {
            namespace: namespace.to_owned(),
            exists,
            terminating,
            groups: groups?,
            subscriptions: subscriptions?,
            package: None,
        })
    }
}
