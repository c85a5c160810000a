//! Protobuf's fields, and the values that they stand for in Kubernetes' JSON.

use std::collections::BTreeMap;

use integer_encoding::VarInt;
use k8s_openapi::{apimachinery::pkg::apis::meta::v1::Time, jiff::Timestamp};

use super::DecodeError;

type Result<T> = std::result::Result<T, DecodeError>;

pub(super) enum Header {
    Number(u64),
    /// Of the bytes that follow.
    Length(usize),
}

#[derive(Clone, Copy)]
pub(super) enum Value<'a> {
    Number(u64),
    Bytes(&'a [u8]),
}

impl<'a> Value<'a> {
    pub fn bytes(self) -> Result<&'a [u8]> {
        if let Self::Bytes(bytes) = self { Ok(bytes) } else { Err(DecodeError::Malformed) }
    }

    fn number(self) -> Result<i64> {
        if let Self::Number(number) = self { Ok(number.cast_signed()) } else { Err(DecodeError::Malformed) }
    }

    /// Calls `take` with each field of a message.
    pub fn fields(self, mut take: impl FnMut(u64, Self) -> Result<()>) -> Result<()> {
        let mut rest = self.bytes()?;
        while !rest.is_empty() {
            let (number, value) = field(&mut rest)?;
            take(number, value)?;
        }
        Ok(())
    }
}

fn varint(bytes: &mut &[u8]) -> Result<u64> {
    let (number, length) = u64::decode_var(bytes).ok_or(DecodeError::Truncated)?;
    *bytes = bytes.get(length..).unwrap_or_default();
    Ok(number)
}

/// A field's number, and what stands before its bytes.
pub(super) fn header(bytes: &mut &[u8]) -> Result<(u64, Header)> {
    let key = varint(bytes)?;
    let header = match key & 0b111 {
        0 => Header::Number(varint(bytes)?),
        1 => Header::Length(8),
        2 => Header::Length(varint(bytes)?.try_into().map_err(|_| DecodeError::Malformed)?),
        5 => Header::Length(4),
        _ => return Err(DecodeError::Malformed),
    };
    Ok((key >> 3, header))
}

/// Advances `bytes` only over a whole field.
pub(super) fn field<'a>(bytes: &mut &'a [u8]) -> Result<(u64, Value<'a>)> {
    let mut rest = *bytes;
    let (number, header) = header(&mut rest)?;
    let value = match header {
        Header::Number(value) => Value::Number(value),
        Header::Length(length) => Value::Bytes(rest.split_off(..length).ok_or(DecodeError::Truncated)?),
    };
    *bytes = rest;
    Ok((number, value))
}

/// Takes in one occurrence of its field.
pub(super) trait Decode {
    /// Protobuf has an optional string that is empty, where JSON leaves it out.
    const IS_ABSENT_WHEN_EMPTY: bool = false;

    fn decode(&mut self, value: Value) -> Result<()>;
}

impl Decode for String {
    const IS_ABSENT_WHEN_EMPTY: bool = true;

    fn decode(&mut self, value: Value) -> Result<()> {
        *self = Self::from_utf8_lossy(value.bytes()?).into_owned();
        Ok(())
    }
}

impl Decode for bool {
    fn decode(&mut self, value: Value) -> Result<()> {
        value.number().map(|number| *self = number != 0)
    }
}

impl Decode for i64 {
    fn decode(&mut self, value: Value) -> Result<()> {
        value.number().map(|number| *self = number)
    }
}

impl Decode for i32 {
    fn decode(&mut self, value: Value) -> Result<()> {
        *self = value.number()?.try_into().map_err(|_| DecodeError::Malformed)?;
        Ok(())
    }
}

impl<T: Decode + Default> Decode for Option<T> {
    fn decode(&mut self, value: Value) -> Result<()> {
        match value {
            Value::Bytes([]) if T::IS_ABSENT_WHEN_EMPTY => Ok(()),
            _ => self.get_or_insert_default().decode(value),
        }
    }
}

/// A time that is not set is an empty message. As in JSON, only whole seconds count.
impl Decode for Option<Time> {
    fn decode(&mut self, value: Value) -> Result<()> {
        value.fields(|number, seconds| {
            if number == 1 {
                let time =
                    Timestamp::from_second(seconds.number()?).map_err(|_| DecodeError::TimeOutOfRange)?;
                *self = Some(Time(time));
            }
            Ok(())
        })
    }
}

impl<T: Decode + Default> Decode for Vec<T> {
    fn decode(&mut self, value: Value) -> Result<()> {
        self.push_mut(T::default()).decode(value)
    }
}

impl<T: Decode + Default> Decode for BTreeMap<String, T> {
    fn decode(&mut self, entry: Value) -> Result<()> {
        let (mut key, mut value) = (String::new(), T::default());
        entry.fields(|number, field| match number {
            1 => key.decode(field),
            2 => value.decode(field),
            _ => Ok(()),
        })?;
        self.insert(key, value);
        Ok(())
    }
}
