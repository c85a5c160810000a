//! Logging in through a real OIDC provider, and through the stand-in for OpenShift's OAuth server.

use std::{collections::HashMap, fs};

use anyhow::Result;
use base64::{Engine, prelude::BASE64_STANDARD};
use reqwest::{Method, Url};
use rustix::process::Signal;
use sandbox::{Kind, OAuthServer, OidcProvider, Sandbox, User, items, kinds::DEPLOYMENT, text};
use serde_json::json;

use crate::support::*;

const SIGN_IN: &str = "/api/v1/sign-in";
const RENEWAL: &str = "/api/v1/sign-in/renewal";
const ANY_PORT: &str = "127.0.0.1:0";

#[track_caller]
fn assert_refused(reply: &Reply, status: u16, words: &str) {
    assert!(reply.status == status && text(&reply.body).contains(words), "{}: {}", reply.status, reply.body);
    assert_eq!((reply.header("location"), reply.header("set-cookie")), ("", ""));
}

#[tokio::test]
async fn an_oidc_login_holds_on_any_replica_and_every_bad_one_gets_a_message() -> Result<()> {
    let mut provider = OidcProvider::start().await?;
    let (sandbox, ca) =
        (Sandbox::from_scratch(Some(&provider)).await?, fs::read_to_string(provider.ca_file())?);
    let (mut one, two) =
        (with_oidc(&sandbox, &provider, ANY_PORT).await?, with_oidc(&sandbox, &provider, ANY_PORT).await?);
    let mut ann = CookieClient::new(&ca);
    assert_eq!(ann.get(&one, SIGN_IN).await?.body, json!({"byToken": true, "byProvider": true}));

    let asked = |reply: Reply| -> HashMap<String, String> {
        Url::parse(reply.header("location")).unwrap().query_pairs().into_owned().collect()
    };
    let first = asked(ann.get(&one, "/auth/login").await?);
    assert_eq!([&first["code_challenge_method"], &first["prompt"]], ["S256", "consent"]);
    for _ in 0..6 {
        let next = asked(ann.get(&one, "/auth/login").await?);
        assert!(["state", "nonce", "code_challenge"].iter().all(|name| first[*name] != next[*name]));
    }
    assert_eq!(ann.cookies.len(), 4, "unfinished logins don't pile up");

    // Begun on one replica, which restarts, and finished on the other.
    let callback = ann.authorize(&one, "?return=%2Fpolicies%3Fa%3Db", Some("ann+groups")).await?;
    let mut copied = ann.clone();
    one.stop(Signal::KILL).await?;
    one = with_oidc(&sandbox, &provider, ANY_PORT).await?;
    assert_refused(&CookieClient::new(&ca).get(&two, &callback).await?, 400, "not started in this browser");
    assert_refused(
        &ann.get(&two, &callback.replace("state=", "state=x")).await?,
        400,
        "not started in this browser",
    );
    assert_eq!(ann.get(&two, &callback).await?.header("location"), "/policies?a=b");
    assert_eq!([ann.user(&one).await?, ann.user(&two).await?], ["ann", "ann"]);
    assert!(
        ann.cookies.keys().any(|(_, name)| name == "berth-session.4"),
        "a token with 300 groups takes several cookies"
    );
    assert_eq!(ann.get(&one, "/api/v1/operators").await?.status, 403, "Berth acts as the user");
    assert_refused(&ann.get(&one, &callback).await?, 400, "has been used already");
    assert_refused(&copied.get(&one, &callback).await?, 403, "no longer accepts this login");
    assert_eq!(copied.user(&one).await?, "401");

    let mut bob = CookieClient::new(&ca);
    for address in ["https://example.com/", "//example.com", "/%5Cexample.com", "/%09/example.com"] {
        assert_refused(
            &bob.get(&one, &format!("/auth/login?return={address}")).await?,
            400,
            "not a page of this console",
        );
    }
    let cancelled = bob.authorize(&one, "", None).await?;
    assert_refused(&bob.get(&one, &cancelled).await?, 403, "refused the login (access_denied).");
    assert_refused(
        &bob.get(&one, &cancelled.replace("access_denied", "Call+%3Cb%3Eus")).await?,
        403,
        "refused the login.",
    );
    assert_eq!(bob.user(&one).await?, "401");

    // The provider ends a login whose refresh token comes twice.
    bob.log_in(&one, "bob+brief").await?;
    for replica in [&one, &two] {
        becomes("401", || async { bob.clone().user(replica).await }).await?;
        let mut lost_reply = bob.clone();
        let renewals = tokio::try_join!(
            lost_reply.call(Method::POST, replica, RENEWAL),
            bob.call(Method::POST, replica, RENEWAL)
        )?;
        assert_eq!([renewals.0.body, renewals.1.body], [0; 2].map(|_| json!({"hasNewToken": true})));
    }
    let mut stolen = bob.clone();
    assert_eq!(bob.call(Method::DELETE, &one, SIGN_IN).await?.body, json!({"user": null}));
    assert_eq!([bob.user(&two).await?, stolen.user(&one).await?], ["401", "401"]);
    becomes("401", || async { stolen.clone().user(&two).await }).await?;
    assert_eq!(stolen.call(Method::POST, &two, RENEWAL).await?.problem().0, 403);
    assert_eq!(asked(bob.get(&one, "/auth/login").await?)["prompt"], "login consent");

    let mut command = Berth::command();
    provider.configure(command.args(["serve", "--no-controller", "--listen", ANY_PORT]));
    command.env("KUBECONFIG", sandbox.control_plane.kubeconfig(User::Admin));
    let misconfigured = Berth::start(command.env("BERTH_CLIENT_SECRET", "wrong")).await?;
    assert_refused(&CookieClient::new(&ca).log_in(&misconfigured, "ann").await?, 502, "client ID or secret");
    let (elsewhere, _) = Sandbox::shared().await?;
    let untrusted = with_oidc(&elsewhere, &provider, ANY_PORT).await?;
    assert_refused(&CookieClient::new(&ca).log_in(&untrusted, "ann").await?, 403, "must trust this issuer");

    let mut late = CookieClient::new(&ca);
    let callback = late.authorize(&one, "", Some("cy")).await?;
    provider.process.signal(Signal::KILL)?;
    provider.process.wait();
    assert_refused(&late.get(&one, &callback).await?, 502, "can't reach the identity provider");
    assert_refused(&late.get(&one, "/auth/login").await?, 502, "can't reach the identity provider");
    assert_eq!(ann.user(&one).await?, "ann");
    assert!(
        text(&ann.call(Method::DELETE, &one, SIGN_IN).await?.body["warning"])
            .contains("could not be revoked")
    );
    assert!(ann.cookies.keys().all(|(_, name)| !name.starts_with("berth-session")));

    let script =
        two.anonymous(Method::GET, "/api/v1/session").bearer_auth(sandbox.control_plane.token(User::Viewer)?);
    assert_eq!(Reply::to(script).await?.body["user"], "viewer");
    let logs = one.process.output() + &two.process.output();
    assert!(
        logs.contains("a login failed") && !logs.contains("eyJ") && !logs.contains(&provider.client_secret),
        "{logs}"
    );
    Ok(())
}

