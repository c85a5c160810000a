//! The HTTP API's requests and responses.

mod cluster;
mod edit;
mod operator;
mod problem;
mod report;
mod subscription;

pub use cluster::*;
pub use edit::*;
pub use operator::*;
pub use problem::*;
pub use report::*;
pub use subscription::*;
