use std::collections::BTreeSet;

use super::{
    SubscriptionContext,
    operators::csvs_forbidden,
    status::{Catalog, catalog, summary},
    tree::tree,
};
use crate::{
    api::{
        Approval, Badge, Caution, DefaultPropagate, Notice, Origin, Owner, SubscriptionDetails,
        SubscriptionView, Tone, Updates,
    },
    config::{ENVIRONMENT, Field},
    editors::Section,
    health::{FindingKind, Health, HealthState, Judge, Survey},
    objects::{Csv, Object, Snapshot, Subscription},
    odf,
    propagation::{Family, Propagate, SourcedEntries},
    save::updates_etag,
    text,
    write::State,
};

/// The Subscription tab, or `None` where the snapshot has no such Subscription.
pub fn subscription(
    snapshot: &Snapshot,
    name: &str,
    context: &SubscriptionContext,
) -> Option<SubscriptionView> {
    subscription_in(&Survey { pods: context.pods.clone(), ..Survey::default() }, snapshot, name, context)
}

/// `snapshot` is the survey's, of the Subscription's namespace.
pub fn subscription_in(
    survey: &Survey,
    snapshot: &Snapshot,
    name: &str,
    context: &SubscriptionContext,
) -> Option<SubscriptionView> {
    let family = Family::under(&survey.policies, snapshot, &survey.unreadable);
    let graph = &family.graph;
    let id = graph.find(name)?;
    let subscription = graph[id].subscription;
    let tree = tree(&family, id, snapshot, context, &Judge::new(survey));
    let root = tree.first()?;
    let caution = |field| {
        let parent = graph.name(odf::controller_of(graph, id)?).to_owned();
        Some(Caution { field, message: odf::overwrite_warning(graph, id, field)?, parent })
    };
    Some(SubscriptionView {
        namespace: subscription.namespace().to_owned(),
        name: name.to_owned(),
        etag: root.etag.clone(),
        own: SourcedEntries::own_config(subscription),
        inherited: root
            .entries
            .iter()
            .filter(|entry| matches!(entry.origin, Origin::Inherited | Origin::Orphaned))
            .cloned()
            .collect(),
        propagate: Propagate::of(subscription),
        propagate_default: family.passed_by_default(id).map(|fields| DefaultPropagate {
            fields: fields.clone(),
            policies: family.propagate_default(id).policies().into_iter().map(str::to_owned).collect(),
        }),
        inherit: root.inherit,
        may_edit: root.may_edit,
        may_uninstall: context.may_uninstall,
        bundle_env: graph[id].csv.map(Csv::variables).unwrap_or_default(),
        bundle_resources: graph[id].csv.map(Csv::resource_lines).unwrap_or_default(),
        operator: summary(&graph[id], root.verdict.clone()),
        updates: updates(subscription, &root.verdict, snapshot),
        details: details(subscription, &root.verdict),
        notices: notices(subscription, &root.verdict, snapshot, context),
        cautions: Field::ALL.into_iter().filter_map(caution).collect(),
        copies: odf::copies_tolerations(graph, id).then_some(Field::Tolerations).into_iter().collect(),
        tree,
        events: None,
    })
}

const IDLE: &str = "0 installing";

fn updates(subscription: &Subscription, verdict: &Health, snapshot: &Snapshot) -> Updates {
    let phase = snapshot.csv(&subscription.status.installed_csv).map(|csv| csv.status.phase.as_str());
    let installing = match verdict.state {
        _ if verdict.cause(FindingKind::AwaitingApproval).is_some() => "1 requires approval",
        HealthState::Failed => "1 failed",
        HealthState::Blocked | HealthState::UpgradeStuck => "1 stuck",
        HealthState::Starting | HealthState::Upgrading => "1 installing",
        _ if phase.is_some_and(|phase| phase != "Succeeded") => "1 stuck",
        _ => IDLE,
    };
    let installed =
        !subscription.status.installed_csv.is_empty() && phase.is_none_or(|phase| phase == "Succeeded");
    let neighbours = snapshot
        .subscriptions
        .iter()
        .filter(|other| other.is_manual() && other.name() != subscription.name());
    Updates {
        etag: updates_etag(subscription),
        channel: subscription.spec.channel.clone(),
        approval: if subscription.is_manual() { Approval::Manual } else { Approval::Automatic },
        manual_neighbours: neighbours.map(|other| other.name().to_owned()).collect(),
        installed: format!("{} installed", u8::from(installed)),
        installing: installing.to_owned(),
        in_progress: installing != IDLE,
    }
}

fn details(subscription: &Subscription, verdict: &Health) -> SubscriptionDetails {
    let given = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
    let owners = subscription.metadata.owner_references.iter().flatten();
    SubscriptionDetails {
        labels: subscription.metadata.labels.clone().unwrap_or_default(),
        created_at: subscription.created_at(),
        owners: owners.map(|owner| Owner { kind: owner.kind.clone(), name: owner.name.clone() }).collect(),
        installed_version: given(&subscription.status.installed_csv),
        starting_version: given(&subscription.spec.starting_csv),
        catalog: subscription.spec.source.clone(),
        catalog_health: match catalog(subscription, verdict) {
            Catalog::Healthy => Badge::new(Tone::Success, "Healthy"),
            Catalog::Unhealthy => Badge::new(Tone::Danger, "Unhealthy"),
            Catalog::Missing => Badge::new(Tone::Warning, "CatalogSource not found"),
            Catalog::Unknown => Badge::new(Tone::Neutral, "Health unknown"),
        },
        install_plan: subscription.status.install_plan_ref.as_ref().map(|plan| plan.name.clone()),
        conditions: subscription.status.conditions.clone(),
    }
}

