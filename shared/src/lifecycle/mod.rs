//! Planning an install and an uninstall.

mod blockers;
mod objects;
pub mod plugins;
mod removal;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

pub use blockers::Blocker;
pub use objects::new_namespace;
pub use removal::{Removal, Removed, lone_csv_removal, removal};

use crate::{
    config::Config,
    json::canonical_of,
    objects::{Console, Csv, Object, OperatorGroup, PackageId, Snapshot, Subscription},
    package::{ChannelView, InstallMode, PackageView},
    policy::{NamespaceMeta, Policies},
    propagation::{NewSubscription, SourcedEntries},
    save::{self, Approval, ConfigEdit, Edit, apply::ByDefault},
    text::{self, quote},
    validate::{FieldError, names, tolerance_warning},
    write::{Attempt, ChangedKind, Confirmation, Plan, Write},
};

/// The body of a POST that installs an operator. What is absent gets the form's default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Install {
    pub package: PackageId,
    pub channel: Option<String>,
    pub version: Option<String>,
    pub mode: Option<InstallMode>,
    pub approval: Option<Approval>,
    /// Without it a namespace that doesn't exist is an error, so that a typo creates none.
    pub create_namespace: bool,
    pub monitoring: bool,
    pub config: Config,
    /// Left out, it is what the policies say, if any do. `["none"]` passes nothing on.
    pub propagate: Vec<String>,
    /// Those of the operator's plugins to enable in the OpenShift console.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub console_plugins: Vec<String>,
}

/// The cluster as it bears on an install into `namespace`.
#[derive(Clone, Debug, Default)]
pub struct Site {
    pub namespace: String,
    pub exists: bool,
    pub terminating: bool,
    /// Of all namespaces, where the user may list those.
    pub groups: Vec<Arc<OperatorGroup>>,
    pub subscriptions: Vec<Arc<Subscription>>,
    /// `None` where the package can't be listed from `namespace`.
    pub package: Option<PackageView>,
}

impl Site {
    pub fn manual_subscriptions(&self) -> Vec<String> {
        let manual =
            self.subscriptions.iter().filter(|it| it.namespace() == self.namespace && it.is_manual());
        manual.map(|subscription| subscription.name().to_owned()).collect()
    }

    fn has_subscription_from(&self, create: &Write) -> bool {
        // The controller may have added to it already.
        let spec = |it: &Subscription| {
            let mut spec = it.spec.clone();
            spec.config = SourcedEntries::own_config(it);
            canonical_of(&spec)
        };
        let is_from_it = |stored: &Subscription| {
            (stored.namespace(), stored.name()) == (&self.namespace, &create.change.name)
                && Subscription::deserialize(create.body()).is_ok_and(|sent| spec(&sent) == spec(stored))
        };
        create.change.kind == ChangedKind::Subscription && self.subscriptions.iter().any(|it| is_from_it(it))
    }

