//! A taint as `kubectl taint` spells it, for flags, editors and what-ifs.

use super::EFFECTS;
use crate::text::{quote, recognise};

/// Its parts without the spaces around them. Whether the key and the value are valid is checked elsewhere.
pub struct TypedTaint<'a> {
    pub key: &'a str,
    pub value: Option<&'a str>,
    pub effect: Option<&'static str>,
}

#[derive(Debug, thiserror::Error)]
#[error("{} is not one of {}.", quote(.0), EFFECTS.join(", "))]
pub struct UnknownEffect(pub String);

impl<'a> TypedTaint<'a> {
    /// From `key=value:Effect`, where the value and the effect can each be missing.
    pub fn parse(typed: &'a str) -> Result<Self, UnknownEffect> {
        let (pair, effect) =
            typed.rsplit_once(':').map_or((typed, None), |(pair, effect)| (pair, Some(effect)));
        let effect = effect
            .map(|word| recognise(word, &EFFECTS).ok_or_else(|| UnknownEffect(word.to_owned())))
            .transpose()?;
        let (key, value) =
            pair.split_once('=').map_or((pair, None), |(key, value)| (key, Some(value.trim())));
        Ok(Self { key: key.trim(), value, effect })
    }
}
