use k8s_openapi::api::core::v1::ResourceRequirements;

use super::{Check, names};
use crate::{quantity, text::quote};

pub(super) fn requirements(check: &mut Check, resources: &ResourceRequirements) {
    for (step, amounts) in [("requests", &resources.requests), ("limits", &resources.limits)] {
        for (name, amount) in amounts.iter().flatten() {
            check.at(&format!("{step}[{name}]"), |check| resource(check, name, &amount.0));
        }
    }
    for (name, request) in resources.requests.iter().flatten() {
        if let Some(limit) = resources.limits.as_ref().and_then(|limits| limits.get(name))
            && quantity::millis(&request.0)
                .zip(quantity::millis(&limit.0))
                .is_some_and(|(request, limit)| request > limit)
        {
            check.fail(
                &format!("requests[{name}]"),
                format!("The request is above the limit of {}.", limit.0),
            );
        }
    }
}

fn resource(check: &mut Check, name: &str, amount: &str) {
    if name.contains('/') {
        check.name("", names::label_key(name));
    } else if !name.starts_with("hugepages-") {
        check.one_of("", name, &["cpu", "memory", "ephemeral-storage"]);
    }
    match quantity::parse(amount) {
        None => check.fail("", format!("{} is not a quantity, such as 250m, 2 or 512Mi.", quote(amount))),
        Some(amount) if amount < 0.0 => check.fail("", "This can't be negative."),
        Some(_) => {}
    }
}
