//! The install form's controls, with the OpenShift console's defaults.

use crate::{
    api::{Approval, ChannelView, Install, InstallMode, InstallSite, Notice, PackageView, Tone},
    config::{Config, Field},
    forecast::{Forecast, WorkloadSource},
    lifecycle::{forced_manual, new_namespace, new_subscription},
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
        };
        form.set_mode(InstallMode::AllNamespaces);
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
        self.channel = name.to_owned();
        let channel = self.channel();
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
        self.use_suggested = true;
        self.typed_namespace = match mode {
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
            config,
            propagate: match passed_on {
                [] if self.under_policies(site).is_some() => vec![Propagate::annotation(&Default::default())],
                fields => fields.iter().map(|field| field.name().to_owned()).collect(),
            },
        }
    }
}
