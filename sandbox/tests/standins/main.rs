#![allow(clippy::unwrap_used)]

mod faults;
mod vm_template;
