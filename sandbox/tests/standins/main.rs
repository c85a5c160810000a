#![allow(clippy::unwrap_used)]

mod faults;
mod overrides;
mod vm_template;
