//! Timing, what a process uses, and printing figures.

use std::{
    fmt, fs,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};

use crate::support::Berth;

/// Durations in milliseconds. It prints as the median, with the range.
#[derive(Default)]
pub struct Samples(Vec<f64>);

impl Samples {
    pub async fn time<T>(&mut self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let start = Instant::now();
        let result = work.await?;
        self.since(start);
        Ok(result)
    }

    pub fn since(&mut self, start: Instant) {
        self.add(start.elapsed().as_secs_f64() * 1000.0);
    }

    pub fn add(&mut self, millis: f64) {
        self.0.push(millis);
        self.0.sort_by(f64::total_cmp);
    }

    pub fn median(&self) -> f64 {
        self.0[self.0.len() / 2]
    }
}

impl fmt::Display for Samples {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (least, most, count) = (self.0[0], self.0[self.0.len() - 1], self.0.len());
        write!(out, "{:.0} ms ({least:.0} to {most:.0}, of {count})", self.median())
    }
}

pub fn heading(title: &str) {
    println!("\n{title}");
}

pub fn figure(label: &str, value: impl fmt::Display) {
    println!("  {label:<62} {value}");
}

/// Like `eventually`, but asks often enough to time something, and waits longer.
pub async fn until<F: Future<Output = Result<bool>>>(pause: Duration, probe: impl Fn() -> F) -> Result<()> {
    let start = Instant::now();
    while !probe().await? {
        ensure!(start.elapsed() < Duration::from_secs(300), "gave up waiting");
        tokio::time::sleep(pause).await;
    }
    Ok(())
}

/// In MiB.
pub fn resident(berth: &Berth) -> Result<f64> {
    memory(berth, "VmRSS:")
}

/// The most that has been resident, in MiB.
pub fn peak(berth: &Berth) -> Result<f64> {
    memory(berth, "VmHWM:")
}

fn memory(berth: &Berth, field: &str) -> Result<f64> {
    let status = fs::read_to_string(format!("/proc/{}/status", berth.process.id()))?;
    let kibibytes = status.split_once(field).and_then(|(_, rest)| rest.split_whitespace().next());
    Ok(kibibytes.context("no such field")?.parse::<f64>()? / 1024.0)
}

/// User and system time so far, in milliseconds. Linux counts in hundredths of a second.
pub fn cpu(berth: &Berth) -> Result<f64> {
    let stat = fs::read_to_string(format!("/proc/{}/stat", berth.process.id()))?;
    stat.split_whitespace().skip(13).take(2).map(|ticks| Ok(ticks.parse::<f64>()? * 10.0)).sum()
}
