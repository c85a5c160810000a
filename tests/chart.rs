use anyhow::Result;
use sandbox::{
    Kind, OlmOptions, Sandbox, from_yaml, items,
    kinds::{DEPLOYMENT, POD, POLICY},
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

    // As the README has it: the packaged chart, with no placement of its own.
    let install = format!(
        "helm package '{CHART}'\nhelm install berth berth-*.tgz -n berth --disable-openapi-validation --set policy.mode=Report"
    );
    shell(&sandbox, &install).await?;
    let roles = async || {
        let pods = objects.list(POD, "berth").await?;
        let running = pods.iter().filter(|pod| pod["status"]["phase"] == "Running");
        anyhow::Ok(
            running
                .filter_map(|pod| Some(text(&pod["spec"]["nodeName"]).rsplit_once('-')?.0.to_owned()))
                .collect::<Vec<_>>(),
        )
    };
    becomes(2, || async { Ok(roles().await?.len()) }).await?;
    assert!(roles().await?.iter().all(|role| ["control-plane", "infra", "storage"].contains(&role.as_str())));
    // The first policy is the admin's from then on, through an uninstall and another install.
    let edited =
        objects.patch(&objects.get(POLICY, "", "berth").await?, &json!({"spec": {"priority": 7}})).await?;
    assert_eq!(edited["spec"]["mode"], "Report");
    shell(&sandbox, "helm uninstall berth -n berth").await?;

    let values = json!({"host": "berth.example.com", "nodeSelector": {STORAGE_LABEL: ""}, "tolerations": [infra_toleration()], "policy": {"priority": 1}});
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
    assert_eq!(objects.get(POLICY, "", "berth").await?, edited);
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

#[tokio::test]
async fn an_upgrade_from_a_chart_without_policies_keeps_its_values_and_brings_the_crd() -> Result<()> {
    let sandbox = Sandbox::without_olm().await?;
    let (objects, earlier) =
        (&sandbox.objects, concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/earlier-chart"));
    let helm = async |command: &str| {
        shell(&sandbox, &format!("helm {command} -n berth --disable-openapi-validation")).await
    };
    helm(&format!("install berth '{earlier}' --create-namespace --set host=b.example.com,tlsSecret=own,banner=Hello,tolerations[0].key=own")).await?;
    let read = async |api_version, kind| objects.get(Kind::new(api_version, kind), "berth", "berth").await;
    let cookie = read("v1", "Secret").await?["data"].take();
    let crd = || {
        objects.get(
            Kind::new("apiextensions.k8s.io/v1", "CustomResourceDefinition"),
            "",
            "subscriptionpolicies.berth.console",
        )
    };

    for flag in ["--reuse-values", "--reset-then-reuse-values"] {
        helm(&format!("upgrade berth '{CHART}' {flag}")).await?;
        let pod = read("apps/v1", "Deployment").await?["spec"]["template"]["spec"].take();
        for argument in
            ["--auth=token", "--banner=Hello", "--host=b.example.com", "--host=berth.berth.svc.cluster.local"]
        {
            assert!(items(&pod["containers"][0]["args"]).contains(&json!(argument)), "{argument}: {pod}");
        }
        assert_eq!(
            (&pod["tolerations"], &read("v1", "Secret").await?["data"]),
            (&json!([{"key": "own"}]), &cookie)
        );
        assert_eq!(
            pod["containers"][0]["resources"]["limits"]["memory"].is_string(),
            flag != "--reuse-values"
        );
        crd().await?;
    }
    let ingress = read("networking.k8s.io/v1", "Ingress").await?;
    assert_eq!(ingress["metadata"]["annotations"]["nginx.ingress.kubernetes.io/backend-protocol"], "HTTPS");
    assert_eq!(read("v1", "Service").await?["spec"]["ports"][0]["appProtocol"], "https");

    let oidc = "--set auth.mode=oidc,auth.clientId=b,auth.clientSecret=s,auth.oidc.caConfigMap=ca,auth.oidc.scopes={email,groups}";
    let refusal = helm(&format!("upgrade berth '{CHART}' --reuse-values '{}'", oidc.replace(' ', "=")))
        .await
        .unwrap_err();
    assert!(refusal.to_string().contains("Set auth.oidc.issuer"), "{refusal}");
    helm(&format!(
        "upgrade berth '{CHART}' --reuse-values '{},auth.oidc.issuer=https://localhost'",
        oidc.replace(' ', "=")
    ))
    .await?;
    let pod = read("apps/v1", "Deployment").await?["spec"]["template"]["spec"].take();
    let expected = [
        "--auth=oidc",
        "--client-id=b",
        "--oidc-issuer=https://localhost",
        "--oidc-scopes=email,groups",
        "--oidc-ca=/oidc/ca.crt",
    ];
    assert_eq!(
        (&items(&pod["containers"][0]["args"])[1..6], text(&pod["volumes"][1]["configMap"]["name"])),
        (&expected.map(Value::from)[..], "ca")
    );

    shell(&sandbox, "helm uninstall berth -n berth").await?;
    assert!(crd().await?["metadata"]["deletionTimestamp"].is_null(), "that would delete every policy");
    Ok(())
}
