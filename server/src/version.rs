/// Such as "0.1.0 (1a2b3c4d5e)".
pub const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), " (", env!("BERTH_COMMIT"), ")");
