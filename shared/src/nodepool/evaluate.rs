//! Applying a patch as HyperShift does, to the placement alone. The json-patch crate won't do: it
//! creates no missing parents, knows no negative indexes, and can't say where a toleration came from.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{
    budget::{Budget, MAP_BYTES, VALUE_BYTES},
    error::{OperationError, PatchError},
    patch::{Operation, SPEC, Verb},
};
use crate::{json::items, validate::MOST_ENTRIES};

pub const FIELDS: [&str; 3] = ["tolerations", "nodeSelector", "affinity"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Author {
    /// The NodePool's own field.
    Native,
    Cluster,
    Pool,
}

impl Author {
    /// The kind of object that holds what it wrote.
    pub fn kind(self) -> &'static str {
        if self == Self::Cluster { "HostedCluster" } else { "NodePool" }
    }
}

/// An author, and the number of their operation.
pub type Origin = (Author, Option<usize>);

/// What one of the pool's operations does to the pool's own tolerations.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Adds,
    /// Changes or removes one.
    Amends,
    SetsTheList,
    ReplacesInherited,
}

#[derive(Clone, Debug, Default)]
pub struct Evaluation {
    document: Value,
    /// One for each toleration.
    pub origins: Vec<Origin>,
    /// What each operation found where it acted. While that stays the same, so does its meaning.
    pub found: BTreeMap<Origin, Value>,
    /// By the operation's number.
    pub roles: BTreeMap<usize, Role>,
    budget: Budget,
}

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Opaque,
    /// A parent of the placement fields, of which only those are known.
    Parent,
    Placement,
}

fn reach(path: &[String]) -> Result<Reach, OperationError> {
    let known = |at: usize| SPEC.get(at).map_or(&FIELDS[..], std::slice::from_ref);
    let steps = || path.iter().take(SPEC.len() + 1).enumerate();
    if !steps().all(|(at, step)| known(at).iter().any(|name| name.eq_ignore_ascii_case(step))) {
        Ok(Reach::Opaque)
    } else if !steps().all(|(at, step)| known(at).contains(&step.as_str())) {
        Err(OperationError::OtherLetterCase)
    } else {
        Ok(if path.len() <= SPEC.len() { Reach::Parent } else { Reach::Placement })
    }
}

/// The steps below the list of tolerations, for a path in it.
fn in_list(path: &[String]) -> Option<&[String]> {
    let (above, below) = path.split_at_checked(SPEC.len() + 1)?;
    (above[..SPEC.len()] == SPEC && above[SPEC.len()] == FIELDS[0]).then_some(below)
}

/// `room` is 1 for an insertion, which may go after the last item.
fn index(step: &str, length: usize, room: usize) -> Option<usize> {
    let wanted = if step == "-" && room == 1 { -1 } else { step.parse::<isize>().ok()? };
    let at = if wanted < 0 { (length + room).checked_add_signed(wanted)? } else { wanted.unsigned_abs() };
    (at < length + room).then_some(at)
}

fn child<'a>(parent: &'a mut Value, step: &str) -> Option<&'a mut Value> {
    match parent {
        Value::Array(items) => index(step, items.len(), 0).and_then(|at| items.get_mut(at)),
        other => other.get_mut(step),
    }
}

fn find<'a>(document: &'a mut Value, path: &[String]) -> Option<&'a mut Value> {
    path.iter().try_fold(document, |parent, step| child(parent, step))
}

impl Evaluation {
    pub fn new(spec: Value) -> Self {
        let mut evaluation =
            Self { document: json!({"spec": {"template": {"spec": spec}}}), ..Self::default() };
        evaluation.account_for_new((Author::Native, None));
        evaluation
    }

    pub fn spec(&self) -> &Value {
        SPEC.iter().fold(&self.document, |parent, step| &parent[step])
    }

    pub fn tolerations(&self) -> &[Value] {
        items(&self.spec()[FIELDS[0]])
    }

