use serde_json::json;
use shared::{
    api::{InstallMode, Tile},
    catalog::{self, Facet, Filter, Inventory, Sort},
    objects::{Object, PackageManifest},
};

use crate::{
    fixtures::parse,
    reference::{data, list},
};

#[test]
#[ignore = "needs BERTH_REFERENCE_DATA"]
fn the_package_servers_own_output_is_read() {
    let path = data("olm/packagemanifests.yaml");
    let (manifests, nothing) = (list::<PackageManifest>(path), Inventory::default());
    let names =
        |platform| catalog::catalog(&manifests, &nothing, platform).tiles.into_iter().map(|tile| tile.id);
    assert_eq!((manifests.len(), names("linux/amd64").count()), (27, 18));
    assert_eq!(
        names("linux/s390x").map(|id| id.name).collect::<Vec<_>>(),
        ["odf-operator", "ocs-client-operator"]
    );
    // The other catalog's noobaa-operator is only ever a dependency.
    let noobaa = names("linux/amd64").filter(|id| id.name == "noobaa-operator");
    assert_eq!(noobaa.map(|id| id.catalog).collect::<Vec<_>>(), ["community-operators"]);

    let package = |name| catalog::package(manifests.iter().find(|it| it.name() == name).unwrap(), &nothing);
    let odf = package("odf-operator");
    assert_eq!(
        (&*odf.tile.capability, &*odf.tile.id.catalog_namespace),
        ("Deep Insights", "openshift-marketplace")
    );
    assert_eq!(odf.channels[0].modes, [InstallMode::OwnNamespace]);
    assert_eq!(odf.channels[0].suggestion(InstallMode::OwnNamespace), Some("openshift-storage"));
    assert!(odf.channels[0].description_html.contains("<strong>Red Hat OpenShift Data Foundation</strong>"));
    let versions = package("log-viewer").channel("candidate").unwrap().versions.clone();
    assert_eq!(versions.iter().map(|it| &it.version).collect::<Vec<_>>(), ["1.1.0", "1.0.0"]);
}

#[test]
fn filters_narrow_and_a_name_outranks_a_mention() {
    let tile = |title: &str, provider: &str, summary: &str, categories: &[&str]| Tile {
        title: title.into(),
        provider: provider.into(),
        summary: summary.into(),
        categories: categories.iter().map(|name| name.to_string()).collect(),
        ..Tile::default()
    };
    let tiles = [
        tile("Backup", "a", "Of the store", &["Data"]),
        tile("Restore", "b", "", &[]),
        tile("Store", "c", "", &["Data"]),
    ];
    let providers = |names: [&str; 2]| names.map(|name| (Facet::Provider, name.to_owned())).into();
    for (filter, expected) in [
        (Filter { keyword: " STORE ".into(), ..Filter::default() }, &[2, 1, 0][..]),
        (Filter { keyword: "store".into(), sort: Sort::Ascending, ..Filter::default() }, &[0, 1, 2]),
        (Filter { keyword: "store back".into(), ..Filter::default() }, &[0]),
        (Filter { category: Some("Other".into()), ..Filter::default() }, &[1]),
        (Filter { category: Some("Data".into()), picked: providers(["a", "b"]), ..Filter::default() }, &[0]),
    ] {
        assert_eq!(filter.apply(&tiles), expected, "{filter:?}");
    }
}

#[test]
fn a_filter_comes_back_whole_from_an_address() {
    let picked =
        Facet::ALL.into_iter().flat_map(|facet| ["a", "b & c"].map(|value| (facet, value.to_owned())));
    let full = Filter {
        keyword: " x ".into(),
        category: Some("Storage".into()),
        picked: picked.collect(),
        sort: Sort::Descending,
    };
    assert_eq!(Filter::default().parameters(), []);
    for filter in [Filter::default(), full] {
        let parameters = filter.parameters();
        let values =
            |name: &str| parameters.iter().filter(|it| it.0 == name).map(|it| it.1.to_owned()).collect();
        assert_eq!(Filter::from_parameters(values), filter);
    }
}

#[test]
fn a_release_is_listed_before_its_candidates() {
    let entries = ["1.9.0", "1.10.0-rc.1", "1.10.0", "odd"].map(|it| json!({"name": it, "version": it}));
    let channel = json!({"name": "stable", "currentCSV": "2.0.0", "entries": entries});
    let package = catalog::package(&parse(json!({"status": {"channels": [channel]}})), &Inventory::default());
    let versions: Vec<_> = package.channels[0].versions.iter().map(|it| &it.version).collect();
    assert_eq!(versions, ["2.0.0", "1.10.0", "1.10.0-rc.1", "1.9.0", "odd"]);
}
