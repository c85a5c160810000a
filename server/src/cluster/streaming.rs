//! Lists across all namespaces, as one page that is read an object at a time.
//!
//! Up to Kubernetes 1.33 every page after the first is read from etcd, and scans all the copied CSVs
//! again. One large page comes from the API server's cache, and would take its full size in memory.

use std::{fmt, io::BufReader, marker::PhantomData, pin::pin};

use futures::AsyncBufReadExt;
use kube::core::ListMeta;
use serde::{
    Deserializer,
    de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor},
};
use serde_json::value::RawValue;
use tokio::io::AsyncWriteExt;
use tokio_util::io::SyncIoBridge;

use super::{Cluster, ClusterError, Listed, Selection, list::List};

const BUFFER: usize = 256 * 1024;

impl Cluster {
    /// The timeout is for each pause in the answer, since a large list is slow without being stuck.
    pub(super) async fn stream_list<T: Listed>(
        &self,
        selection: &Selection,
    ) -> Result<List<T>, ClusterError> {
        let collection = self.collection::<T>(selection);
        let request = || collection.list(&selection.list_params()).map_err(kube::Error::BuildRequest);
        let mut body = pin!(self.call(|| async { self.client.request_stream(request()?).await }).await?);

        let (mut writer, reader) = tokio::io::duplex(BUFFER);
        let reader = SyncIoBridge::new(reader);
        let parsed = tokio::task::spawn_blocking(move || {
            let mut json = serde_json::Deserializer::from_reader(BufReader::with_capacity(BUFFER, reader));
            json.deserialize_map(ListVisitor { kind: PhantomData })
        });
        loop {
            let chunk =
                tokio::time::timeout(self.timeout, body.fill_buf()).await.map_err(|_| self.timed_out())?;
            let chunk = chunk.map_err(|error| ClusterError::Unreachable(error.to_string()))?;
            let length = chunk.len();
            // Writing fails once the parser has ended, and its result says why.
            if length == 0 || writer.write_all(chunk).await.is_err() {
                break;
            }
            body.consume_unpin(length);
        }
        drop(writer);
        Ok(parsed
            .await
            .map_err(|error| ClusterError::Failed(error.to_string()))?
            .map_err(kube::Error::SerdeError)?)
    }
}

struct ListVisitor<T> {
    kind: PhantomData<T>,
}

impl<'de, T: Listed> Visitor<'de> for ListVisitor<T> {
    type Value = List<T>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<List<T>, A::Error> {
        let (mut objects, mut metadata) = (None, ListMeta::default());
        while let Some(name) = members.next_key::<String>()? {
            match name.as_str() {
                "items" => objects = Some(members.next_value_seed(ItemsVisitor { kind: PhantomData })?),
                "metadata" => metadata = members.next_value()?,
                _ => _ = members.next_value::<IgnoredAny>()?,
            }
        }
        let list = objects.ok_or_else(|| de::Error::missing_field("items"))?;
        Ok(List { resource_version: metadata.resource_version.unwrap_or_default(), ..list })
    }
}

struct ItemsVisitor<T> {
    kind: PhantomData<T>,
}

impl<'de, T: Listed> DeserializeSeed<'de> for ItemsVisitor<T> {
    type Value = List<T>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        from.deserialize_any(self)
    }
}

impl<'de, T: Listed> Visitor<'de> for ItemsVisitor<T> {
    type Value = List<T>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list's items")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(List::default())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut list = List::default();
        while let Some(item) = items.next_element::<Box<RawValue>>()? {
            list.push(&item);
        }
        Ok(list)
    }
}
