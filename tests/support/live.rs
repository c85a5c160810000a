//! An open live route.

use std::time::Duration;

use anyhow::{Context, Result};
use reqwest::{Method, Response};

use super::Berth;

/// Keep-alives never end, so the deadline is the whole stream's.
const DEADLINE: Duration = Duration::from_secs(200);

pub struct Live {
    stream: Response,
    received: String,
}

impl Live {
    /// `path` is that of the route's plain GET.
    pub async fn open(berth: &Berth, path: &str) -> Result<Self> {
        let request = berth.request(Method::GET, &path.replace("/v1", "/v1/live"));
        let stream = request.timeout(DEADLINE).send().await?;
        assert_eq!(stream.headers()["content-type"], "text/event-stream");
        Ok(Self { stream, received: String::new() })
    }

    pub fn has_shown(&self, words: &str) -> bool {
        self.received.contains(words)
    }

    pub async fn shows(&mut self, words: &str) -> Result<()> {
        while !self.received.contains(words) {
            let chunk = self.stream.chunk().await.with_context(|| format!("waiting for {words}"))?;
            self.received += &String::from_utf8_lossy(&chunk.context("the stream ended")?);
        }
        Ok(())
    }
}