    pub fn run(&mut self, author: Author, operations: &[Operation]) -> Result<(), PatchError> {
        for (operation, place) in operations.iter().zip(1..) {
            self.apply((author, operation.number), operation).map_err(|fault| PatchError::Fails {
                number: operation.number.unwrap_or(place),
                path: operation.pointer(),
                fault,
            })?;
        }
        Ok(())
    }

    fn apply(&mut self, origin: Origin, operation: &Operation) -> Result<(), OperationError> {
        let Operation { verb, path, from, value, .. } = operation;
        let target = reach(path)?;
        let source = if matches!(verb, Verb::Move | Verb::Copy) { reach(from)? } else { Reach::Opaque };
        if (target, source) == (Reach::Opaque, Reach::Opaque) {
            return Ok(());
        }
        self.pay_for(operation, target)?;
        self.note(origin, operation, target)?;
        match (verb, target, source) {
            (Verb::Add, ..) => {
                self.make_parents(path, origin)?;
                self.add(path, value.clone(), origin)
            }
            (Verb::Remove, ..) => self.remove(path).map(drop),
            (Verb::Replace, ..) => self.replace(path, value.clone(), origin),
            (Verb::Test, Reach::Placement, _) => {
                let found = self.at(path).map_or(&Value::Null, |found| found);
                return if found == value { Ok(()) } else { Err(OperationError::TestFails) };
            }
            (Verb::Copy, Reach::Opaque, Reach::Parent) => Some(()),
            (Verb::Copy, Reach::Opaque, _) => self.at(from).map(drop),
            (Verb::Move, Reach::Opaque, Reach::Placement) => self.remove(from).map(drop),
            (Verb::Move, Reach::Placement, Reach::Placement) => {
                self.remove(from).and_then(|(value, first)| self.add(path, value, first.unwrap_or(origin)))
            }
            (Verb::Copy, Reach::Placement, Reach::Placement) => {
                let value = self.at(from).ok_or(OperationError::MissingPath)?.clone();
                self.add(path, value, origin)
            }
            _ => return Err(OperationError::ReadsBeyondPlacement),
        }
        .ok_or(OperationError::MissingPath)?;
        if self.tolerations().len() > MOST_ENTRIES { Err(OperationError::CopiesTooMuch) } else { Ok(()) }
    }

    /// For the value that it puts into the placement, and for the items that it shifts there.
    fn pay_for(
        &mut self,
        Operation { verb, path, from, value, .. }: &Operation,
        target: Reach,
    ) -> Result<(), OperationError> {
        for above in [path, from].into_iter().filter_map(|path| Some(path.split_last()?.1)) {
            self.budget.spend(find(&mut self.document, above).map_or(0, |parent| items(parent).len()))?;
        }
        let put = if matches!(verb, Verb::Move | Verb::Copy) {
            find(&mut self.document, from).map(|it| &*it)
        } else {
            Some(value)
        };
        put.filter(|_| target != Reach::Opaque)
            .map_or(Ok(()), |value| self.budget.spend_on(value, path.len()))
    }

    fn note(
        &mut self,
        origin: Origin,
        Operation { verb, path, from, number, .. }: &Operation,
        target: Reach,
    ) -> Result<(), OperationError> {
        let Some(number) = *number else { return Ok(()) };
        let below = in_list(path);
        let read = match (verb, below) {
            (Verb::Move | Verb::Copy, _) => Some(&from[..]),
            (Verb::Test, _) => Some(&path[..]),
            (Verb::Add, Some([_])) | (_, Some([])) => None,
            (_, Some(_)) => path.get(..SPEC.len() + 2),
            (Verb::Remove | Verb::Replace, None)
                if target == Reach::Placement && path.len() > SPEC.len() + 1 =>
            {
                Some(&path[..])
            }
            _ => None,
        };
        if let Some(read) = read {
            let found = find(&mut self.document, read).map_or(&Value::Null, |found| found);
            self.budget.spend_on(found, 0)?;
            self.found.insert(origin, found.clone());
        }
        let is_inherited = |step: &str| {
            index(step, self.origins.len(), 0).is_some_and(|at| self.origins[at].0 == Author::Cluster)
        };
        let role = match (verb, below) {
            (Verb::Add | Verb::Copy, Some([_])) => Role::Adds,
            (Verb::Add | Verb::Replace, Some([])) => Role::SetsTheList,
            (Verb::Replace, Some([step])) if is_inherited(step) => Role::ReplacesInherited,
            (Verb::Add | Verb::Replace | Verb::Remove, Some([step, ..])) if !is_inherited(step) => {
                Role::Amends
            }
            _ => return Ok(()),
        };
        self.roles.extend((origin.0 == Author::Pool).then_some((number, role)));
        Ok(())
    }

