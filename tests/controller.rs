//! Propagation by annotation alone.

use anyhow::{Result, ensure};
use rustix::process::Signal;
use sandbox::{
    Sandbox, User, eventually,
    kinds::{CSV, SUBSCRIPTION},
    text,
};
use serde_json::{Value, json};

use crate::support::*;

/// Returns once the controller has planned `space` with everything that happened before in
/// sight: a watch keeps order, and one pass covers a whole namespace.
async fn let_the_controller_pass(space: &Space, mark: &str) -> Result<()> {
    space.offer("probe", selector(mark)).await?;
    space.config_becomes("probed", selector(mark)).await
}

#[tokio::test]
async fn children_that_appear_later_are_placed_and_nothing_is_written_at_rest() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let space = Space::with(&sandbox.objects, "one", "probe>probed unannotated>its-child").await?;
    space.configure("unannotated", selector("own")).await?;
    space.install("a", &["late"]).await?;
    space.offer("a", selector("x")).await?;
    let _berth = Berth::controller(&sandbox).await?;

    space.install("late", &["later"]).await?;
    space.install("later", &[]).await?;
    space.config_becomes("later", selector("x")).await?;
    space.event("later", "ConfigPropagated").await?;
    sandbox.objects.delete(SUBSCRIPTION, "one", "later").await?;
    space.install("later", &[]).await?;
    space.config_becomes("later", selector("x")).await?;
    let_the_controller_pass(&space, "before").await?;

    let before = calls_by_berth(&sandbox)?.len();
    for name in ["a", "late", "later", "unannotated", "its-child"] {
        sandbox
            .objects
            .patch_status(&space.object(SUBSCRIPTION, name), &json!({"status": {"state": "AtLatestKnown"}}))
            .await?;
        sandbox
            .objects
            .patch_status(&space.object(CSV, &format!("{name}.v1")), &json!({"status": {"message": "fine"}}))
            .await?;
    }
    let_the_controller_pass(&space, "after").await?;
    let since: Vec<_> = calls_by_berth(&sandbox)?
        .split_off(before)
        .into_iter()
        .filter(|call| !call.name.starts_with("probed"))
        .collect();
    assert_eq!(since, [], "no write, and no list either");
    assert_eq!(space.config("its-child").await?, Value::Null);
    Ok(())
}

#[tokio::test]
async fn conflicts_doubts_and_orphans_are_reported_and_remove_nothing() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let space = Space::with(&sandbox.objects, "one", "a>c b>c").await?;
    let _berth = Berth::controller(&sandbox).await?;
    space.offer("a", selector("x")).await?;
    space.config_becomes("c", selector("x")).await?;

    space.offer("b", selector("y")).await?;
    assert_eq!(
        space.event("c", "PropagationConflict").await?,
        "a and b disagree about the node selector, so it stays as it is."
    );
    space.annotate("a", PROPAGATE, "nodeSelecter").await?;
    assert!(space.event("c", "PropagationHeld").await?.contains("\"nodeSelecter\" is not one of"));
    sandbox.objects.delete(SUBSCRIPTION, "one", "a").await?;
    assert_eq!(space.event("c", "EntryOrphaned").await?, "The node selector came from a, which was deleted.");
    assert_eq!(writes_by_berth(&sandbox)?, ["subscriptions c"]);

    space.annotate("c", "berth.console/inherit", "false").await?;
    space.config_becomes("c", Value::Null).await
}

