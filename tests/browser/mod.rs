//! The console in Firefox. Screenshots of each page and state go to `target/tmp/screenshots`.

mod catalog;
mod components;
mod config;
mod dialogs;
mod driver;
mod environment;
mod error_hooks;
mod firefox;
mod install;
mod keyboard;
mod leaving;
mod login;
mod lost_replies;
mod main_job;
mod nodepools;
mod overview;
mod page_objects;
mod pages;
mod policies;
mod sign_in;
mod tree;
mod two_admins;
mod upgrades;
mod verdicts;
mod what_if;
mod windows;
