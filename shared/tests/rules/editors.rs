use serde_json::{Value, json};
use shared::{
    api::NodeTrait,
    config::Field,
    editors::{
        Row, Rows, SelectorRow, Suggestible, TolerationRow, passed_on_install, passes_on, propagate_after,
        with_urged,
    },
    propagation::Propagate,
};

use crate::fixtures::toleration;

type Tolerations = Rows<TolerationRow>;

/// A new row, with `text` typed into its key a character at a time.
fn typed(rows: &mut Tolerations, text: &str) -> u32 {
    let id = rows.add(TolerationRow::default());
    for character in text.chars() {
        rows.edit(id, |row| row.set_key(&format!("{}{character}", row.key)));
    }
    rows.edit(id, TolerationRow::split_key);
    id
}

fn fault_inputs<R: Row>(rows: &Rows<R>, id: u32) -> Vec<String> {
    rows.faults(id).into_iter().map(|fault| fault.field).collect()
}

#[test]
fn a_taint_typed_as_a_key_fills_the_row() {
    let full = json!({"key": "gpu", "operator": "Equal", "value": "true", "effect": "NoSchedule"});
    for (text, expected) in [
        ("gpu=true:NoSchedule", full.clone()),
        (" gpu = true : noschedule \r", full),
        ("gpu:NoExecute", json!({"key": "gpu", "operator": "Exists", "effect": "NoExecute"})),
        ("gpu=true", json!({"key": "gpu", "operator": "Equal", "value": "true"})),
        ("\u{a0}gpu\t", toleration("gpu")),
    ] {
        let mut rows = Tolerations::default();
        typed(&mut rows, text);
        assert!(rows.is_valid(), "{text}");
        assert_eq!(rows.value(), json!([expected]), "{text}");
    }
}

#[test]
fn a_taint_with_an_unknown_effect_stays_as_typed_with_an_error() {
    let mut rows = Tolerations::default();
    let id = typed(&mut rows, "gpu=true:Never");
    assert_eq!(
        (rows.get(id).unwrap().key.as_str(), fault_inputs(&rows, id)),
        ("gpu=true:Never", vec!["key".to_owned()])
    );
}

#[test]
fn blank_and_repeated_rows_are_not_saved() {
    let mut rows = Tolerations::new(Some(&json!([toleration("stored")])));
    for text in ["", "  ", "a", "a ", "stored"] {
        typed(&mut rows, text);
    }
    assert!(rows.is_valid() && !rows.needs_confirmation());
    assert_eq!(rows.value(), json!([toleration("stored"), toleration("a")]));
}

#[test]
fn untouched_entries_are_saved_back_exactly_however_odd() {
    let odd = json!([{}, {"operator": "Exists"}, {"key": "a ", "effect": ""}, {"key": "a", "operator": "exists", "future": 1}, toleration("x"), toleration("x")]);
    let mut rows = Tolerations::new(Some(&odd));
    rows.edit(rows.ids()[2], |row| row.set_key("changed"));
    rows.edit(rows.ids()[2], |row| row.set_key("a "));
    assert!(rows.is_valid() && !rows.needs_confirmation());
    assert_eq!(rows.value(), odd);
}

#[test]
fn tolerating_everything_takes_a_confirmation_however_it_comes_about() {
    let ways: [fn(&mut Tolerations); 3] = [
        |rows| rows.fill(TolerationRow::everything()),
        |rows| rows.edit(1, |row| row.set_key("")),
        |rows| {
            let id = typed(rows, "");
            rows.edit(id, |row| row.set_effect("NoSchedule"));
        },
    ];
    for way in ways {
        let mut rows = Tolerations::new(Some(&json!([toleration("k")])));
        way(&mut rows);
        assert!(rows.is_valid() && rows.needs_confirmation());
    }
}

#[test]
fn the_operator_and_the_effect_clear_what_they_rule_out() {
    let mut rows = Tolerations::new(Some(
        &json!([{"key": "k", "value": "v", "effect": "NoExecute", "tolerationSeconds": 5, "future": 1}]),
    ));
    rows.edit(1, |row| row.seconds = "soon".into());
    assert_eq!(fault_inputs(&rows, 1), ["tolerationSeconds"]);
    rows.edit(1, |row| row.seconds = " 0 ".into());
    assert_eq!(rows.value()[0]["tolerationSeconds"], 0);
    rows.edit(1, |row| row.set_operator("Exists"));
    rows.edit(1, |row| row.set_effect("NoSchedule"));
    assert_eq!(
        rows.value(),
        json!([{"key": "k", "operator": "Exists", "effect": "NoSchedule", "future": 1}])
    );
}

