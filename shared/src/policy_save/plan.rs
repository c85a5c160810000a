//! From an edit of one policy to every write that it leads to.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Manifest, Operators, manifest::envelope_errors};
use crate::{
    gitops,
    json::{merge_patch, patched},
    objects::{Object, SubscriptionPolicy},
    policy::{self, Policies, Policy, RETRACT, Spec, Status},
    text,
    validate::FieldError,
    write::{self, Attempt, ChangedKind, Event, Outcome, Plan, Request, State, Undo, Write, change},
};

const KIND: ChangedKind = ChangedKind::SubscriptionPolicy;

#[derive(Clone, Debug, PartialEq)]
pub enum PolicyEdit {
    /// One that exists with the same spec counts as created, so that repeating it is safe.
    Create(Manifest),
    Replace(Manifest),
    /// A JSON merge patch.
    Merge(Value),
    /// Takes its entries back, and keeps its spec.
    Retract,
    Delete,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    Invalid(Vec<FieldError>),
    NotFound,
    Exists,
    Stale,
}

/// Covers the spec alone, so that the controller's status writes make no save stale.
pub fn etag(policy: &SubscriptionPolicy) -> String {
    write::etag(&json!([policy.uid(), policy.spec]))
}

/// `stored` is the policy `name`, where it exists.
pub fn plan(
    name: &str,
    stored: Option<&SubscriptionPolicy>,
    edit: &PolicyEdit,
    policies: &Policies,
    operators: Operators,
    attempt: &Attempt,
) -> Result<Plan, Refusal> {
    let after = match (edit, stored) {
        (PolicyEdit::Delete, None) if attempt.unanswered.is_some() || attempt.edit_is_stored => {
            return Ok(Plan::default());
        }
        (PolicyEdit::Delete, Some(stored)) => return Ok(deletion(stored, operators)),
        (_, None) if attempt.edit_is_stored => return Ok(Plan::default()),
        (_, Some(stored)) if attempt.edit_is_stored => stored.clone(),
        _ => edited(name, stored, edit)?,
    };
    let policies = policies.with(Policy::of(&after));
    let (effects, compliance) =
        (operators.effects(&policies, &[name], attempt), operators.compliance(&policies, name));
    let write = write_to(stored, &after);
    let mut warnings = operators.warnings(&policies, name, &compliance);
    warnings.extend(
        stored.and_then(gitops::warning).filter(|_| write.is_some()).into_iter().chain(effects.warning()),
    );
    Ok(Plan {
        writes: write.into_iter().collect(),
        confirmations: effects.confirmations(),
        dependents: effects.writes,
        reinstalls: effects.reinstalls,
        findings: effects.findings,
        operators: compliance,
        warnings,
        undo: Undo::new(KIND, &after, state(&after), stored.map(state).unwrap_or_default()),
        ..Plan::default()
    })
}

fn edited(
    name: &str,
    stored: Option<&SubscriptionPolicy>,
    edit: &PolicyEdit,
) -> Result<SubscriptionPolicy, Refusal> {
    let over = |manifest: &Manifest, stored: &SubscriptionPolicy| {
        let (metadata, after) = (&manifest.metadata, manifest.over(stored));
        let is_stale = metadata.resource_version.as_ref().is_some_and(|it| it != stored.resource_version());
        match () {
            () if !["", name].contains(&metadata.name.as_str()) => {
                Err(Refusal::Invalid(vec![FieldError::new(
                    "metadata.name",
                    format!("A policy can't be renamed. Write {name}."),
                )]))
            }
            () if is_stale && stored.metadata.uid.is_some() && writable(&after) != writable(stored) => {
                Err(Refusal::Stale)
            }
            () => Ok(after),
        }
    };
    match (edit, stored) {
        (PolicyEdit::Create(manifest), None) => {
            let mut new = SubscriptionPolicy::default();
            new.metadata.name = Some(name.to_owned());
            over(manifest, &new)
        }
        (PolicyEdit::Create(manifest), Some(stored)) => {
            let is_the_same =
                writable(&manifest.over(stored)) == writable(stored) && !stored.is_being_deleted();
            is_the_same.then(|| stored.clone()).ok_or(Refusal::Exists)
        }
        (_, None) => Err(Refusal::NotFound),
        (PolicyEdit::Replace(manifest), Some(stored)) => over(manifest, stored),
        (PolicyEdit::Merge(patch), Some(stored)) => {
            let errors = envelope_errors(patch);
            if !errors.is_empty() {
                return Err(Refusal::Invalid(errors));
            }
            let mut merged = patched(writable(stored), patch);
            merged["metadata"]["annotations"]
                .as_object_mut()
                .into_iter()
                .filter(|_| patch["metadata"]["annotations"][RETRACT].is_null())
                .for_each(|it| drop(it.remove(RETRACT)));
            let mut bare = stored.clone();
            (bare.metadata.labels, bare.metadata.annotations) = (None, None);
            over(&Manifest::parse(&merged).map_err(Refusal::Invalid)?, &bare)
        }
        (PolicyEdit::Retract | PolicyEdit::Delete, Some(stored)) => {
            let mut after = stored.clone();
            after.metadata.annotations.get_or_insert_default().insert(RETRACT.to_owned(), true.to_string());
            Ok(after)
        }
    }
}