fn notices(
    subscription: &Subscription,
    verdict: &Health,
    snapshot: &Snapshot,
    context: &SubscriptionContext,
) -> Vec<Notice> {
    let mut notices = verdict.notices();
    if catalog(subscription, verdict) == Catalog::Unknown && verdict.state != HealthState::Starting {
        let detail = format!("This operator may get no updates from {}.", subscription.spec.source);
        notices.push(Notice::new(Tone::Warning, "CatalogSource health unknown", detail));
    }
    notices.extend(
        subscription
            .condition("Deprecated")
            .map(|it| Notice::new(Tone::Warning, "Operator is deprecated", &it.message)),
    );
    if snapshot.csvs.is_none() {
        notices.push(csvs_forbidden());
    } else if snapshot.deployments.is_none() {
        notices.push(Notice::new(
            Tone::Info,
            "You may not list Deployments",
            "Whether config is applied and running is not shown.",
        ));
    } else if context.pods.is_none() {
        notices.push(Notice::new(
            Tone::Info,
            "You may not list Pods",
            "The nodes that these operators run on are not shown.",
        ));
    }
    notices
}

impl SubscriptionView {
    /// By its annotation or, failing that, by its policies.
    pub fn passed_on(&self) -> Option<Propagate> {
        let default =
            || Some(Propagate { fields: self.propagate_default.as_ref()?.fields.clone(), fault: None });
        self.propagate.clone().or_else(default)
    }

    /// Those from which it has an entry in one of `fields`.
    pub fn policies_behind(&self, fields: &[Field]) -> BTreeSet<String> {
        self.inherited
            .iter()
            .filter(|it| fields.contains(&it.field.field()))
            .flat_map(|it| it.policies.clone())
            .collect()
    }

    /// What it has in a section: its own entries, and then the inherited ones.
    pub fn lines_in(&self, section: Section) -> Vec<String> {
        let mut config = self.own.clone();
        for placed in &self.inherited {
            config.set_values(
                placed.field,
                [config.values(placed.field), std::slice::from_ref(&placed.value)].concat(),
            );
        }
        section.lines(&config)
    }

    pub fn dependent_count(&self) -> usize {
        self.tree.iter().filter(|row| row.link.is_some()).count()
    }

    /// What becomes of its dependencies if `fields` are not passed on.
    pub fn unless_passed_on(&self, fields: &[Field]) -> Option<String> {
        match self.dependent_count() {
            0 => None,
            // Keeping environment to itself is the usual thing.
            _ if fields.iter().all(|field| ENVIRONMENT.contains(field)) => None,
            _ if fields.iter().any(|field| self.copies.contains(field)) => {
                Some(odf::COPIES_ANYWAY.to_owned())
            }
            count => Some(format!("{} will not get this", text::count(count, "dependency"))),
        }
    }

    /// All that the two ETags cover, to show what made a save stale.
    pub fn settings(&self) -> State {
        State {
            config: self.own.clone(),
            propagate: self.propagate.as_ref().map(|stored| Propagate::annotation(&stored.fields)),
            inherit: (!self.inherit).then(|| false.to_string()),
            channel: self.updates.channel.clone(),
            approval: Some(self.updates.approval.name().to_owned()),
            ..State::default()
        }
    }

    /// The tree in a few sentences.
    pub fn progress(&self) -> String {
        let mut sentences = vec![match self.dependent_count() {
            0 => "No dependencies.".to_owned(),
            count => format!("{}.", text::count(count, "dependency")),
        }];
        let passed = self.passed_on().unwrap_or_default().fields.into_iter().map(Field::name);
        let policies = self
            .propagate_default
            .iter()
            .flat_map(|it| &it.policies)
            .map(|name| format!("the policy {name}"));
        sentences.push(match text::list(passed) {
            fields if fields.is_empty() => "Nothing is passed on.".to_owned(),
            fields if self.propagate.is_none() => {
                format!("Passing on {fields}, because of {}.", text::list(policies))
            }
            fields => format!("Passing on {fields}."),
        });
        let pods: Vec<_> = self.tree.iter().flat_map(|row| &row.pods).collect();
        if !pods.is_empty() {
            let running = pods.iter().filter(|pod| pod.state.tone == Tone::Success).count();
            sentences.push(format!("{running} of {} running.", text::count(pods.len(), "pod")));
        }
        sentences.join(" ")
    }
}

impl Updates {
    /// Why it would function as manual although its own strategy is `approval`.
    pub fn manual_anyway(&self, approval: Approval) -> Option<String> {
        (approval == Approval::Automatic && !self.manual_neighbours.is_empty()).then(|| {
            let neighbours = text::list(&self.manual_neighbours);
            format!("Updates in this namespace still wait for approval, because of {neighbours}.")
        })
    }
}
