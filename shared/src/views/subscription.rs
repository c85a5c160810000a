use super::{
    SubscriptionContext,
    operators::csvs_forbidden,
    status::{Catalog, catalog, summary},
    tree::tree,
};
use crate::{
    api::{
        Approval, Badge, Caution, Notice, Origin, Owner, SubscriptionDetails, SubscriptionView, Tone, Updates,
    },
    config::{ENVIRONMENT, Field},
    graph::Operator,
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
    let family = Family::new(snapshot);
    let graph = &family.graph;
    let id = graph.find(name)?;
    let subscription = graph[id].subscription;
    let tree = tree(&family, id, snapshot, context);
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
        inherit: root.inherit,
        may_edit: root.may_edit,
        may_uninstall: context.may_uninstall,
        bundle_env: graph[id].csv.map(Csv::variables).unwrap_or_default(),
        bundle_resources: graph[id].csv.map(Csv::resource_lines).unwrap_or_default(),
        operator: summary(&graph[id]),
        updates: updates(&graph[id], snapshot),
        details: details(subscription),
        notices: notices(subscription, snapshot, context),
        cautions: Field::ALL.into_iter().filter_map(caution).collect(),
        copies: odf::copies_tolerations(graph, id).then_some(Field::Tolerations).into_iter().collect(),
        tree,
    })
}

const IDLE: &str = "0 installing";

fn updates(operator: &Operator, snapshot: &Snapshot) -> Updates {
    let subscription = operator.subscription;
    let phase = operator.csv.map(|csv| csv.status.phase.as_str());
    let installing = match phase {
        _ if subscription.awaits_approval() => "1 requires approval",
        _ if subscription.condition("InstallPlanFailed").is_some() => "1 failed",
        _ if subscription.has_csv_pending() => "1 installing",
        Some("Failed") => "1 failed",
        Some("Pending" | "InstallReady" | "Installing") => "1 installing",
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

fn details(subscription: &Subscription) -> SubscriptionDetails {
    let given = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
    let owners = subscription.metadata.owner_references.iter().flatten();
    SubscriptionDetails {
        labels: subscription.metadata.labels.clone().unwrap_or_default(),
        created_at: subscription.created_at(),
        owners: owners.map(|owner| Owner { kind: owner.kind.clone(), name: owner.name.clone() }).collect(),
        installed_version: given(&subscription.status.installed_csv),
        starting_version: given(&subscription.spec.starting_csv),
        catalog: subscription.spec.source.clone(),
        catalog_health: match catalog(subscription) {
            Catalog::Healthy => Badge::new(Tone::Success, "Healthy"),
            Catalog::Unhealthy => Badge::new(Tone::Danger, "Unhealthy"),
            Catalog::Missing => Badge::new(Tone::Warning, "CatalogSource not found"),
            Catalog::Unknown => Badge::new(Tone::Neutral, "Health unknown"),
        },
        install_plan: subscription.status.install_plan_ref.as_ref().map(|plan| plan.name.clone()),
        conditions: subscription.status.conditions.clone(),
    }
}

fn notices(subscription: &Subscription, snapshot: &Snapshot, context: &SubscriptionContext) -> Vec<Notice> {
    let no_updates = |title| {
        Notice::new(
            Tone::Warning,
            title,
            format!("This operator may get no updates from {}.", subscription.spec.source),
        )
    };
    let mut notices = match catalog(subscription) {
        Catalog::Healthy => Vec::new(),
        Catalog::Unhealthy => vec![no_updates("CatalogSource unhealthy")],
        Catalog::Missing => vec![no_updates("CatalogSource not found")],
        Catalog::Unknown => vec![no_updates("CatalogSource health unknown")],
    };
    let plan =
        subscription.status.install_plan_ref.as_ref().and_then(|plan| snapshot.install_plan(&plan.name));
    let plan_failure = plan
        .filter(|plan| plan.status.phase == "Failed" && !plan.status.message.is_empty())
        .map(|plan| &plan.status.message);
    let message_of = |kind| subscription.condition(kind).map(|condition| &condition.message);
    for (tone, title, message) in [
        (Tone::Danger, "InstallPlan failed", plan_failure.or(message_of("InstallPlanFailed"))),
        (Tone::Danger, "Resolution failed", message_of("ResolutionFailed")),
        (Tone::Warning, "Operator is deprecated", message_of("Deprecated")),
    ] {
        notices.extend(message.map(|message| Notice::new(tone, title, message)));
    }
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
    pub fn dependent_count(&self) -> usize {
        self.tree.iter().filter(|row| row.link.is_some()).count()
    }

    /// What becomes of its dependent operators if `fields` are not passed on.
    pub fn unless_passed_on(&self, fields: &[Field]) -> Option<String> {
        match self.dependent_count() {
            0 => None,
            // Keeping environment to itself is the usual thing.
            _ if fields.iter().all(|field| ENVIRONMENT.contains(field)) => None,
            _ if fields.iter().any(|field| self.copies.contains(field)) => {
                Some(odf::COPIES_ANYWAY.to_owned())
            }
            count => Some(format!("{} will not get this", text::count(count, "dependent operator"))),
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
            0 => "No dependent operators.".to_owned(),
            count => format!("{}.", text::count(count, "dependent operator")),
        }];
        let passed = self.propagate.iter().flat_map(|stored| &stored.fields).map(|field| field.name());
        sentences.push(match text::list(passed) {
            fields if fields.is_empty() => "Nothing is passed on.".to_owned(),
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