fn writable(policy: &SubscriptionPolicy) -> Value {
    let [labels, annotations] =
        [&policy.metadata.labels, &policy.metadata.annotations].map(|it| it.clone().unwrap_or_default());
    json!({"metadata": {"labels": labels, "annotations": annotations}, "spec": policy.spec})
}

/// Of an invalid one too, so that mending it shows what changes.
fn state(policy: &SubscriptionPolicy) -> State {
    let phase = Policy::of(policy).is_retracting.then(|| "Retracting".to_owned());
    State { phase, ..State::of_policy(Spec::deserialize(&policy.spec).unwrap_or_default()) }
}

fn write_to(stored: Option<&SubscriptionPolicy>, after: &SubscriptionPolicy) -> Option<Write> {
    let Some(stored) = stored else {
        let mut write = Write::create(KIND, "", after.name(), writable(after));
        write.change.after = state(after);
        return Some(Write { event: Some(Event::of_creation(&write.change)), ..write });
    };
    let mut patch =
        (writable(stored) != writable(after)).then(|| merge_patch(&writable(stored), &writable(after)))?;
    patch["metadata"]["resourceVersion"] = stored.resource_version().into();
    let change = change(KIND, stored, stored.name(), state(stored), state(after));
    Some(Write {
        event: Some(Event::new(stored, "Saved", change.summary())),
        change,
        request: Request::Patch(patch),
    })
}

fn deletion(stored: &SubscriptionPolicy, operators: Operators) -> Plan {
    let before = State { phase: None, ..state(stored) };
    let mut change = change(KIND, stored, stored.name(), before.clone(), State::default());
    change.outcome = Outcome::Deleted;
    let request = Request::Delete(json!({"uid": stored.uid(), "resourceVersion": stored.resource_version()}));
    let holders = operators.holders(stored.name());
    let orphans = (!holders.is_empty()).then(|| {
        format!("What the policy gave stays on {} as orphans, which their Subscription tabs offer to keep or drop.", text::few(holders))
    });
    Plan {
        writes: (!stored.is_being_deleted())
            .then_some(Write { change, request, event: None })
            .into_iter()
            .collect(),
        warnings: orphans.into_iter().chain(gitops::warning(stored)).collect(),
        undo: Undo::new(KIND, stored, State::default(), before),
        ..Plan::default()
    }
}

/// `None` where the policy has that status.
pub fn status_write(stored: &SubscriptionPolicy, counts: policy::Counts, now: &str) -> Option<Write> {
    let before = Status::deserialize(&stored.status).unwrap_or_default();
    let after = before.next(&Policy::of(stored), stored.metadata.generation.unwrap_or_default(), counts, now);
    (after != before).then(|| Write {
        change: change(KIND, stored, stored.name(), State::default(), State::default()),
        request: Request::Status(
            json!({"metadata": {"resourceVersion": stored.resource_version()}, "status": after}),
        ),
        event: None,
    })
}

pub fn install_crd() -> Write {
    let crd = policy::crd();
    Write::create(
        ChangedKind::CustomResourceDefinition,
        "",
        crate::json::text_at(&crd["metadata"], "name"),
        crd.clone(),
    )
}
