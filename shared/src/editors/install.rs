//! The install form's controls, with the OpenShift console's defaults.

use std::collections::BTreeMap;

use serde_json::json;

use crate::{
    api::{Approval, ChannelView, Install, InstallMode, InstallSite, Notice, PackageView, Tone},
    config::{Config, Field, Part},
    forecast::{Forecast, WorkloadSource},
    lifecycle::{forced_manual, new_namespace, new_subscription},
    package::{Cloud, Deprecated},
    propagation::{NewSubscription, Propagate},
    validate::names::{self, NameError},
};

#[derive(Clone, Debug, PartialEq)]
pub struct InstallForm {
    pub package: PackageView,
    /// The namespace that the catalog was browsed in.
    browsing: Option<String>,
    channel: String,
    pub version: String,
    mode: InstallMode,
    pub use_suggested: bool,
    /// The namespace where the suggested one is not used.
    pub typed_namespace: String,
    pub approval: Approval,
    pub monitoring: bool,
    /// Whether to enable each console plugin, where the user has said so.
    pub plugin_choices: BTreeMap<String, bool>,
    /// As typed, by the names in [`Cloud::variables`].
    pub token_variables: BTreeMap<&'static str, String>,
}

impl InstallForm {
    /// `channel` and `version` are those picked in the catalog, if any.
    pub fn new(
        package: PackageView,
        browsing: Option<String>,
        channel: Option<&str>,
        version: Option<&str>,
    ) -> Self {
        let mut form = Self {
            package,
            browsing,
            channel: String::new(),
            version: String::new(),
            mode: InstallMode::AllNamespaces,
            use_suggested: true,
            typed_namespace: String::new(),
            approval: Approval::Automatic,
            monitoring: false,
            plugin_choices: BTreeMap::new(),
            token_variables: BTreeMap::new(),
        };
        form.set_mode(form.package.namespace_mode.unwrap_or(InstallMode::AllNamespaces));
        form.set_channel(channel.unwrap_or_default());
        form.monitoring = form.channel().monitoring_by_default;
        if let Some(version) = version.filter(|version| form.channel().version(version).is_some()) {
            form.version = version.to_owned();
        }
        form
    }

    pub fn channel(&self) -> ChannelView {
        self.package.channel(&self.channel).cloned().unwrap_or_default()
    }

    pub fn mode(&self) -> InstallMode {
        self.mode
    }

    /// Goes to the channel's latest version, and to a mode that it supports.
    pub fn set_channel(&mut self, name: &str) {
        let used_tokens = !self.channel.is_empty() && self.token_auth().is_some();
        self.channel = name.to_owned();
        let channel = self.channel();
        if !used_tokens && self.token_auth().is_some() {
            self.approval = Approval::Manual;
        }
        self.version = channel.latest().map(|latest| latest.version.clone()).unwrap_or_default();
        if let Some(supported) = channel.modes.first().filter(|_| !channel.modes.contains(&self.mode)) {
            self.set_mode(*supported);
        }
        self.channel = channel.name;
    }

    /// Starts the choice of namespace again.
    pub fn set_mode(&mut self, mode: InstallMode) {
        let global = &self.package.global_namespace;
        self.mode = mode;
        // Somebody who may install only in some namespaces starts in the one that they came from.
        let own = self.browsing.clone().filter(|_| self.package.namespace_mode.is_some());
        self.use_suggested = own.is_none();
        self.typed_namespace = match mode {
            _ if own.is_some() => own.unwrap_or_default(),
            InstallMode::AllNamespaces => global.clone(),
            InstallMode::OwnNamespace => {
                self.browsing.clone().filter(|browsing| browsing != global).unwrap_or_default()
            }
        };
    }

    pub fn suggested_namespace(&self) -> Option<String> {
        self.channel().suggestion(self.mode).map(str::to_owned)
    }

    pub fn is_on_suggested(&self) -> bool {
        self.use_suggested && self.suggested_namespace().is_some()
    }

    pub fn namespace(&self) -> Result<String, NameError> {
        let name = self
            .suggested_namespace()
            .filter(|_| self.use_suggested)
            .unwrap_or_else(|| self.typed_namespace.trim().to_lowercase());
        names::dns_label(&name).map(|()| name)
    }

