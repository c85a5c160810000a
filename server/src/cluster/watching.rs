//! Reading from watches rather than by lists, so that one piece of code makes a view for a GET and
//! for its live route.

use std::{
    any::{Any, TypeId},
    collections::HashMap,
    hash::Hash,
    sync::{Arc, Mutex, OnceLock, Weak},
};

use tokio::sync::{Semaphore, oneshot};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

use super::{Changes, Cluster, Listed, Listing, Mirror, Selection, discovery::Discovered, lock};

const LOADING_AT_ONCE: usize = 4;
static LOADING: Semaphore = Semaphore::const_new(LOADING_AT_ONCE);

/// A kind, and which of its objects.
type Key = (TypeId, Selection);
/// A mirror or a view, of any type.
type Shared = dyn Any + Send + Sync;

/// One user's mirrors and views. All their consoles share them, and the last to close ends the watches.
pub(super) struct SharedMirrors {
    by_key: Mutex<HashMap<Key, Weak<Shared>>>,
    views_by_route: Mutex<HashMap<String, Weak<Shared>>>,
    /// Half of [`LOADING`], so that one user can't take every turn.
    loading: Semaphore,
}

impl Default for SharedMirrors {
    fn default() -> Self {
        Self {
            by_key: Mutex::default(),
            views_by_route: Mutex::default(),
            loading: Semaphore::new(LOADING_AT_ONCE / 2),
        }
    }
}

/// What one live view depends on.
#[derive(Default)]
pub struct Watching {
    changes: Arc<Changes>,
    /// With whether each was read since the last change.
    held: Mutex<HashMap<Key, (Arc<Shared>, bool)>>,
    pub(super) rights: Mutex<HashMap<String, bool>>,
    pub(super) discovered: Discovered,
    /// Where a page waits for a first view, this is cancelled once that is made.
    first_view: OnceLock<CancellationToken>,
}

impl Watching {
    /// Waits for a change in anything that was read since the last and lets go of the rest.
    pub async fn changed(&self) {
        lock(&self.held).retain(|_, (_, read)| std::mem::take(read));
        self.changes.next().await;
    }

    pub fn forget_rights(&self) {
        lock(&self.rights).clear();
    }
}

impl Cluster {
    /// The same cluster, with its lists kept current and its answers about rights remembered.
    pub fn watched(&self) -> (Self, Arc<Watching>) {
        let watching = Arc::<Watching>::default();
        (Self { watching: Some(watching.clone()), ..self.clone() }, watching)
    }

    /// The view that this user has open on `route`, or a new one.
    pub fn shared_view<T: Any + Send + Sync>(&self, route: &str, start: impl FnOnce() -> T) -> Arc<T> {
        find_or_insert(&self.mirrors.views_by_route, route.to_owned(), start)
    }

    /// A view starts with dozens of lists. If every user's started at once, they would all time out.
    pub async fn in_turn<T>(&self, first_view: impl Future<Output = T>) -> T {
        let ((begin, begun), mirrors, longest) = (oneshot::channel(), self.mirrors.clone(), self.timeout);
        // A task holds the turn, and not for long, so that a slow view can't keep the others waiting.
        let _turn = AbortOnDropHandle::new(tokio::spawn(async move {
            let _permits = (mirrors.loading.acquire().await, LOADING.acquire().await);
            _ = begin.send(());
            tokio::time::sleep(longest).await;
        }));
        _ = begun.await;
        let _made =
            self.watching.as_ref().map(|it| it.first_view.get_or_init(Default::default).drop_guard_ref());
        first_view.await
    }

    /// For a mirror's own task, which must not keep the mirror alive.
    pub(super) fn unwatched(&self) -> Self {
        Self { watching: None, unreadable: None, ..self.clone() }
    }

    /// Waits for as long as the first list takes. That has timeouts of its own.
    pub(super) async fn mirrored<T: Listed>(&self, watching: &Watching, selection: Selection) -> Listing<T> {
        let key = (TypeId::of::<T>(), selection.clone());
        let mirror = find_or_insert(&self.mirrors.by_key, key.clone(), || {
            Mirror::<T>::new(self, selection, watching.first_view.get().cloned())
        });
        if lock(&watching.held).insert(key, (mirror.clone(), true)).is_none() {
            mirror.report_to(&watching.changes);
        }
        let listing = mirror.loaded().await;
        self.note(mirror.unreadable());
        listing
    }
}

fn find_or_insert<K: Eq + Hash, T: Any + Send + Sync>(
    all: &Mutex<HashMap<K, Weak<Shared>>>,
    key: K,
    make: impl FnOnce() -> T,
) -> Arc<T> {
    let mut all = lock(all);
    all.get(&key).and_then(Weak::upgrade).and_then(|known| known.downcast().ok()).unwrap_or_else(|| {
        let made = Arc::new(make());
        all.retain(|_, other| other.strong_count() > 0);
        all.insert(key, Arc::<T>::downgrade(&made));
        made
    })
}
