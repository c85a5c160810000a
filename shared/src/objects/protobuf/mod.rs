//! Reading lists of pods and nodes in Kubernetes' protobuf, which the API server writes in half the time of JSON.
//!
//! The generated bindings have types of their own and decode every field. This fills the same structs as JSON does,
//! so the same rules follow, and steps over whatever [`messages`] doesn't name.

mod messages;
mod wire;

use k8s_openapi::{
    Resource,
    apimachinery::pkg::apis::meta::v1::{ListMeta, ObjectMeta},
};

use super::{ComponentPod, Node, Pod, Unreadable, WorkloadPod, node::StoredNode, pod::StoredPod};
use wire::{Decode, Header, Value};

pub const MEDIA_TYPE: &str = "application/vnd.kubernetes.protobuf";
const MAGIC: &[u8] = b"k8s\0";

// The numbers of an envelope's content, of a list's two fields, and of a Status's message.
const CONTENT: u64 = 2;
const METADATA: u64 = 1;
const ITEM: u64 = 2;
const MESSAGE: u64 = 3;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum DecodeError {
    #[error("it ends too early")]
    Truncated,
    #[error("it is not valid protobuf")]
    Malformed,
    #[error("a time in it is out of range")]
    TimeOutOfRange,
}

/// A kind that can be read from an item of such a list.
pub trait FromProtobuf: Sized {
    fn from_protobuf(item: &[u8]) -> Result<Self, Unreadable>;
}

macro_rules! from_protobuf {
    ($($kind:ty: $stored:ty),*) => {$(
        impl FromProtobuf for $kind {
            fn from_protobuf(item: &[u8]) -> Result<Self, Unreadable> {
                let mut stored = <$stored>::default();
                match stored.decode(Value::Bytes(item)) {
                    Ok(()) => Ok(stored.into()),
                    // The name comes first, and so has been read.
                    Err(error) => Err(unreadable(Self::KIND, stored.metadata, error)),
                }
            }
        }
    )*};
}
from_protobuf!(Pod: StoredPod, ComponentPod: StoredPod, WorkloadPod: StoredPod, Node: StoredNode);

fn unreadable(kind: &str, metadata: ObjectMeta, error: DecodeError) -> Unreadable {
    Unreadable {
        kind: kind.to_owned(),
        namespace: metadata.namespace.unwrap_or_default(),
        name: metadata.name.unwrap_or_default(),
        cause: error.to_string(),
    }
}

/// Takes a list apart as it arrives, and keeps no more than one unfinished item.
#[derive(Default)]
pub struct ListReader {
    content: Content,
    metadata: ListMeta,
}

impl ListReader {
    /// Calls `take` with each item that `chunk` completes.
    pub fn push(&mut self, chunk: &[u8], mut take: impl FnMut(&[u8])) -> Result<(), DecodeError> {
        self.content.push(chunk, |number, value| match number {
            METADATA => self.metadata.decode(value),
            ITEM => value.bytes().map(&mut take),
            _ => Ok(()),
        })
    }

    /// The list's version. It fails for a list that was cut short, even between two items.
    pub fn finish(self) -> Result<String, DecodeError> {
        match self.content.left {
            Some(0) => Ok(self.metadata.resource_version.unwrap_or_default()),
            _ => Err(DecodeError::Truncated),
        }
    }
}

/// The message of the Status that a failed call is answered with.
pub fn status_message(body: &[u8]) -> Result<String, DecodeError> {
    let mut message = String::new();
    Content::default()
        .push(body, |number, value| if number == MESSAGE { message.decode(value) } else { Ok(()) })?;
    Ok(message)
}

/// The fields of the object in an envelope.
#[derive(Default)]
struct Content {
    unread: Vec<u8>,
    /// How many of the object's bytes are still to be read. `None` before its start.
    left: Option<usize>,
}

impl Content {
    fn push(
        &mut self,
        chunk: &[u8],
        mut take: impl FnMut(u64, Value) -> Result<(), DecodeError>,
    ) -> Result<(), DecodeError> {
        self.unread.extend_from_slice(chunk);
        let mut rest = self.unread.as_slice();
        let mut read = || {
            let left = match &mut self.left {
                Some(left) => left,
                unknown => unknown.insert(open_envelope(&mut rest)?),
            };
            while *left > 0 {
                let before = rest.len();
                let (number, value) = wire::field(&mut rest)?;
                *left = left.checked_sub(before - rest.len()).ok_or(DecodeError::Malformed)?;
                take(number, value).map_err(|_| DecodeError::Malformed)?;
            }
            Ok(())
        };
        let result = read();
        let used = self.unread.len() - rest.len();
        self.unread.drain(..used);
        result.or_else(|error| if error == DecodeError::Truncated { Ok(()) } else { Err(error) })
    }
}

/// Advances to the envelope's content, and returns its length.
fn open_envelope(bytes: &mut &[u8]) -> Result<usize, DecodeError> {
    let (magic, mut rest) = bytes.split_at_checked(MAGIC.len()).ok_or(DecodeError::Truncated)?;
    if magic != MAGIC {
        return Err(DecodeError::Malformed);
    }
    loop {
        let mut content = rest;
        if let (CONTENT, Header::Length(length)) = wire::header(&mut content)? {
            *bytes = content;
            return Ok(length);
        }
        wire::field(&mut rest)?;
    }
}
