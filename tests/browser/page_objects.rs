//! The console's controls, by the labels that a user sees.

use anyhow::Result;

use super::driver::Browser;

pub const MAIN: &str = "//main";
pub const DIALOG: &str = "//dialog[@open]";
pub const TREE: &str = "//table[@aria-label='Dependency tree']";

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
    pub async fn edit(&self, term: &str) -> Result<Dialog<'a>> {
        self.dialog_from(&format!("{}//button", fact(term))).await
    }

    pub async fn toggle_inherit(&self, title: &str) -> Result<Dialog<'a>> {
        self.dialog_from(&format!("{}//label[input[@role='switch']]", tree_row(title))).await
    }

    pub async fn dialog_from(&self, control: &str) -> Result<Dialog<'a>> {
        self.0.click(control).await?;
        self.0.find(&format!("{DIALOG}//form")).await?;
        Ok(Dialog(self.0))
    }
}

pub struct Dialog<'a>(&'a Browser);

impl Dialog<'_> {
    /// The input with this label in the row with this number, from 1.
    pub fn input(&self, row: usize, label: &str) -> String {
        format!("{DIALOG}//*[@class='editor-rows']/*[{row}]//*[@aria-label='{label}']")
    }

    pub async fn shows(&self, text: &str) -> Result<()> {
        self.0.shows(DIALOG, text).await
    }

    pub async fn previews(&self, text: &str) -> Result<()> {
        self.0.shows(&format!("{DIALOG}//section[@aria-busy='false']"), text).await
    }

    pub async fn press(&self, text: &str) -> Result<()> {
        self.0.click(&format!("{DIALOG}{}", button(text))).await
    }

    /// Adds a row, and types into whatever then has the focus.
    pub async fn add(&self, keys: &str) -> Result<()> {
        let rows = self.0.count(&format!("{DIALOG}//*[@class='editor-rows']/*")).await?;
        self.press("Add more").await?;
        let key = self.input(rows + 1, "Key");
        let input = self.0.find(&key).await?;
        crate::support::becomes(input.element_id(), || async {
            Ok(self.0.client.active_element().await?.element_id())
        })
        .await?;
        self.0.press(&key, keys).await
    }

    pub async fn choose(&self, row: usize, label: &str, option: &str) -> Result<()> {
        self.0.click(&format!("{}/option[.='{option}']", self.input(row, label))).await
    }

    pub async fn take_suggestion(&self, text: &str) -> Result<()> {
        self.0.click(&format!("{DIALOG}//button[code[.='{text}']]")).await
    }

    /// A checkbox or a radio button.
    pub async fn tick(&self, label: &str) -> Result<()> {
        self.0.click(&format!("{DIALOG}//label[.='{label}']")).await
    }

    pub async fn is_ticked(&self, label: &str) -> Result<bool> {
        Ok(self
            .0
            .find(&format!("{DIALOG}//input[@id=//label[.='{label}']/@for]"))
            .await?
            .is_selected()
            .await?)
    }

    pub async fn can_save(&self) -> Result<bool> {
        Ok(self.0.find(&format!("{DIALOG}{}", button("Save"))).await?.is_enabled().await?)
    }

    pub async fn save(self) -> Result<()> {
        self.press("Save").await?;
        self.0.count_becomes("//dialog", 0).await
    }
}
