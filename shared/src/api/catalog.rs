use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::package::Tile;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Catalog {
    pub tiles: Vec<Tile>,
}
