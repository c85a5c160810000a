//! The calls that change the cluster, each with its way to read the result back.

use gloo_net::http::Request;
use serde::de::IgnoredAny;
use shared::api::{Approved, ChangedKind, Install, Outcome, Removal, Report, SubscriptionView};

use super::{
    Patch, Reply, Writing, get, object, of_kind, preview, preview_removal, scoped, subscription, tagged,
    transport::{body, send_write},
};
use crate::paths::segment;

/// An edit, and the preview of it that the user has seen.
pub struct SaveRequest {
    pub kind: ChangedKind,
    pub name: String,
    pub url: String,
    pub patch: Patch,
    pub etag: String,
    pub previewed: Report,
}

#[derive(Clone)]
pub struct Saved {
    pub title: String,
    pub report: Report,
    pub etag: String,
}

fn query(previewed: &Report) -> String {
    format!("fit=false&confirmed={}", segment(previewed.confirmation_tag.as_deref().unwrap_or_default()))
}

impl SaveRequest {
    pub async fn send(&self, writing: Writing) -> Reply<Saved> {
        writing.run(async || self.send_once(&self.etag).await, async || self.read_back().await).await
    }

    async fn send_once(&self, etag: &str) -> Reply<Saved> {
        let (report, etag) =
            tagged(send_write(|| self.patch.request(&self.url, &query(&self.previewed), etag)).await?)
                .await?;
        Ok(Saved { title: report.summary(), report, etag })
    }

    /// The edit is stored once a preview no longer changes the object. Saving it again finishes its dependents.
    async fn read_back(&self) -> Reply<Option<Saved>> {
        let (mut report, mut etag) = match preview(&self.url, &self.patch, "*").await {
            Err(problem) if problem.status == 404 && self.patch.is_deletion() => {
                let report = Report { undo: self.previewed.undo.clone(), ..Report::default() };
                return Ok(Some(Saved {
                    title: format!("The {} is deleted, as reading it back shows.", self.kind),
                    report,
                    etag: String::new(),
                }));
            }
            reply => reply?,
        };
        let creates_it =
            report.changes.iter().any(|it| it.kind == self.kind && it.outcome == Outcome::Created);
        if creates_it || report.changes_object(self.kind, &self.name) {
            return Ok(None);
        }
        if !report.changes.is_empty() {
            Saved { report, etag, .. } = self.send_once(&etag).await?;
        }
        report.undo.clone_from(&self.previewed.undo);
        Ok(Some(Saved { title: format!("Saved, as reading the {} back shows.", self.kind), report, etag }))
    }
}

/// `None` for an object that doesn't exist.
fn found<T>(reply: Reply<T>) -> Reply<Option<T>> {
    reply.map(Some).or_else(|problem| if problem.status == 404 { Ok(None) } else { Err(problem) })
}

pub async fn install(writing: Writing, namespace: &str, request: &Install, previewed: &Report) -> Reply<()> {
    let url = format!("{}?{}", scoped(Some(namespace), "subscriptions"), query(previewed));
    let write = async || {
        body::<IgnoredAny>(send_write(|| Request::post(&url).json(&serde_json::json!(request))).await?)
            .await
            .map(drop)
    };
    let read_back = async || {
        let view = found(get::<SubscriptionView>(subscription(namespace, &request.package.name)).await)?;
        Ok(view.filter(|view| request.has_created(view)).map(drop))
    };
    writing.run(write, read_back).await
}

/// Sending it again is harmless, so nothing is read back.
pub async fn install_crd(writing: Writing) -> Reply<Report> {
    let write = async || body(send_write(|| Request::post("/api/v1/policy-crd").build()).await?).await;
    writing.run(write, async || Ok(None)).await
}

pub async fn approve(writing: Writing, namespace: &str, plan: &str) -> Reply<Approved> {
    let url = object(namespace, "installplans", plan) + "/approval";
    let read_back = async || Ok(Some(get::<Approved>(url.clone()).await?).filter(|it| it.approved));
    writing.run(async || body(send_write(|| Request::post(&url).build()).await?).await, read_back).await
}

/// Deletes the object at `url`, and no more than `confirmed` names.
pub async fn uninstall(writing: Writing, namespace: &str, url: &str, confirmed: &Removal) -> Reply<()> {
    let delete = async |url: &str, etag: &str| {
        body::<IgnoredAny>(send_write(|| Request::delete(url).header("If-Match", etag).build()).await?)
            .await
            .map(drop)
    };
    let read_back = async || {
        if found(preview_removal(url.to_owned()).await)?.is_some() {
            return Ok(None);
        }
        for object in confirmed.later_deletions() {
            let url = of_kind(object.kind, namespace, &object.name);
            match found(preview_removal(url.clone()).await)? {
                Some(rest) if rest.is_within(confirmed) => _ = found(delete(&url, &rest.etag).await)?,
                Some(_) => return Ok(None),
                None => {}
            }
        }
        Ok(Some(()))
    };
    writing.run(async || delete(url, &confirmed.etag).await, read_back).await
}
