use crate::validate::names;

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
