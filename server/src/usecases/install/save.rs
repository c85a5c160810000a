//! An install on the write path: a plan of creates.

use std::sync::Arc;

use serde::de::IgnoredAny;
use shared::{
    api::{EnvSources, Install},
    catalog::{self, Inventory},
    environment::Setting,
    lifecycle::{self, Refusal, Site},
    objects::{Console, Csv, OperatorGroup, Subscription},
    policy::Policies,
    write::{Attempt, Plan},
};

use crate::cluster::optional;

use crate::usecases::{
    Berth, Error, Result, Target,
    write::{Read, Saveable, Workloads},
};

pub struct Context {
    site: Site,
    console: Option<Arc<Console>>,
    csvs: Vec<Arc<Csv>>,
    policies: Policies,
    sources: EnvSources,
}

impl Saveable for Install {
    /// There is none yet.
    type Object = IgnoredAny;
    type Context = Context;

    async fn read(
        &self,
        berth: &Berth,
        Target { namespace, .. }: &Target,
        _: Option<&Context>,
    ) -> Result<Read<Self>> {
        lifecycle::check_package(&self.package).map_err(Error::Invalid)?;
        let (site, csvs, manifest, policies, sources) = tokio::join!(
            berth.site(namespace),
            berth.cluster.list(Some(namespace)),
            berth.cluster.package(namespace, &self.package),
            berth.policies(Some(namespace)),
            berth.env_sources_for(namespace, &self.config)
        );
        // Beside a second OperatorGroup, or a second Subscription to its package, OLM installs nothing.
        berth.require_readable(|it| {
            it.namespace == *namespace && (it.is::<OperatorGroup>() || it.is::<Subscription>())
        })?;
        let package = match manifest? {
            Some(manifest) => {
                Some(berth.on_platform(catalog::package(&manifest, &Inventory::default())).await?)
            }
            None => None,
        };
        let console = if self.console_plugins.is_empty() { None } else { berth.console().await? };
        berth.require_readable(|it| it.is::<Console>() && !self.console_plugins.is_empty())?;
        let context = Context {
            site: Site { package, ..site? },
            console,
            csvs: optional(csvs)?.unwrap_or_default(),
            policies: policies?,
            sources,
        };
        Ok(Read { object: Arc::default(), context })
    }

    fn etag(&self, _: &IgnoredAny) -> String {
        String::new()
    }

    fn plan(&self, Read { context, .. }: &Read<Self>, attempt: &Attempt) -> Result<Plan> {
        let mut plan =
            lifecycle::plan_install_under(&context.policies, self, &context.site, &context.csvs, attempt)
                .and_then(|plan| {
                    lifecycle::enabling_plugins(plan, self, &context.site, context.console.as_deref())
                })
                .map_err(|refusal| match refusal {
                    Refusal::Invalid(errors) => Error::Invalid(errors),
                    Refusal::Blocked(blocker) => Error::Blocked(blocker),
                })?;
        let setting = Setting { sources: context.sources.clone(), built_in: Vec::new() };
        plan.warnings.splice(..0, setting.warnings(&self.config));
        Ok(plan)
    }

    fn workloads(&self, read: &Read<Self>) -> Option<Workloads> {
        let Context { site, policies, .. } = &read.context;
        Some(Workloads { namespace: site.namespace.clone(), all: self.workloads_under(policies, site) })
    }
}
