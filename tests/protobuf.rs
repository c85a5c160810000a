//! What Berth reads from the API server's protobuf is what it reads from its JSON.

use std::fmt::Debug;

use anyhow::{Result, ensure};
use axum::http::{Request, header};
use kube::{Client, Config, config::Kubeconfig};
use rand::{Rng, SeedableRng, rngs::StdRng};
use sandbox::{Kind, Sandbox, User, from_yaml, items, kinds::POD, text};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use shared::objects::{
    ComponentPod, Node, Pod, WorkloadPod,
    protobuf::{DecodeError, FromProtobuf, ListReader, MEDIA_TYPE, status_message},
};

use crate::support::*;

async fn in_protobuf(sandbox: &Sandbox, user: User, path: &str) -> Result<Vec<u8>> {
    let kubeconfig = Kubeconfig::read_from(sandbox.control_plane.kubeconfig(user))?;
    let mut config = Config::from_custom_kubeconfig(kubeconfig, &Default::default()).await?;
    config.proxy_url = None;
    let request = Request::get(path).header(header::ACCEPT, MEDIA_TYPE).body(Vec::new().into())?;
    let reply = Client::try_from(config)?.send(request).await?;
    Ok(reply.into_body().collect_bytes().await?.into())
}

/// With the list's version.
fn items_of(list: &[u8], chunk: usize) -> Result<(Vec<Vec<u8>>, String), DecodeError> {
    let (mut reader, mut items) = (ListReader::default(), Vec::new());
    list.chunks(chunk).try_for_each(|chunk| reader.push(chunk, |item| items.push(item.to_vec())))?;
    Ok((items, reader.finish()?))
}

async fn reads_alike<T: FromProtobuf + DeserializeOwned + PartialEq + Debug>(
    sandbox: &Sandbox,
    path: &str,
    count: usize,
) -> Result<()> {
    let json: Value = serde_json::from_str(&sandbox.objects.read_raw(path).await?)?;
    let version = text(&json["metadata"]["resourceVersion"]);
    let exact = format!("{path}?resourceVersion={version}&resourceVersionMatch=Exact");
    let (decoded, decoded_version) = items_of(&in_protobuf(sandbox, User::Admin, &exact).await?, usize::MAX)?;
    assert_eq!(
        (decoded.len(), items(&json["items"]).len(), decoded_version.as_str()),
        (count, count, version)
    );
    for (item, json) in decoded.iter().zip(items(&json["items"])) {
        assert_eq!(T::from_protobuf(item), Ok(T::deserialize(json)?));
    }
    Ok(())
}

#[tokio::test]
async fn pods_and_nodes_are_read_alike_from_protobuf_and_json() -> Result<()> {
    let sandbox = Sandbox::without_olm().await?;
    let (objects, pods) = (&sandbox.objects, "/api/v1/namespaces/here/pods");
    let space = Space::with(objects, "here", "").await?;
    objects.ensure(&space.object(Kind::new("v1", "ServiceAccount"), "default")).await?;
    reads_alike::<Pod>(&sandbox, pods, 0).await?;
    for mut object in from_yaml::<Vec<Value>>(include_str!("protobuf.yaml"))? {
        if object["kind"] == "Pod" {
            object["metadata"]["namespace"] = "here".into();
        }
        objects.ensure(&object).await?;
    }
    objects.delete(POD, "here", "terminating").await?;
    reads_alike::<Pod>(&sandbox, pods, 7).await?;
    reads_alike::<ComponentPod>(&sandbox, pods, 7).await?;
    reads_alike::<WorkloadPod>(&sandbox, pods, 7).await?;
    reads_alike::<Node>(&sandbox, "/api/v1/nodes", 2).await?;

    let list = in_protobuf(&sandbox, User::Admin, pods).await?;
    survives_any_chunks_and_any_damage(&list)?;

    let mut late = space.object(POD, "late");
    late["spec"] = json!({"containers": [{"name": "main", "image": "example.com/main"}]});
    late["status"] = json!({"conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": "9999-12-31T23:59:59Z"}]});
    objects.ensure(&late).await?;
    let (all, _) = items_of(&in_protobuf(&sandbox, User::Admin, pods).await?, usize::MAX)?;
    let unreadable: Vec<_> = all.iter().filter_map(|item| Pod::from_protobuf(item).err()).collect();
    assert!(matches!(&unreadable[..], [only] if only.is_named::<Pod>("here", "late")), "{unreadable:?}");

    let refusal = status_message(&in_protobuf(&sandbox, User::Guest, pods).await?)?;
    assert!(refusal.starts_with("pods is forbidden"), "{refusal}");
    Ok(())
}

fn survives_any_chunks_and_any_damage(list: &[u8]) -> Result<()> {
    let whole = items_of(list, usize::MAX)?;
    for chunk in [1, 2, 3, 7, 100, 1000] {
        assert_eq!(items_of(list, chunk)?, whole, "in chunks of {chunk}");
    }
    // A list that is cut short must never pass for one with fewer pods.
    for length in 0..list.len() {
        let read = items_of(&list[..length], usize::MAX);
        ensure!(
            read == Err(DecodeError::Truncated) || read.as_ref() == Ok(&whole),
            "cut after {length} bytes"
        );
    }
    assert_eq!(items_of(br#"{"items": []}"#, usize::MAX), Err(DecodeError::Malformed));
    let (mut random, mut noticed) = (StdRng::seed_from_u64(1), 0);
    for _ in 0..1000 {
        let mut damaged = list.to_vec();
        damaged[random.random_range(..list.len())] = random.random();
        let read = items_of(&damaged, 500);
        noticed +=
            usize::from(!read.is_ok_and(|(all, _)| all.iter().all(|it| Pod::from_protobuf(it).is_ok())));
    }
    assert!(noticed > 0, "the damage never reached the decoder");
    Ok(())
}
