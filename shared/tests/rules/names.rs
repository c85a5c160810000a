use shared::validate::names::{NameError::*, label_key};

#[test]
fn label_keys() {
    let (long, longest) = ("k".repeat(64), "k".repeat(63));
    for (key, verdict) in [
        ("node-role.kubernetes.io/infra", Ok(())),
        (longest.as_str(), Ok(())),
        (long.as_str(), Err(TooLong(63))),
        ("", Err(Empty)),
        ("infra ", Err(Space)),
        ("zürich", Err(Character('ü', "letters from A to Z, digits, \"-\", \"_\" and \".\""))),
        ("-a", Err(Edge)),
        ("a/b/c", Err(Slashes)),
        ("a/", Err(NoName)),
        ("/a", Err(Prefix)),
        ("a..b/c", Err(Prefix)),
        ("Example.com/a", Err(Prefix)),
    ] {
        assert_eq!(label_key(key), verdict, "{key}");
    }
}