    fn at(&mut self, path: &[String]) -> Option<&mut Value> {
        find(&mut self.document, path)
    }

    /// A parent is a list where the next step is an index, and is padded up to that index.
    fn make_parents(&mut self, path: &[String], origin: Origin) -> Result<(), OperationError> {
        let mut parent = &mut self.document;
        for (step, next) in path.iter().zip(path.iter().skip(1)) {
            let position = |step: &str| match step.parse::<usize>() {
                Ok(at) if at > MOST_ENTRIES => Err(OperationError::IndexTooHigh),
                parsed => Ok(parsed.ok()),
            };
            if child(parent, step).is_none_or(|found| found.is_null()) {
                self.budget.spend(
                    MAP_BYTES + VALUE_BYTES * (position(step)?.unwrap_or(0) + position(next)?.unwrap_or(0)),
                )?;
                let made = match position(next)? {
                    Some(at) => vec![Value::Null; at].into(),
                    None if next == "-" || next == "-1" => json!([]),
                    None => json!({}),
                };
                match (&mut *parent, position(step)?) {
                    (Value::Object(members), _) => drop(members.insert(step.clone(), made)),
                    (Value::Array(items), Some(at)) => {
                        items.resize(items.len().max(at + 1), Value::Null);
                        items[at] = made;
                    }
                    _ => break,
                }
            }
            let Some(found) = child(parent, step) else { break };
            parent = found;
        }
        self.account_for_new(origin);
        Ok(())
    }

    fn add(&mut self, path: &[String], value: Value, origin: Origin) -> Option<()> {
        let Some((last, above)) = path.split_last() else { return self.replace(path, value, origin) };
        match self.at(above)? {
            Value::Object(members) => drop(members.insert(last.clone(), value)),
            Value::Array(items) => {
                let at = index(last, items.len(), 1)?;
                items.insert(at, value);
                if let Some([_]) = in_list(path) {
                    self.origins.insert(at, origin);
                }
            }
            _ => return None,
        }
        self.restart_if_list(path, origin);
        Some(())
    }

    fn replace(&mut self, path: &[String], value: Value, origin: Origin) -> Option<()> {
        *self.at(path)? = value;
        if let Some([step]) = in_list(path)
            && let Some(at) = index(step, self.origins.len(), 0)
        {
            self.origins[at] = origin;
        }
        self.restart_if_list(path, origin);
        Some(())
    }

    /// With its origin, for a toleration.
    fn remove(&mut self, path: &[String]) -> Option<(Value, Option<Origin>)> {
        let (last, above) = path.split_last()?;
        let removed = match self.at(above)? {
            Value::Object(members) => (members.remove(last)?, None),
            Value::Array(items) => {
                let at = index(last, items.len(), 0)?;
                (items.remove(at), matches!(in_list(path), Some([_])).then(|| self.origins.remove(at)))
            }
            _ => return None,
        };
        self.origins.truncate(self.tolerations().len());
        Some(removed)
    }

    /// A write of the whole list, or of a parent, makes every toleration the writer's.
    fn restart_if_list(&mut self, path: &[String], origin: Origin) {
        if path.len() <= SPEC.len() || in_list(path).is_some_and(<[_]>::is_empty) {
            self.origins.clear();
            self.account_for_new(origin);
        }
    }

    fn account_for_new(&mut self, origin: Origin) {
        self.origins.resize(self.tolerations().len(), origin);
    }
}