#[test]
fn suggestions_are_the_taints_not_yet_tolerated() {
    let taint = |key: &str, value: &str| NodeTrait {
        key: key.into(),
        value: value.into(),
        effect: "NoSchedule".into(),
        nodes: 1,
    };
    let taints = [taint("gpu", "true"), taint("tenant", "a"), taint("tenant", "b")];
    let mut rows = Tolerations::new(Some(&json!([toleration("gpu")])));
    typed(&mut rows, "");
    rows.fill(TolerationRow::matching(&taints[1]));
    assert_eq!((rows.suggestions(&taints), rows.ids().len()), (vec![&taints[2]], 2));
}

#[test]
fn rebasing_keeps_both_peoples_changes() {
    let list = |keys: &[&str]| keys.iter().map(|key| toleration(key)).collect::<Value>();
    let base = list(&["kept", "i-remove", "they-remove"]);
    let mut rows = Tolerations::new(Some(&base));
    rows.remove(2);
    typed(&mut rows, "i-add");
    typed(&mut rows, "both-add");
    rows.rebase(Some(&base), Some(&list(&["kept", "i-remove", "they-add", "both-add"])));
    assert_eq!(rows.value(), list(&["kept", "i-add", "both-add", "they-add"]));
}

#[test]
fn selector_rows_take_pairs_as_people_write_them() {
    for text in ["gpu=true", " gpu = true ", "gpu: true", "\"gpu\": \"true\"", "gpu: 'true'"] {
        let mut rows = Rows::<SelectorRow>::default();
        let id = rows.add(SelectorRow::default());
        rows.add(SelectorRow::default());
        rows.edit(id, |row| row.key = text.into());
        rows.edit(id, SelectorRow::split_key);
        assert_eq!((rows.is_valid(), rows.value()), (true, json!({"gpu": "true"})), "{text}");
    }
}

#[test]
fn one_key_with_two_values_is_an_error() {
    let mut rows = Rows::<SelectorRow>::new(Some(&json!({"zone": "a"})));
    let id = rows.add(SelectorRow::matching(&NodeTrait {
        key: "zone".into(),
        value: "b".into(),
        ..NodeTrait::default()
    }));
    assert_eq!((rows.is_valid(), fault_inputs(&rows, id)), (false, vec!["key".to_owned()]));
}

#[test]
fn a_dialog_starts_from_the_stored_value_and_switches_only_its_own_field() {
    for (stored, starts_on, on, sends) in [
        (None, true, true, Some("tolerations")),
        (None, true, false, Some("none")),
        (Some("none"), false, false, None),
        (Some("env"), false, true, Some("tolerations,env")),
        (Some("env,tolerations"), true, false, Some("env")),
        (Some("tolerations,typo"), true, true, None),
    ] {
        let stored = stored.map(Propagate::parse);
        assert_eq!(passes_on(stored.as_ref(), &[Field::Tolerations]), starts_on);
        assert_eq!(
            propagate_after(stored.as_ref(), &[Field::Tolerations], on, &Default::default())
                .map(|fields| Propagate::annotation(&fields))
                .as_deref(),
            sends
        );
    }
}

#[test]
fn a_field_that_is_edited_beside_one_that_is_passed_on_joins_it() {
    let stored = Propagate::parse("tolerations");
    let after = |changes| {
        propagate_after(Some(&stored), shared::editors::PLACEMENT, true, &crate::fixtures::parse(changes))
    };
    assert_eq!(after(json!({"tolerations": []})), None);
    assert_eq!(
        after(json!({"nodeSelector": {"a": "b"}})),
        Some([Field::NodeSelector, Field::Tolerations].into())
    );
}

#[test]
fn a_fix_passes_on_a_field_that_it_does_not_change() {
    let stored = Propagate::parse("tolerations");
    let changes = with_urged(Default::default(), &[Field::NodeSelector]);
    assert_eq!(
        propagate_after(Some(&stored), shared::editors::PLACEMENT, true, &changes),
        Some([Field::NodeSelector, Field::Tolerations].into())
    );
}

#[test]
fn an_install_passes_on_affinity_only_with_placement_and_where_there_is_some() {
    let some = json!({"affinity": {"podAffinity": {"x": 1}}});
    for (placement, environment, config, passed) in [
        (true, false, json!({}), "nodeSelector,tolerations"),
        (true, true, some.clone(), "nodeSelector,tolerations,affinity,env,envFrom"),
        (false, true, some.clone(), "env,envFrom"),
        (false, false, some, "none"),
    ] {
        let fields = passed_on_install(placement, environment, &crate::fixtures::parse(config));
        assert_eq!(Propagate::annotation(&fields.into_iter().collect()), passed);
    }
}
