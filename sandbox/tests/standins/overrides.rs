//! The OLM stand-in's merge, against OLM's own results.

use sandbox::{items, reference_data, with_overrides};
use serde_json::Value;

#[test]
#[ignore = "needs BERTH_REFERENCE_DATA"]
fn it_gives_each_of_olms_results() {
    let file = std::fs::read(reference_data().unwrap().join("olm/merge-cases.json")).unwrap();
    let file: Value = serde_json::from_slice(&file).unwrap();
    let cases = items(file.get("cases").unwrap_or(&file));
    assert!(cases.len() > 30);
    for case in cases {
        assert_eq!(
            with_overrides(&case["before"], &case["config"]).unwrap(),
            case["after"],
            "{}",
            case["name"]
        );
    }
}
