//! The built `berth` against a real control plane and a real browser.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod access;
mod api;
mod api_faults;
mod applied;
mod browser;
mod chart;
mod cli;
mod component_faults;
mod component_kinds;
mod connections;
mod controller;
mod dist;
mod export;
mod faults;
mod fit;
mod install;
mod login;
mod nodepools;
mod odf;
mod outcomes;
mod platform;
mod policies;
mod policy_api;
mod policy_preview;
mod protobuf;
mod roles;
mod serve;
mod sessions;
mod set;
mod staying_up;
mod support;
mod unreadable;
mod unsticking;
mod verdicts;
mod what_if;