    /// What the admin should know about the chosen namespace.
    pub fn namespace_notice(&self, site: &InstallSite) -> Option<Notice> {
        let name = self.namespace().ok()?;
        if !site.exists {
            let detail = format!("The Namespace {name} does not exist, and will be created.");
            return Some(Notice::new(Tone::Info, "Namespace creation", detail));
        }
        if self.is_on_suggested() {
            let detail = format!("Whoever has access to {name} will have access to this Operator.");
            return Some(Notice::new(Tone::Warning, "Namespace already exists", detail));
        }
        let other = self.suggested_namespace().filter(|other| *other != name)?;
        let detail = format!("The Operator expects to run in {other}.");
        Some(Notice::new(Tone::Warning, "Not the recommended Namespace", detail))
    }

    pub fn offers_monitoring(&self, site: &InstallSite) -> bool {
        !site.exists
            && self.namespace().is_ok_and(|namespace| self.channel().offers_monitoring_in(&namespace))
    }

    pub fn deprecations(&self) -> Vec<Deprecated> {
        self.package.deprecations(&self.channel(), &self.version)
    }

    /// Whether the install would enable this console plugin.
    pub fn enables(&self, plugin: &str) -> bool {
        self.package.enabled_plugins.as_ref().is_some_and(|enabled| enabled.iter().all(|it| it != plugin))
            && self.plugin_choices.get(plugin).copied().unwrap_or(self.package.has_trusted_plugins())
    }

    pub fn token_auth(&self) -> Option<Cloud> {
        self.package.token_auth(&self.channel())
    }

    /// Those that are neither in their fields nor in the advanced `config`.
    pub fn missing_token_variables(&self, config: &Config) -> Vec<&'static str> {
        self.token_auth()
            .map(|cloud| cloud.missing_in(&self.with_token_variables(config.clone())))
            .unwrap_or_default()
    }

    fn with_token_variables(&self, mut config: Config) -> Config {
        let variable = |(name, _): &(&str, &str)| {
            let value = self.token_variables.get(name).map(|it| it.trim()).filter(|it| !it.is_empty())?;
            Some(json!({"name": name, "value": value}))
        };
        let given: Vec<_> =
            self.token_auth().into_iter().flat_map(Cloud::variables).filter_map(variable).collect();
        if !given.is_empty() {
            config.set_values(Part::Env, [config.values(Part::Env), &given].concat());
        }
        config
    }

    /// Why approval has to be manual, if it has to.
    pub fn forced_manual(&self, site: &InstallSite) -> Option<String> {
        forced_manual(&self.channel(), &self.version, &site.manual_subscriptions)
    }

    pub fn effective_approval(&self, site: &InstallSite) -> Approval {
        self.forced_manual(site).map_or(self.approval, |_| Approval::Manual)
    }

    /// A namespace that is to be created gets the annotations of the bundle's template.
    pub fn forecast(&self, site: &InstallSite) -> Forecast {
        let template =
            self.channel().namespace_template.filter(|it| self.namespace().is_ok_and(|name| name == it.name));
        let admission = match site.exists {
            true => site.admission.clone(),
            false => site.admission.in_namespace(Some(&template.unwrap_or_default().annotations)),
        };
        let title = self.package.tile.title.clone();
        let prospect = match self.under_policies(site) {
            Some(subscription) => WorkloadSource::UnderPolicies { title, subscription: subscription.into() },
            None => WorkloadSource::Package(title),
        };
        Forecast { admission, prospect }
    }

    /// `None` where no policy is known.
    pub fn under_policies(&self, site: &InstallSite) -> Option<NewSubscription> {
        let namespace = self.namespace().ok().filter(|_| !site.policies.list().is_empty())?;
        let monitoring = self.monitoring && self.offers_monitoring(site);
        let created = (!site.exists).then(|| new_namespace(&namespace, &self.channel(), monitoring));
        Some(new_subscription(&site.policies, &namespace, created, &self.package.tile.id.name))
    }

    pub fn request(&self, site: &InstallSite, config: Config, passed_on: &[Field]) -> Install {
        Install {
            package: self.package.tile.id.clone(),
            channel: Some(self.channel.clone()),
            version: Some(self.version.clone()),
            mode: Some(self.mode),
            approval: Some(self.effective_approval(site)),
            create_namespace: !site.exists,
            monitoring: self.monitoring && self.offers_monitoring(site),
            config: self.with_token_variables(config),
            console_plugins: self
                .channel()
                .console_plugins
                .into_iter()
                .filter(|it| self.enables(it))
                .collect(),
            propagate: match passed_on {
                [] if self.under_policies(site).is_some() => vec![Propagate::annotation(&Default::default())],
                fields => fields.iter().map(|field| field.name().to_owned()).collect(),
            },
        }
    }
}
