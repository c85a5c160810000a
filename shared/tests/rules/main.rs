//! Tests of the rules, through the crate's public functions.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod awaited;
mod catalog;
mod doctor;
mod editors;
mod environment;
mod fit;
mod fixtures;
mod flags;
mod graph;
mod health;
mod holding_back;
mod install;
mod layers;
mod nodepool;
mod ordering;
mod other_editors;
mod plan;
mod pool_health;
mod predictions;
mod properties;
mod rebasing;
mod reference;
mod released_api;
mod rivalry;
mod safeguards;
mod save;
mod scene;
mod troubles;
mod typed_input;
mod undo;
mod unreadable;
mod unstick;
mod validate;
mod views;
mod yaml;
