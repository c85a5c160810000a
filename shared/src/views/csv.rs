use super::status::csv_summary;
use crate::{
    api::{CsvView, ProvidedApi, WebLink},
    markdown::{is_safe_link, to_safe_html},
    objects::{Csv, CsvDetails, Object},
};

pub fn csv(csv: &Csv, details: &CsvDetails) -> CsvView {
    let spec = &details.spec;
    let owned = spec.customresourcedefinitions.owned.iter().chain(&spec.apiservicedefinitions.owned);
    let link = |name: &str, address: &str, url: String| WebLink {
        text: if name.is_empty() { address } else { name }.to_owned(),
        url: Some(url).filter(|url| !address.is_empty() && is_safe_link(url)),
    };
    CsvView {
        operator: csv_summary(csv),
        created_at: csv.created_at(),
        description_html: to_safe_html(&spec.description),
        apis: owned
            .map(|api| ProvidedApi {
                title: api.title().to_owned(),
                version: api.version.clone(),
                description: api.description.clone(),
            })
            .collect(),
        deployments: csv.deployments.iter().map(|deployment| deployment.name.clone()).collect(),
        links: spec.links.iter().map(|it| link(&it.name, &it.url, it.url.clone())).collect(),
        maintainers: spec
            .maintainers
            .iter()
            .map(|it| link(&it.name, &it.email, format!("mailto:{}", it.email)))
            .collect(),
        conditions: details.status.conditions.iter().rev().cloned().collect(),
    }
}
