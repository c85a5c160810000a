//! What-ifs against the real scheduler, taint eviction and DaemonSet controllers.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use rand::Rng;
use sandbox::{
    Kind, Objects, Sandbox, User, eventually, items,
    kinds::{NODE, POD},
    text,
};
use serde_json::{Value, json};
use shared::json::without_nulls;

use crate::{fit::create_all, support::*};

const CASES: usize = 16;
const KINDS: [&str; 7] = ["Deployment", "Deployment", "StatefulSet", "DaemonSet", "Pod", "Pod", "Pod"];
const KEYS: [&str; 2] = ["a", "example.com/b"];
const SOON: i64 = 2;
const LATE: i64 = 3600;

/// The nodes and workloads of a case share a label, which keeps the cases apart.
impl Dice {
    fn case_node(&mut self, case: usize, at: usize) -> Value {
        let labels =
            json!({"case": case.to_string(), "at": at.to_string(), "zone": self.one(&["x", "x", "y"])});
        let taints =
            self.maybe(0.15, |dice| json!([{"key": dice.one(&KEYS), "value": "1", "effect": "NoSchedule"}]));
        let room = json!({"cpu": "4", "memory": "8Gi", "pods": "50"});
        without_nulls(&json!({
            "apiVersion": "v1", "kind": "Node", "metadata": {"name": format!("case-{case}-{at}"), "labels": labels},
            "spec": {"taints": taints}, "status": {"allocatable": room, "capacity": room},
        }))
    }

