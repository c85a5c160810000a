use super::status::csv_summary;
use crate::{
    api::{CsvView, ProvidedApi, WebLink},
    health::{Judge, Survey},
    markdown::to_safe_html,
    objects::{Csv, CsvDetails, Object, Snapshot},
};

pub fn csv(csv: &Csv, details: &CsvDetails, may_delete: bool) -> CsvView {
    csv_in(&Survey::default(), csv, details, may_delete)
}

pub fn csv_in(survey: &Survey, csv: &Csv, details: &CsvDetails, may_delete: bool) -> CsvView {
    let (judge, none) = (Judge::new(survey), Snapshot::default());
    let snapshot = survey.snapshots.get(csv.namespace()).unwrap_or(&none);
    let verdict = match snapshot.subscriptions.iter().find(|it| it.has_csv(csv.name())) {
        Some(subscription) => judge.operator(subscription, snapshot),
        None => judge.lone_csv(csv, snapshot),
    };
    let spec = &details.spec;
    let owned = spec.customresourcedefinitions.owned.iter().chain(&spec.apiservicedefinitions.owned);
    let link = |name: &str, scheme: &str, address: &str| {
        let url = if address.is_empty() { String::new() } else { format!("{scheme}{address}") };
        WebLink::new(if name.is_empty() { address } else { name }, url)
    };
    CsvView {
        operator: csv_summary(csv, verdict),
        created_at: csv.created_at(),
        description_html: to_safe_html(&spec.description),
        apis: owned.map(ProvidedApi::from).collect(),
        deployments: csv.deployments.iter().map(|deployment| deployment.name.clone()).collect(),
        links: spec.links.iter().map(|it| link(&it.name, "", &it.url)).collect(),
        maintainers: spec.maintainers.iter().map(|it| link(&it.name, "mailto:", &it.email)).collect(),
        conditions: details.status.conditions.iter().rev().cloned().collect(),
        may_delete,
    }
}
