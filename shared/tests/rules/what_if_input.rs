use proptest::prelude::*;
use shared::api::TypedChange;

use crate::fixtures::seeded;

/// From "nodes=a&taint=b".
pub fn typed(query: &str) -> TypedChange {
    TypedChange::from_parameters(|name| {
        query
            .split('&')
            .find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
            .unwrap_or_default()
            .to_owned()
    })
}

#[test]
fn a_change_as_people_type_it_is_the_clean_one() {
    for (messy, clean) in [
        ("nodes= A-1 ,,node/b\r\nc d&cordon=true", "nodes=a-1,b,c,d&cordon=true"),
        ("nodes=a&taint= k = v : no schedule ,\r\n,", "nodes=a&taint=k=v:NoSchedule"),
        ("nodes=a&taint=k=:NOEXECUTE,k:NoExecute", "nodes=a&taint=k:NoExecute"),
        ("nodes=a&taint=k=v:noschedule-", "nodes=a&taint=k:NoSchedule-"),
        ("selector= zone == x &label= k = v , old -", "selector=zone=x&label=k=v,old-"),
    ] {
        assert_eq!(typed(messy).parse().unwrap(), typed(clean).parse().unwrap(), "{messy}");
    }
}

#[test]
fn a_change_that_is_unclear_is_refused_with_its_cause() {
    let many = format!("nodes=a&label={}", "k=v,".repeat(101));
    for (query, field, words) in [
        ("selector= , &cordon=true", "nodes", "Choose some nodes"),
        ("nodes=a&taint=,", "taint", "Say what to try"),
        ("nodes=a;b&cordon=true", "nodes", "no valid node name"),
        ("selector=a b&cordon=true", "selector", "is not key=value"),
        ("selector==x&cordon=true", "selector", "no valid key"),
        ("nodes=a&taint=k=v", "taint", "has no effect"),
        ("nodes=a&taint=k=v:Never", "taint", "is not one of"),
        ("nodes=a&taint=a:NoSchedule b:NoSchedule", "taint", "Put commas"),
        ("nodes=a&taint=k=1:NoSchedule,k=2:NoSchedule", "taint", "given twice"),
        ("nodes=a&taint=k-,k:NoSchedule", "taint", "given twice"),
        ("nodes=a&taint=$(id):NoSchedule", "taint", "no valid key"),
        ("nodes=a&label=k", "label", "has no \"=\""),
        ("nodes=a&label=a=1 b=2", "label", "Put commas"),
        ("nodes=a&label=k=v-", "label", "no valid value"),
        ("nodes=a&label=k=v,k-", "label", "given twice"),
        (&many, "label", "at most 100"),
    ] {
        let errors = typed(query).parse().unwrap_err();
        assert!(
            errors.len() == 1 && errors[0].field == field && errors[0].message.contains(words),
            "{query}: {errors:?}"
        );
    }
}

#[test]
fn choosing_a_node_or_a_group_keeps_the_other_choices() {
    let (mut change, group) = (typed("nodes=a b&groupsOf=x,z"), ["y", "z"].map(str::to_owned));
    change.choose_node("a", false);
    change.choose_node("c", true);
    assert!(change.has_node("c") && !change.has_node("a") && change.has_group(&group));
    change.choose_group(&group, false);
    assert_eq!(change.parameters(), [("nodes", "b, c"), ("groupsOf", "x")]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn whatever_is_accepted_is_safe_for_a_shell(taint in "[ak=:, $;'é-]{0,8}(:NoSchedule)?", label in "[ak=, $;'é-]{0,8}") {
        if let Ok(change) = (TypedChange { nodes: "a".to_owned(), taint, label, ..TypedChange::default() }).parse() {
            let taints = change.taints.iter().chain(&change.removed_taints).flat_map(|it| [Some(&it.key), it.value.as_ref()]);
            let words = taints.chain(change.labels.iter().flat_map(|(key, value)| [Some(key), value.as_ref()])).flatten();
            prop_assert!(words.into_iter().all(|it| !it.starts_with('-') && it.chars().all(|c| "ak-".contains(c))));
        }
    }
}