    fn case_workload(&mut self, case: usize, at: usize, kind: &str) -> Value {
        // A controller's pod that may stay for no time would be created and evicted without end.
        let times = if kind == "Pod" { [0, SOON, LATE] } else { [SOON, LATE, LATE] };
        let tolerations: Vec<Value> = (0..self.rng.random_range(0..=3))
            .map(|_| {
                let effect = self.one(&["", "NoSchedule", "NoExecute", "NoExecute"]);
                let seconds = self.maybe(if effect == "NoExecute" { 0.7 } else { 0.0 }, |dice| dice.one(&times).into());
                json!({"key": self.one(&KEYS), "operator": "Exists", "effect": effect, "tolerationSeconds": seconds})
            })
            .collect();
        let term = json!({"matchExpressions": [{"key": "zone", "operator": self.one(&["In", "NotIn"]), "values": ["y"]}]});
        let required =
            json!({"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}});
        let pod = json!({
            "nodeSelector": {"case": case.to_string(), "zone": self.maybe(0.3, |_| "x".into())},
            "affinity": self.maybe(0.25, |_| json!({"nodeAffinity": required})),
            "tolerations": tolerations,
            "terminationGracePeriodSeconds": 0,
            "containers": [{"name": "m", "image": "none"}],
        });
        let name = format!("case-{case}-{at}");
        let metadata = json!({"name": name, "namespace": "default", "labels": {"app": name}});
        let template = json!({"metadata": {"labels": {"app": name}}, "spec": pod});
        without_nulls(&match kind {
            "Pod" => json!({"apiVersion": "v1", "kind": kind, "metadata": metadata, "spec": pod}),
            _ => {
                json!({"apiVersion": "apps/v1", "kind": kind, "metadata": metadata, "spec": {"selector": {"matchLabels": {"app": name}}, "template": template}})
            }
        })
    }

    /// As a query. Each kind of change comes up in turn.
    fn case_change(&mut self, case: usize) -> String {
        let nodes = self.one(&[
            format!("selector=case={case}"),
            format!("selector=case={case}"),
            format!("nodes=case-{case}-0"),
        ]);
        let key = self.one(&KEYS);
        let change = match case % 8 {
            0 => format!("taint={key}=2:NoSchedule"),
            1 => self.one(&["label=zone-", "label=zone=y"]).to_owned(),
            2 => "cordon=true".to_owned(),
            3 => "remove=true".to_owned(),
            4 => "taint=a:NoExecute,example.com/b=1:NoExecute".to_owned(),
            5 => "taint=a:NoExecute,example.com/b-&label=zone=y".to_owned(),
            _ => format!("taint={key}=1:NoExecute"),
        };
        format!("{nodes}&{change}")
    }
}

/// On the node that every change touches. The scheduler's random choices could otherwise leave a time untried.
fn pod_that_stays_for(case: usize, seconds: i64) -> Value {
    let name = format!("case-{case}-stays-{seconds}");
    json!({
        "apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "namespace": "default", "labels": {"app": name}},
        "spec": {
            "nodeSelector": {"case": case.to_string(), "at": "0"},
            "tolerations": [
                {"operator": "Exists", "effect": "NoSchedule"},
                {"operator": "Exists", "effect": "NoExecute", "tolerationSeconds": seconds},
            ],
            "terminationGracePeriodSeconds": 0,
            "containers": [{"name": "m", "image": "none"}],
        },
    })
}

/// Each workload's pods, less those on nodes that are gone. Waits until the scheduler has judged them all.
async fn judged_pods(
    objects: &Objects,
    workloads: &[Value],
    except: &BTreeSet<String>,
) -> Result<BTreeMap<String, Vec<Value>>> {
    eventually("the scheduler to judge every pod", || async {
        let (daemons, nodes) = (
            objects.list(Kind::new("apps/v1", "DaemonSet"), "default").await?,
            objects.list(NODE, "").await?,
        );
        let mut by_workload: BTreeMap<String, Vec<Value>> = BTreeMap::new();
        for pod in objects.list(POD, "default").await? {
            let node = &pod["spec"]["nodeName"];
            ensure!(items(&pod["status"]["conditions"]).iter().any(|it| it["type"] == "PodScheduled"));
            if !except.contains(text(&pod["metadata"]["uid"]))
                && (node.is_null() || nodes.iter().any(|it| it["metadata"]["name"] == *node))
            {
                by_workload.entry(text(&pod["metadata"]["labels"]["app"]).to_owned()).or_default().push(pod);
            }
        }
        let count = |it: &Value| by_workload.get(text(&it["metadata"]["name"])).map_or(0, Vec::len);
        ensure!(
            workloads
                .iter()
                .all(|it| it["kind"] != "Deployment" && it["kind"] != "StatefulSet" || count(it) > 0)
        );
        ensure!(daemons.iter().all(|it| it["status"]["observedGeneration"] == 1
            && it["status"]["desiredNumberScheduled"] == count(it)));
        Ok(by_workload)
    })
    .await
}

fn nodes_of(pods: Option<&Vec<Value>>) -> BTreeSet<&str> {
    pods.into_iter().flatten().filter_map(|pod| pod["spec"]["nodeName"].as_str()).collect()
}

#[tokio::test]
async fn seeded_changes_evict_strand_and_uncover_what_was_predicted() -> Result<()> {
    let mut sandbox = Sandbox::without_olm().await?;
    let (objects, mut dice) = (sandbox.objects.clone(), Dice::seeded(18));
    let (mut nodes, mut workloads) = (Vec::new(), Vec::new());
    for case in 0..CASES {
        nodes.extend((0..2).map(|at| dice.case_node(case, at)));
        workloads.extend(KINDS.iter().enumerate().map(|(at, kind)| dice.case_workload(case, at, kind)));
        workloads.extend([SOON, LATE].map(|seconds| pod_that_stays_for(case, seconds)));
    }
    objects
        .ensure(&Space::at(&objects, "default").object(Kind::new("v1", "ServiceAccount"), "default"))
        .await?;
    create_all(&objects, &[nodes, workloads.clone()].concat()).await?;
    sandbox.control_plane.start_workload_controllers()?;
    let before = judged_pods(&objects, &workloads, &BTreeSet::new()).await?;

    let (berth, mut answers) = (Berth::api(&sandbox, User::Admin).await?, Vec::new());
    for case in 0..CASES {
        let reply = berth.get(&format!("/api/v1/what-if?{}", dice.case_change(case))).await?;
        assert_eq!(reply.status, 200, "{}", reply.body);
        answers.push(reply.body);
    }
    the_command_agrees_and_refuses_what_it_cannot_answer(&sandbox, &berth).await?;
    let listed = |list: &'static str| answers.iter().flat_map(move |answer| items(&answer[list]));
    let names = |all: &mut dyn Iterator<Item = &Value>| {
        all.map(|it| text(&it["name"]).to_owned()).collect::<BTreeSet<_>>()
    };
    let affected = || ["stranded", "rescheduled", "uncovered"].into_iter().flat_map(listed);
    for (member, value) in [
        ("evicted", json!(true)),
        ("evicted", json!(false)),
        ("evictedAfterSeconds", json!(SOON)),
        ("evictedAfterSeconds", json!(LATE)),
    ] {
        assert!(
            affected().filter(|it| it[member] == value).count() >= 2,
            "{member} is {value} in several cases"
        );
    }

    // A drain refuses bare pods unless it is forced.
    let oc = "oc() { [ $1 = adm ] && shift; if [ $1 = drain ]; then kubectl \"$@\" --force; else kubectl \"$@\"; fi; }";
    shell(&sandbox, &[oc].into_iter().chain(listed("commands").map(text)).collect::<Vec<_>>().join("\n"))
        .await?;
    let evicted =
        names(&mut affected().filter(|it| it["evicted"] == true || it["evictedAfterSeconds"] == SOON));
    becomes(evicted.clone(), || async {
        let (left, nodes) = (objects.list(POD, "default").await?, objects.list(NODE, "").await?);
        let is_gone = |pod: &Value| {
            let node = &pod["spec"]["nodeName"];
            node.is_string()
                && (left.iter().all(|it| it["metadata"]["uid"] != pod["metadata"]["uid"])
                    || nodes.iter().all(|it| it["metadata"]["name"] != *node))
        };
        Ok(before
            .iter()
            .filter(|(_, pods)| pods.iter().any(is_gone))
            .map(|(name, _)| name.clone())
            .collect::<BTreeSet<_>>())
    })
    .await?;

    // Every pod restarts. An evicted bare pod has nobody to create it again.
    shell(&sandbox, "oc delete pods --all --wait=false").await?;
    let is_back = |it: &&Value| it["kind"] == "Pod" && !evicted.contains(text(&it["metadata"]["name"]));
    create_all(&objects, &workloads.iter().filter(is_back).cloned().collect::<Vec<_>>()).await?;
    // The test doesn't wait an hour to see these go.
    let stranded =
        names(&mut listed("stranded").filter(|it| it["kind"] != "Pod" || it["evictedAfterSeconds"] != LATE));
    let late = &names(&mut listed("stranded")) - &stranded;
    let old = before.values().flatten().map(|pod| text(&pod["metadata"]["uid"]).to_owned()).collect();
    let lost_nodes = listed("uncovered").flat_map(|it| {
        items(&it["nodes"]).iter().map(|node| format!("{} on {}", text(&it["name"]), text(node)))
    });
    becomes((stranded, lost_nodes.collect::<BTreeSet<_>>()), || async {
        let after = judged_pods(&objects, &workloads, &old).await?;
        let (mut stranded, mut uncovered) = (BTreeSet::new(), BTreeSet::new());
        for workload in &workloads {
            let name = text(&workload["metadata"]["name"]);
            let (had, has) = (nodes_of(before.get(name)), nodes_of(after.get(name)));
            match workload["kind"] == "DaemonSet" {
                true => uncovered.extend(had.difference(&has).map(|node| format!("{name} on {node}"))),
                false => stranded.extend((!had.is_empty() && has.is_empty()).then(|| name.to_owned())),
            }
        }
        Ok((&stranded - &late, uncovered))
    })
    .await
}

async fn the_command_agrees_and_refuses_what_it_cannot_answer(
    sandbox: &Sandbox,
    berth: &Berth,
) -> Result<()> {
    let what_if = async |words: &str| {
        Berth::run(sandbox, &Vec::from_iter(["what-if"].into_iter().chain(words.split(' ')))).await
    };
    let ended = what_if("-l case=0 --taint new=1:noexecute -o json").await?;
    let answer = berth.get("/api/v1/what-if?selector=case=0&taint=new=1:NoExecute").await?.body;
    assert_eq!((ended.code, serde_json::from_str::<Value>(&ended.out)?), (1, answer.clone()));
    assert_eq!(
        (&answer["stranded"][0]["evicted"], &answer["stranded"][0]["fix"]),
        (&json!(true), &Value::Null)
    );
    for (words, code, said) in [
        ("node/case-0-0 --label harmless=yes", 0, "oc label nodes case-0-0 'harmless=yes' --overwrite"),
        ("case-0-0 --taint new", 2, "has no effect"),
        ("case-0-0", 2, "Say what to try"),
        ("--cordon", 2, "Choose some nodes"),
        ("missing --cordon", 4, "There is no node missing."),
        ("-l case=none --cordon", 4, "matches no node"),
    ] {
        let ended = what_if(words).await?;
        assert!(
            ended.code == code && format!("{}{}", ended.out, ended.err).contains(said),
            "{words}: {ended:?}"
        );
    }
    assert_eq!(berth.get("/api/v1/what-if?nodes=case-0-0&cordon=true&tiant=a:NoExecute").await?.status, 400);
    assert_eq!(
        berth.get("/api/v1/what-if?nodes=case-0-0&taint=a").await?.body["errors"][0]["field"],
        "taint"
    );

    // Somebody who sees the nodes and only some pods gets no answer. One who sees all pods is told what is missing.
    let (guest, url) =
        (Berth::api(sandbox, User::Guest).await?, "/api/v1/what-if?selector=case=0&taint=new=1:NoExecute");
    let grant = async |kind: &str| {
        shell(sandbox, &format!("oc create clusterrole {kind} --verb list --resource {kind}; oc create clusterrolebinding {kind} --clusterrole {kind} --user guest")).await
    };
    grant("nodes").await?;
    becomes("You may not list Pods across all namespaces.", || async {
        Ok(guest.get(url).await?.body["detail"].take())
    })
    .await?;
    grant("pods").await?;
    becomes(answer["stranded"].clone(), || async { Ok(guest.get(url).await?.body["stranded"].take()) })
        .await?;
    assert!(text(&guest.get(url).await?.body["notices"][0]["detail"]).contains("daemonsets"));
    assert_eq!(writes_by_berth(sandbox)?, Vec::<String>::new());
    Ok(())
}
