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
