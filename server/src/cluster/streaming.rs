//! Lists as one page that is read an object at a time: those across all namespaces, and those in protobuf.
//!
//! Up to Kubernetes 1.33 every page after the first is read from etcd, and scans all the copied CSVs
//! again. One large page comes from the API server's cache, and would take its full size in memory.

use std::{fmt, io::BufReader, marker::PhantomData};

use axum::{
    body::Bytes,
    http::{HeaderValue, Response, header},
};
use http_body_util::BodyExt;
use kube::{
    client::Body,
    core::{ListMeta, Status},
};
use serde::{
    Deserializer,
    de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor},
};
use serde_json::value::RawValue;
use shared::objects::protobuf::{self, ListReader, MEDIA_TYPE};
use tokio::io::AsyncWriteExt;
use tokio_util::io::SyncIoBridge;

use super::{Cluster, ClusterError, Listed, Selection, kinds::Decoder, list::List};

const BUFFER: usize = 256 * 1024;
const PROTOBUF_OR_JSON: HeaderValue =
    HeaderValue::from_static("application/vnd.kubernetes.protobuf, application/json");

impl Cluster {
    /// With a `decoder` it asks for protobuf.
    pub(super) async fn stream_list<T: Listed>(
        &self,
        selection: &Selection,
        decoder: Option<Decoder<T>>,
    ) -> Result<List<T>, ClusterError> {
        let collection = self.collection::<T>(selection);
        let request = || async {
            let mut request = collection.list(&selection.list_params()).map_err(kube::Error::BuildRequest)?;
            request.headers_mut().extend(decoder.map(|_| (header::ACCEPT, PROTOBUF_OR_JSON)));
            successful(self.client.send(request.map(Body::from)).await?).await
        };
        let response = self.call(request).await?;
        match decoder.filter(|_| is_protobuf(&response)) {
            Some(decoder) => self.read_protobuf(response.into_body(), decoder).await,
            None => self.read_json(response.into_body()).await,
        }
    }

    async fn read_protobuf<T: Listed>(
        &self,
        mut body: Body,
        decoder: Decoder<T>,
    ) -> Result<List<T>, ClusterError> {
        let (mut reader, mut list) = (ListReader::default(), List::default());
        while let Some(chunk) = self.next_chunk(&mut body).await? {
            reader.push(&chunk, |item| list.add(decoder(item))).map_err(ClusterError::unreadable)?;
        }
        Ok(List { resource_version: reader.finish().map_err(ClusterError::unreadable)?, ..list })
    }

    async fn read_json<T: Listed>(&self, mut body: Body) -> Result<List<T>, ClusterError> {
        let (mut writer, reader) = tokio::io::duplex(BUFFER);
        let reader = SyncIoBridge::new(reader);
        let parsed = tokio::task::spawn_blocking(move || {
            let mut json = serde_json::Deserializer::from_reader(BufReader::with_capacity(BUFFER, reader));
            json.deserialize_map(ListVisitor { kind: PhantomData })
        });
        while let Some(chunk) = self.next_chunk(&mut body).await? {
            // Writing fails once the parser has ended, and its result says why.
            if writer.write_all(&chunk).await.is_err() {
                break;
            }
        }
        drop(writer);
        parsed
            .await
            .map_err(|error| ClusterError::Failed(error.to_string()))?
            .map_err(ClusterError::unreadable)
    }

    /// The timeout is for each pause in the answer, since a large list is slow without being stuck.
    async fn next_chunk(&self, body: &mut Body) -> Result<Option<Bytes>, ClusterError> {
        let frame = tokio::time::timeout(self.timeout, body.frame()).await.map_err(|_| self.timed_out())?;
        Ok(frame.transpose()?.map(|frame| frame.into_data().unwrap_or_default()))
    }
}

fn is_protobuf(response: &Response<Body>) -> bool {
    response.headers().get(header::CONTENT_TYPE).is_some_and(|it| it == MEDIA_TYPE)
}

/// In the place of kube's own check, which can't read a failure in protobuf.
async fn successful(response: Response<Body>) -> kube::Result<Response<Body>> {
    let (code, is_protobuf) = (response.status(), is_protobuf(&response));
    if code.is_success() {
        return Ok(response);
    }
    let body = response.into_body().collect_bytes().await?;
    let message = match is_protobuf {
        true => protobuf::status_message(&body).ok(),
        false => serde_json::from_slice(&body).ok().map(|status: Status| status.message),
    };
    let message = message.unwrap_or_else(|| String::from_utf8_lossy(&body).into_owned());
    Err(kube::Error::Api(Status::failure(&message, "").with_code(code.as_u16()).boxed()))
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