#[tokio::test]
async fn the_charts_oauth_client_logs_in_on_openshift_and_signing_out_deletes_the_token() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let flags = "--set auth.mode=OpenShift,host=berth.example.com";
    let refusal = install_chart(&sandbox, flags).await.unwrap_err().to_string();
    assert!(refusal.contains("this cluster has no kind OAuthClient"), "{refusal}");
    let (oauth, objects) = (OAuthServer::start(&sandbox).await?, &sandbox.objects);
    // Helm remembers which kinds a cluster has.
    fs::remove_dir_all(sandbox.control_plane.file(".kube")).ok();
    install_chart(&sandbox, flags).await?;

    let container =
        objects.get(DEPLOYMENT, "berth", "berth").await?["spec"]["template"]["spec"]["containers"][0].take();
    let serve = async |kubeconfig: &std::path::Path| {
        let arguments = items(&container["args"]).iter().map(|it| {
            text(it).replace("0.0.0.0:9000", ANY_PORT).replace("--leader-elect", "--no-controller")
        });
        let mut command = Berth::command();
        for variable in items(&container["env"]) {
            let source = &variable["valueFrom"]["secretKeyRef"];
            let secret = objects.get(Kind::new("v1", "Secret"), "berth", text(&source["name"])).await?;
            let value = BASE64_STANDARD.decode(text(&secret["data"][text(&source["key"])]))?;
            command.env(text(&variable["name"]), String::from_utf8(value)?);
        }
        Berth::start(
            command.args(arguments).env("KUBECONFIG", kubeconfig).env("NO_PROXY", "127.0.0.1,localhost"),
        )
        .await
    };
    let one = serve(&oauth.kubeconfig).await?;
    shell(
        &sandbox,
        &format!("helm upgrade berth '{CHART}' -n berth --reuse-values --disable-openapi-validation"),
    )
    .await?;
    let two = serve(&oauth.kubeconfig).await?;
    let mut client = CookieClient::new(&oauth.ca);
    client.forwarded = vec![("Host", "berth.example.com"), ("X-Forwarded-Proto", "https")];

    assert_refused(&client.log_in(&one, "nobody").await?, 403, "(access_denied)");
    let callback = client.authorize(&two, "?return=/catalog", Some("viewer")).await?;
    let mut copied = client.clone();
    assert_eq!(client.get(&one, &callback).await?.header("location"), "/catalog");
    assert_eq!([client.user(&one).await?, client.user(&two).await?], ["viewer", "viewer"]);
    assert_refused(&copied.get(&two, &callback).await?, 403, "no longer accepts this login");

    let mut stolen = client.clone();
    assert_eq!(oauth.access_tokens(), 1);
    assert_eq!(client.call(Method::DELETE, &one, SIGN_IN).await?.body, json!({"user": null}));
    assert_eq!((oauth.access_tokens(), stolen.get(&two, "/api/v1/operators").await?.status), (0, 401));

    client.log_in(&two, "admin").await?;
    assert_eq!(client.call(Method::POST, &two, RENEWAL).await?.body, json!({"hasNewToken": false}));
    oauth.expire_access_tokens();
    assert_eq!(client.call(Method::POST, &two, RENEWAL).await?.problem().0, 401);

    let plain = serve(&sandbox.control_plane.kubeconfig(User::Guest)).await?;
    let discovery = "oc create clusterrole discovery --verb=get --non-resource-url='/.well-known/*'
        oc create clusterrolebinding discovery --clusterrole=discovery --user=guest";
    assert_refused(&client.get(&plain, "/auth/login").await?, 502, "no OAuth server of its own");
    shell(&sandbox, discovery).await?;
    assert_refused(&client.get(&plain, "/auth/login").await?, 502, "no OAuth server of its own");
    objects.delete(Kind::new("v1", "ConfigMap"), "openshift-config-managed", "oauth-serving-cert").await?;
    assert_refused(&client.get(&one, "/auth/login").await?, 502, "certificate");
    oauth.stop();
    becomes(true, || async {
        Ok(text(&client.clone().get(&one, "/auth/login").await?.body).contains("Connection refused"))
    })
    .await
}

#[tokio::test]
async fn flags_that_cannot_log_anybody_in_are_refused_at_the_start() -> Result<()> {
    let kubeconfig = crate::serve::dead_end()?;
    let oidc = "--auth oidc --client-id a --oidc-issuer";
    for (flags, words) in [
        ("--auth oidc --client-id a".to_owned(), "need each other"),
        ("--auth token --oidc-issuer https://127.0.0.1".to_owned(), "need each other"),
        ("--auth openshift".to_owned(), "need --client-id"),
        ("--client-id a".to_owned(), "--client-id is for"),
        (format!("{oidc} http://127.0.0.1"), "https://"),
        (
            format!("{oidc} https://127.0.0.1 --oidc-ca {}", kubeconfig.path().display()),
            "holds no certificate",
        ),
    ] {
        let mut command = Berth::command();
        command
            .args(["serve", "--listen", ANY_PORT])
            .args(flags.split(' '))
            .env("KUBECONFIG", kubeconfig.path());
        let ended = Ended::of(command, "").await?;
        assert!(ended.code != 0 && ended.err.contains(words), "{flags}: {ended:?}");
    }
    Ok(())
}
