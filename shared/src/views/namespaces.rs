use std::{collections::BTreeSet, sync::Arc};

use crate::{
    objects::{Object, Subscription},
    validate::names,
};

/// What the namespace picker offers for `typed`, an exact match first. For a user who may not
/// list namespaces, that is their default one and whatever they type.
pub fn namespace_choices(listed: Option<&[String]>, default: Option<String>, typed: &str) -> Vec<String> {
    let typed = typed.trim().to_lowercase();
    let mut choices = match listed {
        Some(names) => names.to_vec(),
        None => default.into_iter().chain(names::dns_label(&typed).is_ok().then(|| typed.clone())).collect(),
    };
    choices.retain(|name| name.contains(&typed));
    choices.sort_by_key(|name| *name != typed);
    choices.dedup();
    choices
}

/// Where a user starts: the context's namespace or, if that says nothing, a service account's own.
pub fn home_namespace<'a>(user: Option<&'a str>, of_context: &'a str) -> &'a str {
    let own = user.and_then(|name| name.strip_prefix("system:serviceaccount:")?.split(':').next());
    own.filter(|_| of_context == "default").unwrap_or(of_context)
}

/// The namespaces in which to look for a user's rights, the likeliest first. Each takes a call, so there is a limit.
pub fn namespaces_to_try(home: &str, subscriptions: &[Arc<Subscription>], all: &[String]) -> Vec<String> {
    const MOST: usize = 1000;
    let with_operators = subscriptions.iter().map(|it| it.namespace());
    let mut seen = BTreeSet::new();
    let names = [home].into_iter().chain(with_operators).chain(all.iter().map(String::as_str));
    names.filter(|name| seen.insert(*name)).take(MOST).map(str::to_owned).collect()
}
