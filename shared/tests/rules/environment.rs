use serde_json::{Value, json};
use shared::{
    api::{EnvSource, EnvSources, SourceKind},
    editors::{DotenvError::*, Rows, SourceRow, ValueKind, VariableRow, parse_dotenv},
    environment::Setting,
};

use crate::fixtures::parse;

fn pasted(text: &str) -> Vec<(String, String)> {
    parse_dotenv(text).unwrap().into_iter().map(|row| (row.name, row.text)).collect()
}

#[test]
fn a_pasted_value_is_what_was_meant() {
    for (line, value) in [
        ("A=1", "1"),
        ("\u{feff}  export A = 1 \r\n", "1"),
        ("# about A\n\nA=1 # one\r", "1"),
        ("A=", ""),
        ("A=#fff", "#fff"),
        ("A=b=c", "b=c"),
        ("A=pa$$word$(B)${C}", "pa$$word$(B)${C}"),
        ("A=it's", "it's"),
        (r#"A=" x # y " # z"#, " x # y "),
        (r#"A="a\nb\"c\\d\e""#, "a\nb\"c\\d\\e"),
        (r"A='a\nb'", r"a\nb"),
        ("A=\"first\r\n\r\n  # third\"", "first\n\n  # third"),
        ("A=é", "é"),
    ] {
        assert_eq!(pasted(line), [("A".to_owned(), value.to_owned())], "{line:?}");
    }
}

#[test]
fn a_paste_that_is_unclear_names_its_line() {
    for (text, error) in [
        ("# nothing\n", Empty),
        ("A=1\nB: 2", NoEquals(2, "\"B: 2\"".into())),
        ("url: http://x?a=b", Name(1, "\"url: http://x?a\"".into())),
        ("=1", Name(1, "\"\"".into())),
        ("A=1\r\nB=\"open\r\nC=3", OpenQuote(2)),
        ("A='a' 'b'", AfterQuote(1)),
        (&"A=1\n".repeat(1001), TooLarge),
        (&format!("A={}", "x".repeat(512 << 10)), TooLarge),
    ] {
        assert_eq!(parse_dotenv(text), Err(error));
    }
}

fn secret_key(optional: Value) -> Value {
    json!({"name": "A", "valueFrom": {"secretKeyRef": {"name": "s", "key": "k", "optional": optional}}})
}

#[test]
fn untouched_variables_are_saved_back_exactly_in_their_new_order() {
    let odd = json!({"name": "", "value": ""});
    let file =
        json!({"name": "F", "valueFrom": {"fileKeyRef": {"volumeName": "v", "path": "p", "key": "k"}}});
    let mut rows = Rows::<VariableRow>::new(Some(&json!([odd, secret_key(false.into()), file, odd])));
    rows.add(VariableRow::of_kind(ValueKind::Field));
    rows.move_to(rows.ids()[2], 0);
    assert!(rows.is_valid());
    assert_eq!(rows.value(), json!([file, odd, secret_key(false.into()), odd]));
}

#[test]
fn picking_again_keeps_optional_and_switching_kinds_loses_nothing() {
    let mut rows = Rows::<VariableRow>::new(Some(&json!([secret_key(true.into())])));
    let id = rows.ids()[0];
    rows.edit(id, |row| row.set_kind("Text"));
    assert_eq!(rows.value(), json!([{"name": "A"}]));
    rows.edit(id, |row| row.set_kind("Secret"));
    assert_eq!(rows.value(), json!([secret_key(true.into())]));

    rows.edit(id, |row| row.pick_object(SourceKind::ConfigMap, "c"));
    assert_eq!(rows.faults(id)[0].field, "key");
    rows.edit(id, |row| row.pick_key("other"));
    let to = json!({"name": "c", "key": "other", "optional": true});
    assert_eq!(rows.value(), json!([{"name": "A", "valueFrom": {"configMapKeyRef": to}}]));
}

#[test]
fn each_fault_of_a_variable_is_at_its_input() {
    let named = |kind| {
        let mut row = VariableRow::of_kind(kind);
        row.name = "A".into();
        row
    };
    for (row, inputs) in [
        (VariableRow::with_text(" ", "nameless"), &["name"][..]),
        (VariableRow::with_text(" A ", " spaces stay\nin a value "), &[]),
        (named(ValueKind::Key(SourceKind::Secret)), &["object", "key"]),
        (named(ValueKind::Field), &["path"]),
        (named(ValueKind::Resource), &["path"]),
    ] {
        let mut rows = Rows::default();
        let id = rows.add(row);
        assert_eq!(rows.faults(id).iter().map(|fault| &fault.field).collect::<Vec<_>>(), inputs);
    }
}

#[test]
fn a_source_needs_a_name_and_omits_what_is_empty() {
    let mut rows = Rows::<SourceRow>::default();
    let id = rows.add(SourceRow::default());
    assert_eq!((rows.value(), rows.is_valid()), (json!([]), true));
    rows.edit(id, |row| row.prefix = "P_".into());
    assert_eq!(rows.faults(id)[0].field, "object");
    rows.edit(id, |row| (row.kind, row.object, row.prefix) = (SourceKind::Secret, " s ".into(), " ".into()));
    assert_eq!(rows.value(), json!([{"secretRef": {"name": "s"}}]));
}

#[test]
fn what_is_valid_but_doubtful_gets_a_warning() {
    let secrets = Some(vec![EnvSource { name: "s".into(), keys: vec!["other".into()] }]);
    let setting = Setting {
        sources: EnvSources { namespace: "ns".into(), config_maps: None, secrets },
        built_in: vec![json!({"name": "LOG", "value": "info"})],
    };
    let named =
        |names: &[&str]| json!({"env": names.iter().map(|name| json!({"name": name})).collect::<Value>()});
    for (config, warning) in [
        (
            json!({"env": [secret_key(Value::Null)]}),
            "The Secret s has no key k. Pods won't start until it exists.",
        ),
        (
            json!({"envFrom": [{"secretRef": {"name": "t", "optional": true}}]}),
            "There is no Secret t in ns. It is optional, so pods start without it.",
        ),
        (json!({"envFrom": [{"configMapRef": {"name": "unlistable"}}]}), ""),
        (named(&["A", "A"]), "A is given more than once. The last one wins."),
        (named(&["LOG"]), "This overrides the operator's own LOG=info."),
        (
            named(&["NO_PROXY"]),
            "Setting NO_PROXY stops OLM from adding the cluster's HTTP_PROXY and HTTPS_PROXY. Set all three.",
        ),
        (named(&["NO_PROXY", "HTTP_PROXY", "HTTPS_PROXY"]), ""),
    ] {
        assert_eq!(setting.warnings(&parse(config)).join("|"), warning);
    }
}