    fn groups_in<'a>(&'a self, namespace: &'a str) -> impl Iterator<Item = &'a OperatorGroup> {
        self.groups.iter().map(Arc::as_ref).filter(move |group| group.namespace() == namespace)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    Invalid(Vec<FieldError>),
    Blocked(Blocker),
}

/// The name's faults. It is checked before anything is read, since it goes into a selector.
pub fn check_package(id: &PackageId) -> Result<(), Vec<FieldError>> {
    let parts = [("name", &id.name), ("catalog", &id.catalog), ("catalogNamespace", &id.catalog_namespace)];
    let fault = |(field, name): (&str, &String)| {
        Some(FieldError::new(format!("package.{field}"), names::object_name(name).err()?))
    };
    let errors: Vec<_> = parts.into_iter().filter_map(fault).collect();
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

/// What to create, in order. The Subscription is last, and has its config and annotation from the start.
pub fn plan_install(request: &Install, site: &Site, attempt: &Attempt) -> Result<Plan, Refusal> {
    plan_install_beside(request, site, &[], attempt)
}

/// [`plan_install`], in a namespace that has these CSVs.
pub fn plan_install_beside(
    request: &Install,
    site: &Site,
    csvs: &[Arc<Csv>],
    attempt: &Attempt,
) -> Result<Plan, Refusal> {
    plan_install_under(&Policies::default(), request, site, csvs, attempt)
}

/// The same, with what policies give to the new Subscription.
pub fn plan_install_under(
    policies: &Policies,
    request: &Install,
    site: &Site,
    csvs: &[Arc<Csv>],
    attempt: &Attempt,
) -> Result<Plan, Refusal> {
    // It would otherwise be in its own way.
    if attempt.unanswered.as_ref().is_some_and(|write| site.has_subscription_from(write)) {
        return Ok(Plan::default());
    }
    let invalid = |field, message: String| Refusal::Invalid(vec![FieldError::new(field, message)]);
    configured(request, None).map_err(Refusal::Invalid)?;
    let package =
        site.package.as_ref().ok_or_else(|| Refusal::Blocked(blockers::not_available(request, site)))?;

    let wanted = request.channel.as_deref().map(str::trim);
    let channel = package
        .channel(wanted.unwrap_or_default())
        .filter(|found| wanted.is_none_or(|name| found.name == name));
    let channel = channel.ok_or_else(|| {
        invalid(
            "channel",
            format!("The channels are {}.", text::list(package.channels.iter().map(|it| &it.name))),
        )
    })?;
    let version =
        request.version.as_deref().map_or(channel.latest(), |wanted| channel.version(wanted.trim()));
    let version = version
        .ok_or_else(|| invalid("version", format!("The channel {} has no such version.", channel.name)))?;
    let mode = request.mode.or(channel.modes.first().copied()).filter(|mode| channel.modes.contains(mode));
    let mode =
        mode.ok_or_else(|| invalid("mode", "This mode is not supported by this Operator.".to_owned()))?;
    let approval =
        match (request.approval, forced_manual(channel, &version.version, &site.manual_subscriptions())) {
            (Some(Approval::Automatic), Some(cause)) => return Err(invalid("approval", cause)),
            (_, Some(_)) => Approval::Manual,
            (chosen, None) => chosen.unwrap_or(Approval::Automatic),
        };
    if !site.exists && !request.create_namespace {
        return Err(invalid(
            "createNamespace",
            format!("There is no namespace {}. Set this to create it.", quote(&site.namespace)),
        ));
    }
    if request.monitoring && !channel.offers_monitoring_in(&site.namespace) {
        return Err(invalid(
            "monitoring",
            "The operator doesn't recommend cluster monitoring for this namespace.".to_owned(),
        ));
    }
    if let Some(blocker) = blockers::first(request, site, csvs, channel, mode) {
        return Err(Refusal::Blocked(blocker));
    }

    let mut writes = Vec::new();
    writes.extend((!site.exists).then(|| objects::namespace(&site.namespace, channel, request.monitoring)));
    writes.extend(request.monitoring.then(|| objects::monitoring(&site.namespace)).into_iter().flatten());
    writes.extend(
        site.groups_in(&site.namespace)
            .next()
            .is_none()
            .then(|| objects::operator_group(&site.namespace, mode)),
    );
    let id = &request.package;
    let spec = json!({
        "name": id.name,
        "source": id.catalog,
        "sourceNamespace": id.catalog_namespace,
        "channel": channel.name,
        "startingCSV": version.csv,
        "installPlanApproval": approval,
    });
    let created = (!site.exists).then(|| new_namespace(&site.namespace, channel, request.monitoring));
    let new = new_subscription(policies, &site.namespace, created, &id.name);
    let configured = configured(request, new.passed_by_default().as_ref()).map_err(Refusal::Invalid)?;
    writes.push(objects::subscription(
        &site.namespace,
        &package.tile,
        spec,
        &new.at_first(&configured).after,
    ));
    let mut warnings = Vec::from_iter(tolerance_warning(&request.config.entries()));
    warnings.extend(package.deprecations(channel, &version.version).iter().map(ToString::to_string));
    warnings.extend(package.token_auth(channel).and_then(|cloud| {
        let missing = Some(cloud.missing_in(&request.config)).filter(|names| !names.is_empty())?;
        Some(format!(
            "This cluster uses {}, so the operator needs {} set.",
            cloud.method(),
            text::list(missing)
        ))
    }));
    let confirmations = Confirmation::of_sizes(&Config::default(), &request.config);
    Ok(Plan { writes, warnings, confirmations, ..Plan::default() })
}

/// Adds the request's console plugins to its plan. `console` is `None` where the cluster has none.
pub fn enabling_plugins(
    mut plan: Plan,
    request: &Install,
    site: &Site,
    console: Option<&Console>,
) -> Result<Plan, Refusal> {
    let asked: Vec<String> = request
        .console_plugins
        .iter()
        .map(|it| it.trim().to_lowercase())
        .filter(|it| !it.is_empty())
        .collect();
    let Some(subscription) = plan.writes.pop_if(|_| !asked.is_empty()) else { return Ok(plan) };
    let invalid = |message: String| Refusal::Invalid(vec![FieldError::new("consolePlugins", message)]);
    let channel = site
        .package
        .as_ref()
        .and_then(|it| it.channel(request.channel.as_deref().unwrap_or_default().trim()));
    if let Some(other) = asked.iter().find(|name| channel.is_none_or(|it| !it.console_plugins.contains(name)))
    {
        return Err(invalid(format!("The operator has no console plugin {}.", quote(other))));
    }
    let console = console.ok_or_else(|| invalid("This cluster has no OpenShift console.".to_owned()))?;
    // The Subscription stays last, so that installing again goes on from any failure.
    plan.writes.extend(plugins::enable(console, &asked).into_iter().chain([subscription]));
    Ok(plan)
}

/// An empty Subscription with the request's config saved on it, by the rules of any other save.
fn configured(request: &Install, by_default: ByDefault) -> Result<Subscription, Vec<FieldError>> {
    let propagate = ConfigEdit::parse(&json!({"propagate": request.propagate}))?
        .propagate
        .filter(|_| !request.propagate.is_empty());
    let edit = Edit::Config(ConfigEdit { fields: request.config.clone(), propagate });
    save::apply::edit(&Subscription::default(), &edit, &Snapshot::default(), by_default).map_err(|errors| {
        errors
            .into_iter()
            .map(|error| FieldError::new(format!("config.{}", error.field), error.message))
            .collect()
    })
}

/// `created` is the namespace, where the install creates it.
pub fn new_subscription(
    policies: &Policies,
    namespace: &str,
    created: Option<NamespaceMeta>,
    package: &str,
) -> NewSubscription {
    let policies =
        created.into_iter().fold(policies.within(namespace), |it, meta| it.with_namespace(namespace, meta));
    NewSubscription { namespace: namespace.to_owned(), package: package.to_owned(), policies }
}

/// Why approval has to be manual, if it has to.
pub fn forced_manual(
    channel: &ChannelView,
    version: &str,
    manual_subscriptions: &[String],
) -> Option<String> {
    if channel.latest().is_some_and(|latest| latest.version != version) {
        return Some("Manual approval is needed for a version that is not the latest, or OLM would upgrade it at once.".to_owned());
    }
    (!manual_subscriptions.is_empty()).then(|| {
        format!(
            "This namespace has manual approval already, because of {}.",
            text::list(manual_subscriptions)
        )
    })
}

/// The namespace of the OperatorGroup that OpenShift and OLM ship for all namespaces.
pub fn global_namespace(groups: &[Arc<OperatorGroup>]) -> String {
    groups
        .iter()
        .find(|group| group.name() == "global-operators")
        .map_or("openshift-operators", |group| group.namespace())
        .to_owned()
}

/// The mode that the namespace's OperatorGroup takes.
pub fn mode_of_namespace(groups: &[Arc<OperatorGroup>], namespace: &str) -> InstallMode {
    match groups.iter().any(|group| group.namespace() == namespace && group.targets() == [""]) {
        true => InstallMode::AllNamespaces,
        false => InstallMode::OwnNamespace,
    }
}

fn targets(mode: InstallMode, namespace: &str) -> &str {
    if mode == InstallMode::AllNamespaces { "" } else { namespace }
}
