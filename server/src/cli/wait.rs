//! `--wait`: following a save until its pods run.

use std::{pin::pin, time::Duration};

use futures::{Stream, StreamExt};
use shared::text;

use super::{Exit, output::plain};
use crate::usecases;

/// Each item of `awaited` lists what doesn't run yet. Progress goes to standard error.
pub async fn until_running(
    awaited: impl Stream<Item = usecases::Result<Vec<String>>>,
    limit: Duration,
) -> Exit {
    let (mut awaited, mut last) = (pin!(awaited.take_until(tokio::time::sleep(limit))), Vec::new());
    while let Some(now) = awaited.next().await {
        let now = now.unwrap_or_else(|error| vec![error.to_string()]);
        if now.is_empty() {
            eprintln!("Everything runs.");
            return Exit::Done;
        }
        if text::few(&now) != text::few(&last) {
            eprintln!("Waiting for {}", plain(&text::few(&now)));
        }
        last = now;
    }
    eprintln!(
        "berth: after {} this is still open. berth doctor says why.",
        humantime::format_duration(limit)
    );
    last.iter().for_each(|line| eprintln!("  {}", plain(line)));
    Exit::TimedOut
}
