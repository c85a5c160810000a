//! Changing the pool's patch. Each way of doing so is evaluated, and the first that gives what was
//! asked for and leaves every other operation its meaning is taken.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{
    Rendered, RewriteError, Template, decode,
    evaluate::{Author, Role},
    isolation::{append_path, is_term, isolation_term, without_term},
    patch::{self, Operation, TOLERATIONS, Verb},
};
use crate::config::{Field, Part, toleration_meaning as meaning};

pub(super) fn meanings(tolerations: &[Value]) -> BTreeSet<String> {
    tolerations.iter().map(meaning).collect()
}

struct Candidate {
    native: Vec<Value>,
    operations: Vec<Operation>,
}

impl Template {
    /// With exactly these own tolerations, in the native field if `natively`.
    pub(super) fn with_tolerations(&self, wanted: &[Value], natively: bool) -> Result<Self, RewriteError> {
        let now = self.evaluate()?;
        let in_order = |own: &[Value]| own.iter().map(meaning).eq(wanted.iter().map(meaning));
        let in_any_order = |own: &[Value]| meanings(own) == meanings(wanted);
        type Test<'a> = &'a dyn Fn(&[Value]) -> bool;
        let ways: [(Option<Candidate>, Test); 4] = [
            (
                natively.then(|| Candidate { native: wanted.to_vec(), operations: stripped(&now, false) }),
                &in_order,
            ),
            (Some(self.in_place(&now, wanted)), &in_order),
            (Some(afresh(&now, wanted)), &in_order),
            (Some(self.in_place(&now, wanted)), &in_any_order),
        ];
        let mut refusal = RewriteError::TolerationsSetElsewhere;
        for (candidate, is_wanted) in ways {
            match candidate.map(|candidate| self.checked(&now, candidate)) {
                Some(Ok((template, then))) if is_wanted(then.own.values(Part::Tolerations)) => {
                    return Ok(template);
                }
                Some(Err(cause)) => refusal = cause,
                _ => {}
            }
        }
        Err(refusal)
    }

    pub(super) fn with_isolation(&self, isolate: bool) -> Result<Self, RewriteError> {
        let now = self.evaluate()?;
        let mut operations = now.operations.clone();
        if isolate {
            operations.push(Operation::add(&append_path(), isolation_term(&self.infra_id)));
        } else {
            operations.retain(|it| {
                it.verb != Verb::Add
                    || !it.pointer().contains("/podAntiAffinity")
                    || !self.is_only_the_term(&it.value)
            });
        }
        match self.checked(&now, Candidate { native: self.native.clone(), operations })? {
            (template, then) if then.isolate == isolate => Ok(template),
            _ => Err(RewriteError::TermSetElsewhere),
        }
    }

    fn is_only_the_term(&self, value: &Value) -> bool {
        is_term(value, &self.infra_id)
            || (!crate::json::is_hollow(value) && crate::json::is_empty(&without_term(value, &self.infra_id)))
    }

    /// Drops the operations that add what goes, and appends what is new.
    fn in_place(&self, now: &Rendered, wanted: &[Value]) -> Candidate {
        let evaluation = &now.evaluation;
        let mut new = wanted.to_vec();
        let mut gone = BTreeSet::new();
        for (written, (author, number)) in
            evaluation.tolerations().iter().zip(&evaluation.origins).filter(|(_, it)| it.0 != Author::Cluster)
        {
            let own = meaning(&decode::toleration(written));
            match new.iter().position(|other| meaning(other) == own) {
                Some(at) => drop(new.remove(at)),
                None => gone.extend(number.filter(|number| {
                    *author == Author::Pool && evaluation.roles.get(number) == Some(&Role::Adds)
                })),
            }
        }
        let kept = now
            .operations
            .iter()
            .filter(|operation| operation.number.is_none_or(|number| !gone.contains(&number)));
        Candidate {
            native: self.native.clone(),
            operations: kept.cloned().chain(new.into_iter().map(append)).collect(),
        }
    }

    fn checked(
        &self,
        now: &Rendered,
        Candidate { native, operations }: Candidate,
    ) -> Result<(Self, Rendered), RewriteError> {
        let untouched = patch::print(&operations) == patch::print(&now.operations);
        let pool_patch = if untouched { self.pool_patch.clone() } else { patch::print(&operations) };
        let template = Self { native, pool_patch, ..self.clone() };
        let then = template.evaluate_with(operations).map_err(RewriteError::WouldBreak)?;

        let (before, after) = (&now.evaluation, &then.evaluation);
        if let Some(((author, Some(number)), _)) = after
            .found
            .iter()
            .find(|(origin, found)| before.found.get(origin).is_some_and(|other| other != *found))
        {
            return Err(RewriteError::ChangesOperation { kind: author.kind(), number: *number });
        }
        let others = |rendered: &Rendered| {
            let (evaluation, spec) = (&rendered.evaluation, rendered.evaluation.spec());
            let affinity = without_term(&json!({"affinity": spec[Field::Affinity.name()]}), &self.infra_id);
            (
                evaluation.tolerations_where(|author| author == Author::Cluster),
                spec[Field::NodeSelector.name()].clone(),
                affinity,
            )
        };
        if others(now) != others(&then) {
            return Err(RewriteError::ChangesOtherResults);
        }
        Ok((template, then))
    }
}

fn append(toleration: Value) -> Operation {
    Operation::add(&format!("{TOLERATIONS}/-"), toleration)
}

/// The operations less the pool's own tolerations. Whatever hid the HostedCluster's still does;
/// where there are none to hide, only if `keep_hiding`.
fn stripped(now: &Rendered, keep_hiding: bool) -> Vec<Operation> {
    let left =
        |operation: &Operation| match operation.number.and_then(|number| now.evaluation.roles.get(&number)) {
            None => Some(operation.clone()),
            Some(Role::Adds | Role::Amends) => None,
            Some(Role::ReplacesInherited) => Some(operation.as_removal()),
            Some(Role::SetsTheList) => {
                (keep_hiding || !now.hidden.is_empty()).then(|| Operation::add(TOLERATIONS, json!([])))
            }
        };
    now.operations.iter().filter_map(left).collect()
}

/// One append for each toleration, in its old words where it had one.
fn afresh(now: &Rendered, wanted: &[Value]) -> Candidate {
    let appended = |toleration: &Value| {
        let new = append(toleration.clone());
        let is_same = |old: &&Operation| {
            (old.verb, &old.path) == (new.verb, &new.path)
                && meaning(&decode::toleration(&old.value)) == meaning(toleration)
        };
        now.operations.iter().find(is_same).cloned().unwrap_or(new)
    };
    let mut operations = stripped(now, !wanted.is_empty());
    operations.extend(wanted.iter().map(appended));
    Candidate { native: Vec::new(), operations }
}
