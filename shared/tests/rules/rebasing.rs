//! "Keep both": the three-way merge of an editor's rows.

use proptest::{collection::vec, prelude::*};
use serde_json::{Value, json};
use shared::editors::{ResourceRow, Row, Rows, SelectorRow, Side, SourceRow, VariableRow};

use crate::fixtures::{expanded, seeded, variables};

fn merged<R: Row>(base: &Value, mine: &Value, theirs: &Value) -> Rows<R> {
    let mut rows = Rows::default();
    rows.load(Some(mine), Some(base));
    rows.rebase(Some(base), Some(theirs));
    rows
}

fn resolved<R: Row>(mut rows: Rows<R>, side: Side) -> Value {
    rows.conflicts("env").into_iter().for_each(|conflict| rows.resolve(conflict.row, side));
    assert!(rows.is_valid());
    rows.value()
}

#[test]
fn each_entry_keeps_its_place_and_a_reorder_is_kept() {
    for (base, mine, theirs, expected) in [
        (
            "HOST=old URL=$(HOST)",
            "HOST=old URL=$(HOST) DEBUG=1",
            "HOST=new URL=$(HOST)",
            "HOST=new URL=$(HOST) DEBUG=1",
        ),
        ("A=1 B=2", "A=1 B=2 C=3", "B=2 A=1", "B=2 A=1 C=3"),
        ("A=1 B=2", "B=2 A=1", "A=9 B=2", "B=2 A=9"),
        ("URL=x", "URL=x MINE=1", "HOST=h URL=$(HOST)", "HOST=h URL=$(HOST) MINE=1"),
        ("A=1 B=2 C=3 D=4", "B=2 A=1 C=3 D=4", "A=1 B=2 D=4 C=3", "B=2 A=1 D=4 C=3"),
        ("A=1 B=2", "A=5 B=2 N=1", "A=5 N=1", "A=5 N=1"),
        ("A=1 A=2", "A=1 A=2 B=1", "A=1 A=3", "A=1 A=3 B=1"),
    ] {
        let rows = merged::<VariableRow>(&variables(base), &variables(mine), &variables(theirs));
        assert_eq!((rows.value(), rows.is_valid()), (variables(expected), true), "{mine} with {theirs}");
    }
    let sources =
        |names: &str| names.chars().map(|name| json!({"secretRef": {"name": name}})).collect::<Value>();
    assert_eq!(
        merged::<SourceRow>(&sources("ab"), &sources("abc"), &sources("xba")).value(),
        sources("xbac")
    );
}

#[test]
fn what_both_changed_is_a_choice_and_stops_the_save() {
    for (base, mine, theirs, keeping_mine, keeping_theirs) in [
        ("A=1 B=2", "A=m B=2", "A=t B=2", "A=m B=2", "A=t B=2"),
        ("B=2", "A=m B=2", "A=t B=2", "A=m B=2", "A=t B=2"),
        ("A=1 B=2", "A=m B=2", "B=2", "A=m B=2", "B=2"),
        ("A=1 B=2", "B=2", "A=t B=2", "B=2", "A=t B=2"),
        ("A=1 B=2 C=3", "B=2 A=1 C=3", "A=1 C=3 B=2", "B=2 A=1 C=3", "A=1 C=3 B=2"),
        // Their reorder would keep my new reference from expanding.
        ("A=1 B=2", "A=1 B=$(A)", "B=2 A=1", "A=1 B=$(A)", "B=$(A) A=1"),
    ] {
        let rows = merged::<VariableRow>(&variables(base), &variables(mine), &variables(theirs));
        assert_eq!((rows.conflicts("env").len(), rows.is_valid()), (1, false), "{mine} with {theirs}");
        assert_eq!(
            [Side::Mine, Side::Theirs].map(|side| resolved(rows.clone(), side)),
            [keeping_mine, keeping_theirs].map(variables)
        );
    }
    let conflict =
        &merged::<SelectorRow>(&json!({"zone": "a"}), &json!({"zone": "b"}), &json!({"zone": "c"}))
            .conflicts("nodeSelector")[0];
    assert_eq!([&conflict.mine, &conflict.theirs], ["Node selector zone=b", "Node selector zone=c"]);
}

