//! Berth's rules, written once for the browser, the API and the controller.
//!
//! Nothing here does I/O, reads a clock or is async.

pub mod api;
pub mod catalog;
pub mod config;
pub mod doctor;
pub mod drift;
pub mod editors;
pub mod environment;
pub mod export;
pub mod fit;
pub mod flags;
pub mod gitops;
pub mod graph;
pub mod install;
pub mod json;
pub mod markdown;
pub mod merge;
pub mod nodepool;
pub mod objects;
pub mod odf;
pub mod propagation;
pub mod quantity;
pub mod save;
pub mod text;
pub mod unstick;
pub mod validate;
pub mod views;
pub mod yaml;
