//! Berth's rules, written once for the browser, the API and the controller.
//!
//! Nothing here does I/O, reads a clock or is async. The modules stand in five layers, the lowest
//! first. None imports from a layer above its own, and no imports form a cycle. The test
//! `layers` reads the headings below, and holds the code to both rules.

// Layer 1, objects: the parts of cluster objects that Berth needs, config, quantities, JSON and text.
pub mod config;
pub mod grouping;
pub mod json;
pub mod markdown;
pub mod objects;
pub mod quantity;
pub mod text;

// Layer 2, rules: what is valid, what OLM and the scheduler make of it, and what depends on what.
pub mod acm;
pub mod component;
pub mod drift;
pub mod environment;
pub mod gitops;
pub mod graph;
pub mod health;
pub mod merge;
pub mod odf;
pub mod package;
pub mod policy;
pub mod scheduling;
pub mod unstick;
pub mod validate;

// Layer 3, planning: from a snapshot and an edit to a list of writes, and the pods that come of them.
pub mod component_save;
pub mod forecast;
pub mod lifecycle;
pub mod nodepool;
pub mod policy_save;
pub mod propagation;
pub mod save;
pub mod what_if;
pub mod write;

// Layer 4, API types: requests and replies.
pub mod api;

// Layer 5, presenting: what pages, editors and commands show and hold.
pub mod catalog;
pub mod commands;
pub mod doctor;
pub mod editors;
pub mod export;
pub mod fit;
pub mod flags;
pub mod install;
pub mod views;
pub mod yaml;