#[test]
fn a_request_and_a_limit_of_one_resource_make_one_row() {
    let cpu = |request: &str, limit: &str| json!({"requests": {"cpu": request}, "limits": {"cpu": limit}});
    for (base, mine, theirs) in [
        (cpu("1", "3"), cpu("2", "3"), cpu("1", "4")),
        (json!({}), json!({"requests": {"cpu": "2"}}), json!({"limits": {"cpu": "4"}})),
    ] {
        let rows = merged::<ResourceRow>(&base, &mine, &theirs);
        assert_eq!((rows.value(), rows.count(), rows.is_valid()), (cpu("2", "4"), 1, true));
    }
    assert!(merged::<ResourceRow>(&cpu("1", "9"), &cpu("2", "9"), &cpu("3", "9")).has_conflicts());
}

#[test]
fn a_row_that_is_renamed_in_the_form_is_still_that_entry() {
    let base = variables("A=1 B=2");
    let mut rows = Rows::<VariableRow>::new(Some(&base));
    rows.edit(1, |row| row.name = "RENAMED".into());
    rows.rebase(Some(&base), Some(&variables("B=2 A=1")));
    assert_eq!(rows.value(), variables("B=2 RENAMED=1"));
}

#[derive(Clone, Debug)]
enum Step {
    Set(usize, usize),
    Add(usize, usize),
    Move(usize, usize),
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    vec(
        (0..3, 0..8usize, 0..8usize)
            .prop_map(|(kind, a, b)| [Step::Set, Step::Add, Step::Move][kind as usize](a, b)),
        0..4,
    )
}

/// Makes the steps that leave every reference expanding.
fn edited(base: &Value, steps: &[Step], who: &str) -> Value {
    let mut list = base.as_array().unwrap().clone();
    for (number, step) in steps.iter().enumerate() {
        let (mut next, length) = (list.clone(), list.len());
        let using = |at: usize| format!("{who}$({})", list[at % length]["name"].as_str().unwrap());
        match *step {
            Step::Set(at, other) => next[at % length]["value"] = using(other).into(),
            Step::Add(at, other) => next
                .insert(at % (length + 1), json!({"name": format!("{who}{number}"), "value": using(other)})),
            Step::Move(from, to) => {
                let moved = next.remove(from % length);
                next.insert(to % length, moved);
            }
        }
        if expands_fully(&json!(next)) {
            list = next;
        }
    }
    list.into()
}

fn expands_fully(env: &Value) -> bool {
    expanded(env).values().all(|value| !value.contains("$("))
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn without_a_question_every_change_is_kept_and_every_reference_expands(my_steps in steps(), their_steps in steps()) {
        let base = variables("A=a B=$(A) C=c D=d E=$(C)");
        let (mine, theirs) = (edited(&base, &my_steps, "m"), edited(&base, &their_steps, "t"));
        let rows = merged::<VariableRow>(&base, &mine, &theirs);
        if !rows.has_conflicts() {
            let result = rows.value();
            prop_assert!(expands_fully(&result), "{result}");
            let changes = [&mine, &theirs].into_iter().flat_map(shared::json::items).filter(|it| !base.as_array().unwrap().contains(it));
            prop_assert!(changes.into_iter().all(|it| result.as_array().unwrap().contains(it)), "{result}");
            prop_assert_eq!(expanded(&result).len(), rows.count());
        }
        for (mine, theirs, expected) in [(&mine, &base, &mine), (&base, &theirs, &theirs), (&mine, &mine, &mine)] {
            let rows = merged::<VariableRow>(&base, mine, theirs);
            prop_assert_eq!((&rows.value(), rows.has_conflicts()), (expected, false));
        }
    }
}
