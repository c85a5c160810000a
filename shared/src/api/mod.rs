//! The HTTP API's requests and responses.

mod catalog;
mod cluster;
mod edit;
mod environment;
mod install;
mod nodepool;
mod operator;
mod overview;
mod problem;
mod report;
mod subscription;
mod tree;

pub use catalog::*;
pub use cluster::*;
pub use edit::*;
pub use environment::*;
pub use install::*;
pub use nodepool::*;
pub use operator::*;
pub use overview::*;
pub use problem::*;
pub use report::*;
pub use subscription::*;
pub use tree::*;
