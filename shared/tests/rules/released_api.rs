//! Programs that were written against a release still compile, and get the same answers.
#![allow(deprecated)]

use serde_json::json;
use shared::{
    api::{ConfigEdit, Edit, PlacementEdit},
    fit::{Admission, Forecast, Picture, Prospect},
    flags,
    nodepool::{self, JSON_PATCH, Template},
    objects::Object,
    propagation::{Holding, Holdings},
    save,
    views::{self, Surroundings},
};

use crate::fixtures::{World, fleet, parse, selector, toleration, tolerations};

#[test]
fn a_save_is_still_a_write_and_its_spread() {
    let mut world = World::of("a>b");
    let edit = Edit::Config(
        ConfigEdit::parse(&json!({"nodeSelector": {"zone": "x"}, "propagate": ["nodeSelector"]})).unwrap(),
    );
    let old = save::plan(&world.snapshot(), &world.stored("a"), &edit).unwrap();
    let new = world.edit("a", &edit).unwrap();
    assert_eq!(&old.write.unwrap().patch, new.writes[0].body());
    assert_eq!(&old.spread.writes[0].patch, new.dependents[0].body());
    assert_eq!(old.spread.writes[0].before.name(), "b");
    assert_eq!(json!(old.spread.writes[0].after.config()), selector("x"));
    assert!(save::spread(&world.snapshot(), "a").writes.is_empty());

    let Holdings(held): Holdings = Holdings::of(&world.stored("b")).unwrap();
    assert_eq!(held.iter().map(Holding::is_own).collect::<Vec<_>>(), [false]);
    assert_eq!(held[0].entry.slot().0, held[0].entry.part);
    let view = views::subscription(&world.snapshot(), "a", &Surroundings::default()).unwrap();
    assert_eq!(view.awaited(), [""; 0]);
}

#[test]
fn a_pools_plan_is_still_one_patch_and_its_errors_are_text() {
    let pool = parse(json!({"metadata": {"name": "p"}, "spec": {"platform": {"type": "KubeVirt"}}}));
    let edit = PlacementEdit::parse(&tolerations(&["k"])).unwrap();
    let plan = nodepool::plan(&pool, None, &edit, false).unwrap();
    assert_eq!(plan.write.unwrap().0["metadata"]["annotations"][JSON_PATCH], json!(plan.template.pool_patch));
    assert_eq!(plan.effective.get("tolerations"), Some(&json!([toleration("k")])));

    let broken = Template { pool_patch: Some("{}".to_owned()), ..Template::default() };
    assert!(broken.render().is_err_and(|cause| cause.contains("is not a JSON list")));
    assert!(
        broken.edited(&edit, false).is_err_and(|errors| errors[0].message.contains("is not a JSON list"))
    );
    assert!(flags::toleration("a:Never").unwrap_err().contains("is not one of"));
    assert_eq!(json!(flags::labels("a=1").unwrap()), json!({"a": "1"}));
}

#[test]
fn node_fit_is_still_a_picture_of_a_prospect() {
    let forecast = Forecast { admission: Admission::Kubernetes, prospect: Prospect::Package("p".to_owned()) };
    let picture = Picture::new(&fleet(), &forecast.workloads(&parse(json!({})), None));
    assert_eq!(picture.homeless, ["p"]);
    assert!(picture.homeless_warning().is_some());
}
