use anyhow::Result;
use sandbox::{
    Kind, OlmOptions, Sandbox, from_yaml, items,
    kinds::{DEPLOYMENT, POD},
    text,
};
use serde_json::{Value, json};

use crate::support::*;

#[tokio::test]
async fn the_chart_runs_restricted_on_tainted_nodes_and_cannot_read_secrets() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions::default()).await?;
    let (objects, restricted) =
        (&sandbox.objects, json!({"pod-security.kubernetes.io/enforce": "restricted"}));
    objects.ensure(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "berth", "labels": restricted}})).await?;
    let values = json!({"host": "berth.example.com", "nodeSelector": {STORAGE_LABEL: ""}, "tolerations": [infra_toleration()]});
    std::fs::write(sandbox.control_plane.file("values.json"), values.to_string())?;
    let kubeconfig = install_chart(&sandbox, "-f values.json").await?;
    becomes([true; 2], || async {
        Ok(objects
            .list(POD, "berth")
            .await?
            .iter()
            .map(|pod| {
                pod["status"]["phase"] == "Running" && text(&pod["spec"]["nodeName"]).starts_with("storage-")
            })
            .collect::<Vec<_>>())
    })
    .await?;
    assert_eq!(
        objects.get(Kind::new("networking.k8s.io/v1", "Ingress"), "berth", "berth").await?["spec"]["rules"]
            [0]["host"],
        values["host"]
    );
    let questions = [
        "get secrets -n berth",
        "list secrets -A",
        "list configmaps -A",
        "patch deployments -A",
        "patch clusterserviceversions -A",
        "list deployments -A",
    ];
    let script = questions
        .map(|question| format!("oc auth can-i {question} --kubeconfig '{}' || true\n", kubeconfig.display()))
        .concat();
    assert_eq!(shell(&sandbox, &script).await?, "no\nno\nno\nno\nno\nyes\n");

    let secret =
        async || anyhow::Ok(objects.get(Kind::new("v1", "Secret"), "berth", "berth").await?["data"].take());
    let before = secret().await?;
    for flags in ["", "--set controllerOnly=true"] {
        shell(&sandbox, &format!("helm upgrade berth '{CHART}' -n berth -f values.json {flags}")).await?;
        // The container's own arguments, but on loopback.
        let deployment = objects.get(DEPLOYMENT, "berth", "berth").await?;
        let arguments = items(&deployment["spec"]["template"]["spec"]["containers"][0]["args"])
            .iter()
            .map(|it| text(it).replace("0.0.0.0:9000", "127.0.0.1:0"));
        let mut berth = Berth::spawn(Berth::command().args(arguments).env("KUBECONFIG", &kubeconfig))?;
        berth.line_after("the controller is watching").await?;
        assert!(berth.stop(rustix::process::Signal::TERM).await?.success());
        assert!(!flags.is_empty() || secret().await? == before, "an upgrade signs nobody out");
    }

    let openshift = "--api-versions route.openshift.io/v1 --api-versions console.openshift.io/v1 \
                     --set serviceMonitor.enabled=true,alerts.enabled=true,alerts.labels.team=1";
    let rendered =
        shell(&sandbox, &format!("helm template berth '{CHART}' -n berth -f values.json {openshift}"))
            .await?;
    let rendered: Vec<Value> = rendered.split("\n---").map(from_yaml).collect::<Result<_>>()?;
    let of = |kind: &str| rendered.iter().find(|it| it["kind"] == kind).cloned().unwrap_or_default();
    assert_eq!(
        (&of("Route")["spec"]["tls"]["termination"], &of("ConsoleLink")["spec"]["href"], of("Ingress")),
        (&json!("reencrypt"), &json!("https://berth.example.com/"), Value::Null)
    );
    let rules: Value = from_yaml(include_str!("../deploy/berth/alerts/rules.yaml"))?;
    assert_eq!(
        (&of("PrometheusRule")["spec"], &of("PrometheusRule")["metadata"]["labels"]["team"]),
        (&rules, &json!("1"))
    );
    let endpoint = &of("ServiceMonitor")["spec"]["endpoints"][0];
    assert_eq!(
        (&endpoint["port"], text(&endpoint["scheme"])),
        (&of("Service")["spec"]["ports"][0]["name"], "https")
    );
    assert_eq!(
        of("Service")["metadata"]["annotations"]["service.beta.openshift.io/serving-cert-secret-name"],
        of("Deployment")["spec"]["template"]["spec"]["volumes"][0]["secret"]["secretName"].as_str().unwrap()
    );
    Ok(())
}
