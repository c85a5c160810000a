//! A real Kubernetes control plane on loopback, with stand-ins for what can't run without
//! containers. For the demo and the tests; never part of `berth`.

mod audit;
mod catalog;
pub mod components;
mod control_plane;
mod crds;
mod etcd_data;
pub mod hosted;
mod objects;
mod oidc;
mod pki;
mod process;
pub mod sample;
mod sharing;
mod standins;
pub mod troubles;
mod users;

use std::{
    env,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::Result;
use serde_json::json;
use tokio::{sync::OnceCell, task::JoinSet};

pub use audit::Call;
pub use control_plane::ControlPlane;
pub use objects::{Kind, Objects, kinds, text};
pub use oidc::OidcProvider;
pub use pki::Pki;
pub use process::{Process, free_port};
pub use shared::json::items;
pub use standins::{OAuthServer, OlmOptions, render_vm, with_overrides};
pub use users::User;

pub struct Sandbox {
    /// As the admin.
    pub objects: Objects,
    // Fields drop in order: the stand-ins stop before the control plane does.
    standins: JoinSet<()>,
    pub control_plane: ControlPlane,
}

impl Sandbox {
    /// Kubernetes alone.
    pub async fn without_olm() -> Result<Self> {
        Self::on(ControlPlane::start("", None).await?).await
    }

    /// Like [`Self::inert`], for a program that starts only one. Its API server takes any `provider`'s ID tokens.
    pub async fn from_scratch(provider: Option<&OidcProvider>) -> Result<Self> {
        let flags = provider.map(OidcProvider::api_server_flags).unwrap_or_default();
        let sandbox = Self::on(ControlPlane::start(&flags, None).await?).await?;
        sandbox.install_crds().await?;
        Ok(sandbox)
    }

    async fn on(control_plane: ControlPlane) -> Result<Self> {
        Ok(Self { objects: control_plane.objects().await?, standins: JoinSet::new(), control_plane })
    }

    /// With OLM's CRDs, and nothing that acts on them.
    pub async fn inert() -> Result<Self> {
        Self::inert_with("").await
    }

    /// The same, with these flags for its API server.
    pub async fn inert_with(flags: &str) -> Result<Self> {
        static DATA: OnceCell<etcd_data::Data> = OnceCell::const_new();
        let data =
            DATA.get_or_try_init(async || Self::from_scratch(None).await?.control_plane.into_data()).await?;
        let sandbox = Self::on(ControlPlane::start(flags, Some(data)).await?).await?;
        crds::until_all_served(&sandbox.objects, "olm").await?;
        Ok(sandbox)
    }

    /// With the stand-ins and the sample cluster's nodes and users, and no operator yet.
    pub async fn live(options: OlmOptions) -> Result<Self> {
        Self::inert().await?.with_olm(options).await
    }

    /// Makes an inert sandbox live.
    pub async fn with_olm(mut self, options: OlmOptions) -> Result<Self> {
        self.control_plane.start_workload_controllers()?;
        sample::foundation(&self.objects).await?;
        standins::start(&mut self.standins, &self.objects, &self.control_plane.pki, options).await?;
        Ok(self)
    }

    /// OLM's own CRDs where there is reference data, and otherwise small ones.
    pub async fn install_crds(&self) -> Result<()> {
        crds::install(&self.objects, "olm", true).await
    }

    /// OLM's CRDs with no schema, which take any object.
    pub async fn install_lax_crds(&self) -> Result<()> {
        crds::install(&self.objects, "olm", false).await
    }

    /// HyperShift's and KubeVirt's CRDs, and nothing that acts on them. HyperShift's own take the API server seconds.
    pub async fn install_hypershift_crds(&self, upstream: bool) -> Result<()> {
        crds::install(&self.objects, "hypershift", upstream).await
    }

    /// Berth's own CRD, as the chart installs it.
    pub async fn install_policy_crd(&self) -> Result<()> {
        crds::install_policies(&self.objects).await
    }

    /// OpenShift's cluster-wide Scheduler config.
    pub async fn install_openshift_crds(&self) -> Result<()> {
        crds::install(&self.objects, "openshift", false).await
    }

    /// The OpenShift console's settings, with one plugin enabled, and the CRDs of the other settings that an install reads.
    pub async fn add_console(&self) -> Result<()> {
        crds::install(&self.objects, "console", false).await?;
        let spec = json!({"managementState": "Managed", "plugins": ["monitoring-plugin"]});
        let kind = kinds::CONSOLE;
        self.objects.ensure(&json!({"apiVersion": kind.api_version, "kind": kind.name, "metadata": {"name": "cluster"}, "spec": spec})).await.map(drop)
    }

    /// Adds HyperShift with KubeVirt to a live sandbox.
    pub async fn add_hypershift(&mut self) -> Result<()> {
        self.install_hypershift_crds(false).await?;
        standins::start_hypershift(&mut self.standins, &self.objects);
        Ok(())
    }

    /// The CRDs of every component that is not OLM's or HyperShift's, and nothing that acts on them.
    pub async fn install_component_crds(&self, upstream: bool) -> Result<()> {
        let [first, more] =
            ["components", "more-components"].map(|list| crds::install(&self.objects, list, upstream));
        tokio::try_join!(first, more).map(drop)
    }

    /// Adds the operators that render components to a sandbox with HyperShift. From now on virt-handler decides
    /// which nodes can run VMs.
    pub async fn add_components(&mut self) -> Result<()> {
        crds::install(&self.objects, "components", false).await?;
        standins::start_components(&mut self.standins, &self.objects);
        Ok(())
    }
}

/// The folder of upstream CRDs and captures from real clusters, if this machine has one.
pub fn reference_data() -> Option<PathBuf> {
    env::var_os("BERTH_REFERENCE_DATA").filter(|path| !path.is_empty()).map(PathBuf::from)
}

/// Reads YAML that the project or its reference data holds.
pub fn from_yaml<T: serde::de::DeserializeOwned>(yaml: &str) -> Result<T> {
    Ok(serde_saphyr::from_str(yaml)?)
}

/// Asks `probe` until it gives a value. If it never does, the error has its last failure.
pub async fn eventually<T, F: Future<Output = Result<T>>>(what: &str, probe: impl FnMut() -> F) -> Result<T> {
    // Far above what one step takes, and far below OLM's five minutes.
    eventually_within(Duration::from_secs(60), what, probe).await
}

/// The same, for work of many steps.
pub async fn eventually_within<T, F: Future<Output = Result<T>>>(
    longest: Duration,
    what: &str,
    mut probe: impl FnMut() -> F,
) -> Result<T> {
    let start = Instant::now();
    loop {
        match probe().await {
            Ok(value) => return Ok(value),
            Err(error) if start.elapsed() > longest => {
                return Err(error.context(format!("gave up waiting for {what}")));
            }
            // Asking often would take the cores from what it waits for.
            Err(_) => {
                tokio::time::sleep(
                    (start.elapsed() / 3).clamp(Duration::from_millis(100), Duration::from_millis(600)),
                )
                .await
            }
        }
    }
}
