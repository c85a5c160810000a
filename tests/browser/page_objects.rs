//! The console's controls, by the labels that a user sees.

use anyhow::{Result, bail, ensure};
use fantoccini::Locator;

use super::driver::Browser;

pub const MAIN: &str = "//main";
pub const DIALOG: &str = "//dialog[@open]";
pub const TREE: &str = "//table[@aria-label='Dependency tree']";

pub const ENTER: &str = "\u{E007}";
pub const YAML: &str = "//dialog[@open]//textarea[@aria-label='YAML']";
pub const ESCAPE: &str = "\u{E00C}";

pub const LEAVE_PENDING: &str = "Go ahead, and leave pods Pending";
pub const VARIABLES: &str = "Single values (env)";
pub const SOURCES: &str = "All values (envFrom)";

pub fn link(text: &str) -> String {
    format!("//main//a[normalize-space()='{text}']")
}

pub fn button(text: &str) -> String {
    format!("//button[normalize-space()='{text}']")
}

/// The value under a term, such as "Tolerations".
pub fn fact(term: &str) -> String {
    format!("//dt[.='{term}']/following-sibling::dd")
}

/// An operator's row in the dependency tree.
pub fn tree_row(title: &str) -> String {
    format!("{TREE}//tr[td[1]//a[.='{title}']]")
}

pub struct SubscriptionTab<'a>(pub &'a Browser);

impl<'a> SubscriptionTab<'a> {
    pub async fn open(browser: &'a Browser, namespace: &str, name: &str) -> Result<Self> {
        browser.open(&format!("/ns/{namespace}/operators/{name}/subscription")).await?;
        browser.find(TREE).await?;
        Ok(Self(browser))
    }

    /// Presses the pencil under `term`.
    pub async fn edit(&self, term: &str) -> Result<Form<'a>> {
        self.dialog_from(&format!("{}//button", fact(term))).await
    }

    pub async fn toggle_inherit(&self, title: &str) -> Result<Form<'a>> {
        self.dialog_from(&format!("{}//label[input[@role='switch']]", tree_row(title))).await
    }

    pub async fn dialog_from(&self, control: &str) -> Result<Form<'a>> {
        Form::dialog_from(self.0, control).await
    }
}

/// A dialog, the install form, or a section of either.
pub struct Form<'a> {
    browser: &'a Browser,
    scope: String,
}

impl<'a> Form<'a> {
    pub async fn dialog_from(browser: &'a Browser, control: &str) -> Result<Self> {
        browser.click(control).await?;
        browser.find(&format!("{DIALOG}//form")).await?;
        Ok(Self { browser, scope: DIALOG.to_owned() })
    }

    /// The install form for one of the community catalog's packages, set to this one namespace.
    pub async fn install(browser: &'a Browser, package: &str, namespace: &str) -> Result<Self> {
        browser.open(&format!("/catalog/install?name={package}&catalog=community-operators&catalogNamespace=openshift-marketplace")).await?;
        let form = Self::on_page(browser);
        form.tick("A specific namespace on the cluster").await?;
        form.set_namespace(namespace).await?;
        Ok(form)
    }

    pub fn on_page(browser: &'a Browser) -> Self {
        Self { browser, scope: "//main//form".to_owned() }
    }

    pub fn section(&self, label: &str) -> Self {
        Self { browser: self.browser, scope: format!("{}//section[@aria-label='{label}']", self.scope) }
    }

    pub async fn set_namespace(&self, name: &str) -> Result<()> {
        self.browser
            .fill(&format!("{}//input[@aria-label='Installed Namespace']", self.scope), &format!("{name}\t"))
            .await
    }

    /// The input with this label in the row with this number, from 1.
    pub fn input(&self, row: usize, label: &str) -> String {
        format!("{}//*[@class='editor-rows']/*[{row}]//*[@aria-label='{label}'][not(self::ul)]", self.scope)
    }

    pub async fn shows(&self, text: &str) -> Result<()> {
        self.browser.shows(&self.scope, text).await
    }

    pub async fn previews(&self, text: &str) -> Result<()> {
        self.browser.shows(&format!("{}//section[@aria-busy='false']", self.scope), text).await
    }

    pub async fn press(&self, text: &str) -> Result<()> {
        self.browser.click(&format!("{}{}", self.scope, button(text))).await
    }

    /// Adds a row, and types into its first input once that has the focus.
    pub async fn add(&self, keys: &str) -> Result<()> {
        let rows = format!("{}//*[@class='editor-rows']/*", self.scope);
        let first = format!("({rows}[{}]//input)[1]", self.browser.count(&rows).await? + 1);
        self.press("Add more").await?;
        self.browser.has_focus(&first).await?;
        self.browser.press(&first, keys).await
    }

    pub async fn choose(&self, row: usize, label: &str, option: &str) -> Result<()> {
        self.browser.click(&format!("{}/option[.='{option}']", self.input(row, label))).await
    }

    /// From a searchable picker.
    pub async fn pick(&self, row: usize, label: &str, choice: &str) -> Result<()> {
        self.browser.click(&self.input(row, label)).await?;
        self.browser.click(&format!("{}//li[@role='option'][span[.='{choice}']]", self.scope)).await
    }

    pub async fn take_suggestion(&self, text: &str) -> Result<()> {
        self.browser.click(&format!("{}//button[code[.='{text}']]", self.scope)).await
    }

    /// A group of nodes in the node fit.
    pub fn group(&self, title: &str) -> String {
        format!("{}//li[@aria-label='{title}']", self.scope)
    }

    pub async fn run_on(&self, title: &str) -> Result<()> {
        self.browser.click(&format!("{}{}", self.group(title), button("Run on these nodes"))).await
    }

    /// A checkbox or a radio button.
    pub async fn tick(&self, label: &str) -> Result<()> {
        self.browser.click(&format!("{}//label[.='{label}']", self.scope)).await
    }

    pub async fn is_ticked(&self, label: &str) -> Result<bool> {
        Ok(self
            .browser
            .find(&format!("{}//input[@id=//label[.='{label}']/@for]", self.scope))
            .await?
            .is_selected()
            .await?)
    }

    pub async fn can_save(&self) -> Result<bool> {
        Ok(self.browser.find(&format!("{}//button[@type='submit']", self.scope)).await?.is_enabled().await?)
    }

    pub async fn save(self) -> Result<()> {
        self.press("Save").await?;
        self.browser.count_becomes("//dialog", 0).await
    }

    /// Agrees and saves. While an earlier save is still replacing pods, the workloads that would restart can
    /// change, and Berth then rightly asks again. No other refusal is tried again.
    pub async fn save_and_restart(self) -> Result<()> {
        const CONSENT: &str = "Yes, restart them";
        let (browser, scope) = (self.browser, &self.scope);
        let refusal = format!("{scope}//*[@role='alert'][not(contains(., 'The plan has changed.'))]");
        let consent = format!("{scope}//input[@id=//label[.='{CONSENT}']/@for]");
        let save = format!("{scope}{}", button("Save"));
        browser.find(&consent).await?;
        let step = || async {
            if browser.count("//dialog").await? == 0 {
                return Ok(());
            }
            ensure!(browser.count(&refusal).await? == 0, "the save was refused");
            let consent = browser.client.find(Locator::XPath(&consent)).await?;
            if !consent.is_selected().await? {
                consent.click().await?;
            }
            browser.client.find(Locator::XPath(&save)).await?.click().await?;
            bail!("the dialog is still open")
        };
        browser.until("the restart to be saved", step).await
    }
}
