//! What a mirror holds, and whom a change to it wakes.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex, Weak},
};

use kube::ResourceExt;
use shared::objects::Unreadable;
use tokio::sync::Notify;

use super::{ClusterError, Listed, lock};

/// The namespaces in which something changed, gathered from several mirrors.
#[derive(Default)]
pub struct Changes {
    namespaces: Mutex<BTreeSet<String>>,
    wake: Notify,
    /// Whether a new version counts even where Berth reads the same from it. A writer needs that version.
    every_version: bool,
}

impl Changes {
    pub fn of_every_version() -> Self {
        Self { every_version: true, ..Self::default() }
    }

    /// Also returns, with no namespace, when a mirror fails or recovers.
    pub async fn next(&self) -> BTreeSet<String> {
        self.wake.notified().await;
        std::mem::take(&mut lock(&self.namespaces))
    }

    pub(super) fn add(&self, namespaces: impl IntoIterator<Item = String>) {
        lock(&self.namespaces).extend(namespaces);
        self.wake.notify_one();
    }
}

type ByNamespace<T> = BTreeMap<String, BTreeMap<String, Arc<T>>>;

pub(super) struct Contents<T> {
    pub objects: ByNamespace<T>,
    pub unreadable: Vec<Unreadable>,
    /// `None` until the first list has ended.
    pub health: Option<Result<(), ClusterError>>,
    pub listeners: Vec<Weak<Changes>>,
}

impl<T: Listed> Contents<T> {
    pub fn replace(&mut self, objects: Vec<Arc<T>>, unreadable: Vec<Unreadable>) {
        let old = std::mem::take(&mut self.objects);
        for object in objects {
            self.objects
                .entry(object.namespace().unwrap_or_default())
                .or_default()
                .insert(object.name_any(), object);
        }
        let is_news = self.health.replace(Ok(())) != Some(Ok(()))
            || old != self.objects
            || self.unreadable != unreadable;
        self.unreadable = unreadable;
        self.report(&old.into_keys().chain(self.objects.keys().cloned()).collect::<Vec<_>>(), is_news);
    }

    pub fn insert(&mut self, mut object: T) {
        let (namespace, name) = (object.namespace().unwrap_or_default(), object.name_any());
        self.forget_unreadable(&namespace, &name);
        let named = self.objects.entry(namespace.clone()).or_default();
        let old = named.get(&name);
        let neighbour = || named.range(..name.clone()).next_back().map(|(_, it)| it);
        old.or_else(neighbour).into_iter().for_each(|other| object.share_with(other));
        let version = std::mem::replace(
            &mut object.meta_mut().resource_version,
            old.and_then(|it| it.resource_version()),
        );
        let is_news = old.is_none_or(|old| **old != object);
        object.meta_mut().resource_version = version;
        named.insert(name, Arc::new(object));
        self.report(&[namespace], is_news);
    }

    /// In the place of any version that could be read.
    pub fn insert_unreadable(&mut self, object: Unreadable) {
        self.remove(object.namespace.clone(), &object.name);
        self.report(std::slice::from_ref(&object.namespace), true);
        self.unreadable.push(object);
    }

    pub fn remove(&mut self, namespace: String, name: &str) {
        let was_unreadable = self.forget_unreadable(&namespace, name);
        let was_readable = self.objects.get_mut(&namespace).is_some_and(|named| named.remove(name).is_some());
        if self.objects.get(&namespace).is_some_and(BTreeMap::is_empty) {
            self.objects.remove(&namespace);
        }
        if was_readable || was_unreadable {
            self.report(&[namespace], true);
        }
    }

    fn forget_unreadable(&mut self, namespace: &str, name: &str) -> bool {
        self.unreadable.extract_if(.., |it| it.namespace == namespace && it.name == name).count() > 0
    }

    pub fn fail(&mut self, error: ClusterError) {
        let health = Some(Err(error));
        let is_news = self.health != health;
        self.health = health;
        self.report(&[], is_news);
    }

    fn report(&self, namespaces: &[String], is_news: bool) {
        for listener in
            self.listeners.iter().filter_map(Weak::upgrade).filter(|it| is_news || it.every_version)
        {
            listener.add(namespaces.iter().cloned());
        }
    }
}