#[tokio::test]
async fn a_controller_killed_midway_is_finished_by_the_next() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let children: Vec<String> = (0..30).map(|index| format!("c{index}")).collect();
    let space = Space::with(
        &sandbox.objects,
        "one",
        &children.iter().map(|child| format!("a>{child} ")).collect::<String>(),
    )
    .await?;
    let with =
        |keys: &[&str]| json!({"tolerations": keys.iter().map(|key| toleration(key)).collect::<Vec<_>>()});
    for child in &children {
        space.configure(child, with(&["own"])).await?;
    }
    // However late the kill comes, these are still to be done.
    space.freeze(&["c7", "c23"]).await?;

    let mut berth = Berth::controller(&sandbox).await?;
    space.offer("a", with(&["first", "kept"])).await?;
    berth.line_after("outcome=\"done\"").await?;
    berth.stop(Signal::KILL).await?;
    assert_eq!(space.config("c7").await?, with(&["own"]));

    space.thaw("c7").await?;
    space.configure("a", with(&["kept", "second"])).await?;
    let _next = Berth::controller(&sandbox).await?;
    for child in &children {
        space.config_becomes(child, with(&["own", "kept", "second"])).await?;
    }
    space.annotate("a", PROPAGATE, "none").await?;
    for child in &children {
        space.config_becomes(child, with(&["own"])).await?;
        assert_eq!(space.annotation(child, INHERITED).await?, Value::Null);
    }
    Ok(())
}

#[tokio::test]
async fn a_child_that_admission_refuses_is_tried_again_unprompted() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let space = Space::with(&sandbox.objects, "one", "a>b").await?;
    space.freeze(&["b"]).await?;
    let _berth = Berth::controller(&sandbox).await?;
    space.offer("a", selector("x")).await?;
    assert!(space.event("b", "PropagationFailed").await?.contains("frozen for the audit"));
    space.thaw("b").await?;
    space.config_becomes("b", selector("x")).await
}

#[tokio::test]
async fn a_rival_manager_is_named_and_left_alone() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let space = Space::with(&sandbox.objects, "one", "a>b a>peaceful probe>probed").await?;
    let rival = Space::at(&sandbox.objects.as_manager("argocd-controller"), "one");
    let theirs = json!({"tolerations": [toleration("from-git")]});
    rival.configure("b", theirs.clone()).await?;
    let _controller = Berth::controller(&sandbox).await?;

    space.offer("a", json!({"tolerations": [toleration("k")]})).await?;
    for _ in 0..3 {
        space.config_becomes("b", json!({"tolerations": [toleration("from-git"), toleration("k")]})).await?;
        rival.configure("b", theirs.clone()).await?;
    }
    let message = space.event("b", "RivalManager").await?;
    assert!(message.starts_with("argocd-controller undid the change to tolerations 3 times"), "{message}");
    let_the_controller_pass(&space, "x").await?;
    assert_eq!(space.config("b").await?, theirs);
    assert_eq!(writes_by_berth(&sandbox)?.iter().filter(|write| *write == "subscriptions b").count(), 3);

    // The console learns of it although the controller is another process.
    let console = Berth::api(&sandbox, User::Admin).await?;
    eventually("the tree to show the rival", || async {
        let row = console.get(&space.url("a", "")).await?.body["tree"][1].take();
        ensure!(row["notes"][0]["kind"] == "rival" && text(&row["notes"][0]["message"]) == message, "{row}");
        Ok(())
    })
    .await
}

#[tokio::test]
async fn the_controller_leaves_a_saves_children_to_the_save() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let space = Space::with(&sandbox.objects, "one", "a>b a>c").await?;
    let elsewhere = Space::with(&sandbox.objects, "two", "a>b").await?;
    let proxy = Proxy::start(&sandbox).await?;
    let berth = Berth::serve(&proxy.kubeconfig, &["--request-timeout", "10s"]).await?;
    berth.line_after("the controller is watching").await?;

    proxy.spoil("PATCH namespaces/one/subscriptions/b", Fault::Silence, 1);
    let (url, body) = (space.url("a", "/config"), passed_on(selector("x")));
    let meanwhile = async {
        space.config_becomes("c", selector("x")).await?;
        // Its watch has told it of the save before it tells of this.
        elsewhere.offer("a", selector("y")).await?;
        elsewhere.config_becomes("b", selector("y")).await?;
        space.config("b").await
    };
    assert_eq!(tokio::try_join!(berth.patch(&url, &body), meanwhile)?.1, serde_json::Value::Null);
    space.config_becomes("b", selector("x")).await
}
