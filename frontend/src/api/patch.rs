//! An edit of any object, ready to send.

use gloo_net::http::{Method, Request, RequestBuilder};
use serde_json::{Value, json};
use shared::{
    api::{ComponentEdit, Edit, PlacementEdit},
    policy_save::Manifest,
};

#[derive(Clone, PartialEq)]
pub struct Patch {
    method: Method,
    /// What follows the object's address.
    pub route: &'static str,
    /// With an ampersand at its end.
    query: &'static str,
    body: Value,
}

impl Patch {
    fn new(method: Method, route: &'static str, body: Value) -> Self {
        Self { method, route, query: "", body }
    }

    pub fn of_policy(manifest: &Manifest, is_new: bool) -> Self {
        Self::new(if is_new { Method::POST } else { Method::PUT }, "", json!(manifest))
    }

    pub fn deletion(retract: bool) -> Self {
        Self { query: if retract { "retract=true&" } else { "" }, ..Self::new(Method::DELETE, "", json!({})) }
    }

    pub fn is_deletion(&self) -> bool {
        self.method == Method::DELETE
    }

    pub(super) fn request(&self, url: &str, query: &str, etag: &str) -> Result<Request, gloo_net::Error> {
        let joint = if url.contains('?') { '&' } else { '?' };
        let request =
            RequestBuilder::new(&format!("{}{joint}{}{query}", super::below(url, self.route), self.query));
        request.method(self.method.clone()).header("If-Match", etag).json(&self.body)
    }
}

impl From<Edit> for Patch {
    fn from(edit: Edit) -> Self {
        Self::new(Method::PATCH, edit.route(), json!(edit))
    }
}

impl From<PlacementEdit> for Patch {
    fn from(edit: PlacementEdit) -> Self {
        Self::new(Method::PATCH, "placement", json!(edit))
    }
}

impl From<ComponentEdit> for Patch {
    fn from(edit: ComponentEdit) -> Self {
        Self::new(Method::PATCH, "placement", json!(edit))
    }
}
