//! Why a pod doesn't run.

use super::{Cause, Clock, FindingKind, Grace};
use crate::{
    objects::{Exit, Object, Pod},
    text,
};

/// Fewer restarts than this can be a lost lease or a node's reboot.
const RESTARTS_IN_A_LOOP: i32 = 3;

/// `None` for a pod that runs, ends, or is still within its time to start. `owner` is what the cause is filed under.
pub fn pod_fault(pod: &Pod, owner: &str, clock: Clock) -> Option<Cause> {
    if !pod.is_live() {
        return None;
    }
    let (name, state) = (pod.name(), pod.state.as_str());
    let words = pod.message.as_deref().unwrap_or(state);
    // A pod in a loop is ready now and then, and an old exit says nothing about today.
    let exit = pod
        .last_exit
        .as_deref()
        .filter(|exit| !exit.is_running_again || !clock.is_past(Grace::Install, exit.at));
    let (kind, message) = match exit {
        _ if pod.unmet.is_some() => {
            (FindingKind::Pending, format!("The pod {name} is unschedulable: {words}"))
        }
        _ if state.contains("Image") => {
            (FindingKind::ImagePull, format!("The pod {name} can't pull its image: {words}"))
        }
        Some(exit) if exit.reason == "OOMKilled" => {
            (FindingKind::OutOfMemory, restarted(name, exit, "was killed for using too much memory"))
        }
        Some(exit) if state == "CrashLoopBackOff" || exit.restarts >= RESTARTS_IN_A_LOOP && !pod.ready => {
            (FindingKind::CrashLoop, restarted(name, exit, &format!("ended with exit code {}", exit.code)))
        }
        _ if state == "CrashLoopBackOff" => {
            (FindingKind::CrashLoop, format!("The pod {name} keeps crashing: {words}"))
        }
        _ if state.ends_with("Error") => {
            (FindingKind::CannotStart, format!("The pod {name} can't start: {words}"))
        }
        _ if !pod.ready
            && clock.is_past(Grace::Pod, pod.creation_time())
            && !clock.is_within(Grace::Reaction, pod.ready_changed) =>
        {
            let place = pod
                .node
                .as_ref()
                .map_or("has no node yet".to_owned(), |node| format!("on {node} is not ready"));
            (FindingKind::NotReady, format!("The pod {name} {place}. Its status is {state}."))
        }
        _ => return None,
    };
    Some(Cause::new(kind, owner, message))
}

fn restarted(pod: &str, exit: &Exit, what: &str) -> String {
    let times = text::count(exit.restarts.try_into().unwrap_or_default(), "time");
    format!(
        "The container {} of the pod {pod} {what}. It has been restarted {times}.",
        text::quote(&exit.container)
    )
}
