//! "Applied" against the real API server, which respells quantities and fills in defaults.

use anyhow::Result;
use sandbox::kinds::DEPLOYMENT;
use serde_json::{Value, json};
use shared::{
    config::Config,
    drift::differing_fields,
    json::without_nulls,
    merge,
    objects::{Csv, Deployment},
};

use crate::support::*;

const CONFIGS: usize = 250;

impl Dice {
    fn bytes(&mut self) -> Value {
        self.one(&["1024Mi", "0.5Gi", "1000M", "1e9", "1500k", "2147483648", "1.5Ti"]).into()
    }

    fn resource_field(&mut self) -> Value {
        let (resource, divisors) =
            self.one(&[("limits.cpu", ["1", "1000m", "1m"]), ("requests.memory", ["1", "1024Ki", "1000k"])]);
        json!({"containerName": "m", "resource": resource, "divisor": self.maybe(0.7, |dice| dice.one(&divisors).into())})
    }

    fn variable(&mut self) -> Value {
        let optional = self.maybe(0.6, |dice| dice.one(&[true, false]).into());
        let sources = [
            json!({"fieldRef": {"fieldPath": "metadata.name", "apiVersion": self.maybe(0.5, |_| "v1".into())}}),
            json!({"resourceFieldRef": self.resource_field()}),
            json!({"secretKeyRef": {"name": "s", "key": "k", "optional": optional}}),
        ];
        let name = self.one(&["A", "B", "C", "HTTP_PROXY"]);
        let variables = [
            json!({"name": name, "value": self.one(&["", "1"])}),
            json!({"name": name, "valueFrom": self.one(&sources)}),
        ];
        self.one(&variables)
    }

    fn volume(&mut self) -> Value {
        let (mode, size) = (self.maybe(0.6, |dice| dice.one(&[0, 256, 420]).into()), self.bytes());
        let claim = json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": size}}, "volumeMode": self.maybe(0.4, |dice| dice.one(&["Filesystem", "Block"]).into())});
        let items = json!([{"path": "p", "resourceFieldRef": self.resource_field()}, {"path": "q", "fieldRef": {"fieldPath": "metadata.name"}}]);
        let sources = [
            json!({}),
            json!({"emptyDir": {"sizeLimit": size, "medium": self.one(&["", "Memory"])}}),
            json!({"secret": {"secretName": "s", "defaultMode": mode, "items": []}}),
            json!({"configMap": {"name": "c", "defaultMode": mode, "optional": false}}),
            json!({"hostPath": {"path": "/p"}}),
            json!({"persistentVolumeClaim": {"claimName": "c", "readOnly": false}}),
            json!({"downwardAPI": {"items": items}}),
            json!({"projected": {"sources": [{"serviceAccountToken": {"path": "t"}}, {"downwardAPI": {"items": items}}]}}),
            json!({"ephemeral": {"volumeClaimTemplate": {"metadata": self.maybe(0.4, |dice| dice.one(&[json!({"labels": {}}), json!({"labels": {"a": "b"}})])), "spec": claim}}}),
            json!({"csi": {"driver": "example.com", "volumeAttributes": {}}}),
            json!({"iscsi": {"targetPortal": "t:1", "iqn": "iqn.2030-01.com.example:x", "lun": 0, "chapAuthSession": false}}),
            json!({"rbd": {"monitors": ["m"], "image": "i"}}),
            json!({"azureDisk": {"diskName": "d", "diskURI": "https://example.com/d"}}),
            json!({"scaleIO": {"gateway": "g", "system": "s", "volumeName": "v", "secretRef": {"name": "s"}}}),
            json!({"gcePersistentDisk": {"pdName": "d", "partition": 0}}),
        ];
        self.one(&sources)
    }

    fn config(&mut self) -> Value {
        let mut volumes = self.some(3, Self::volume);
        volumes.iter_mut().zip(0..).for_each(|(volume, at)| volume["name"] = format!("v{at}").into());
        let mounts: Vec<Value> = volumes.iter().map(|it| json!({"name": it["name"], "mountPath": format!("/{}", sandbox::text(&it["name"])), "readOnly": false, "subPath": ""})).collect();
        let term = json!({"topologyKey": "zone", "namespaces": [], "namespaceSelector": self.maybe(0.5, |_| json!({})), "labelSelector": {"matchLabels": self.one(&[json!({}), json!({"a": ""})])}});
        let amounts = json!({"cpu": self.one(&[json!("1000m"), json!("0.1"), json!("100u"), json!(2)]), "memory": self.bytes()});
        without_nulls(&json!({
            "env": self.some(3, Self::variable),
            "envFrom": self.some(2, |dice| json!({"prefix": dice.one(&["", "P_"]), "configMapRef": {"name": "c", "optional": dice.one(&[true, false])}})),
            "tolerations": self.some(2, |dice| json!({"key": "k", "operator": dice.one(&["", "Equal", "Exists"]), "value": "", "effect": "NoExecute", "tolerationSeconds": dice.maybe(0.5, |dice| dice.one(&[0, 60]).into())})),
            "nodeSelector": self.maybe(0.5, |dice| dice.one(&[json!({}), json!({"role": ""})])),
            "affinity": self.maybe(0.5, |_| json!({"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}})),
            "resources": self.maybe(0.6, |dice| json!({dice.one(&["requests", "limits"]): amounts})),
            "annotations": self.maybe(0.3, |dice| json!({"team": dice.one(&["", "x"])})),
            "volumes": volumes,
            "volumeMounts": mounts,
        }))
    }
}

#[tokio::test]
async fn every_valid_config_is_applied_once_stored_and_no_other_is() -> Result<()> {
    let ((_sandbox, space), mut dice) = (Space::shared("").await?, Dice::seeded(13));
    let whole = space.csv("a", &[]);
    let csv: Csv = serde_json::from_value(whole.clone())?;
    let differing = |config: &Value, stored: &Value| -> Result<_> {
        let (config, deployment): (Config, Deployment) =
            (serde_json::from_value(config.clone())?, serde_json::from_value(stored.clone())?);
        Ok(differing_fields(
            &csv,
            csv.deployments[0].template.as_ref().unwrap(),
            &config.typed().unwrap(),
            &deployment,
        ))
    };
    for at in 0..CONFIGS {
        let mut config = dice.config();
        let mut deployment = merge::deployments(&whole, &serde_json::from_value(config.clone())?).remove(0);
        deployment["metadata"] = space.object(DEPLOYMENT, &format!("a-{at}"))["metadata"].take();
        deployment["metadata"]["labels"] = json!({"olm.owner": "a.v1"});
        let stored = space.objects.as_manager("olm").create(&deployment).await?;
        assert_eq!(differing(&config, &stored)?, [""; 0], "{config}\n{}", stored["spec"]);

        // As a reloader or a mesh does, and OLM leaves.
        let added = json!({"metadata": {"annotations": {"other/hash": "1"}}, "spec": {"nodeSelector": {"other": "1"}}});
        let touched =
            space.objects.as_manager("other").patch(&stored, &json!({"spec": {"template": added}})).await?;
        assert_eq!(differing(&config, &touched)?, [""; 0], "{config}\n{}", touched["spec"]);

        config["volumes"].as_array_mut().unwrap().push(json!({"name": "more"}));
        config["nodeSelector"]["more"] = "1".into();
        assert_eq!(differing(&config, &touched)?, ["nodeSelector", "volumes"]);
    }
    Ok(())
}
