//! A write is saved, not saved or not known, and holds only for what was confirmed.

use anyhow::Result;
use sandbox::{
    Sandbox, User, hosted, items,
    kinds::{EVENT, NODE_POOL},
    text,
};
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn a_write_with_no_answer_is_read_back_and_otherwise_not_known() -> Result<()> {
    let (sandbox, space) = Space::shared("a>b").await?;
    let proxy = Proxy::start(&sandbox).await?;
    let set = async |flags: &str| {
        let line = format!(
            "set sub a -n {} --request-timeout 2s --kubeconfig {} {flags}",
            space.namespace,
            proxy.kubeconfig.display()
        );
        Berth::run(&sandbox, &line.split(' ').collect::<Vec<_>>()).await
    };

    proxy.spoil("PATCH subscriptions/a", Fault::LateReply, 1);
    let saved = set("-e A=1 --propagate env").await?;
    assert!(saved.code == 0 && saved.out.contains("Saved 2 Subscriptions."), "{saved:?}");

    for (name, fault, code, words) in [
        ("a", Fault::Silence, 4, "It is not known whether the change was made."),
        ("a", Fault::Status(403), 4, "nothing was saved"),
        ("b", Fault::Silence, 1, "b may not have been written"),
    ] {
        proxy.spoil(&format!("PATCH subscriptions/{name}"), fault, 1);
        let ended = set("-e A=2").await?;
        assert!(ended.code == code && ended.err.contains(words), "{ended:?}");
    }

    let berth = Berth::serve(&proxy.kubeconfig, &["--no-controller", "--request-timeout", "2s"]).await?;
    for (fault, is_unknown) in [(Fault::Silence, true), (Fault::Status(403), false)] {
        proxy.spoil("PATCH subscriptions/a", fault, 1);
        assert_eq!(
            berth.patch(&space.url("a", "/config"), &env("A=3")).await?.body["outcomeUnknown"] == true,
            is_unknown
        );
    }
    Ok(())
}

#[tokio::test]
async fn a_confirmation_holds_only_for_the_nodes_that_it_counted() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    sandbox.install_hypershift_crds(false).await?;
    hosted::create(&sandbox.objects, "a", &json!({"spec": {"replicas": 1}})).await?;
    let berth = Berth::api(&sandbox, User::Admin).await?;
    let send = async |query: &str| {
        berth.patch(&pool_url("a", &format!("/placement?{query}")), &tenant_placement("a")).await
    };
    let confirmed = async || {
        anyhow::Ok(format!("confirmed={}", text(&send("dryRun=true").await?.body["confirmationTag"])))
    };

    let for_one = confirmed().await?;
    let pool = Space::at(&sandbox.objects, hosted::NAMESPACE).object(NODE_POOL, "a-workers");
    sandbox.objects.patch(&pool, &json!({"spec": {"replicas": 4}})).await?;
    assert_eq!(send(&for_one).await?.problem(), (409, "The plan has changed"));
    assert_eq!(writes_by_berth(&sandbox)?, [""; 0]);
    assert_eq!(send(&confirmed().await?).await?.body["confirmations"][0]["consent"], "Yes, replace 4 nodes");
    becomes(true, || async {
        Ok(text(&berth.get(&pool_url("a", "")).await?.body["events"][0]["message"]).ends_with(" By admin."))
    })
    .await
}

#[tokio::test]
async fn no_event_holds_a_value_that_admission_quotes() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let space = Space::with(&sandbox.objects, "one", "a>b").await?;
    space.freeze(&["b"]).await?;
    let berth = Berth::with_controller(&sandbox).await?;

    let reply = berth.patch(&space.url("a", "/config"), &passed_on(env("A=hunter2"))).await?;
    assert!(text(&items(&reply.body["changes"])[1]["reason"]).contains("with hunter2"), "{}", reply.body);
    space.event("b", "PropagationFailed").await?;
    let recorded = json!(sandbox.objects.list(EVENT, "one").await?).to_string() + &berth.process.output();
    assert!(!recorded.contains("hunter2"), "{recorded}");
    Ok(())
}
