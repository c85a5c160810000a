//! The console, by WebDriver. Everything waits on a condition, and elements are found by XPath.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result, bail, ensure};
use fantoccini::{
    Client, Locator,
    actions::{
        InputSource, KeyAction, KeyActions, MOUSE_BUTTON_LEFT, MOUSE_BUTTON_MIDDLE, MouseActions,
        PointerAction,
    },
    elements::Element,
    wd::WindowHandle,
};
use sandbox::{eventually, text};
use serde_json::{Value, json};

use super::firefox::Firefox;
use crate::support::{Berth, Proxy};

pub struct Browser {
    pub client: Client,
    origin: String,
    firefox: Option<Firefox>,
    toolchain: PathBuf,
}

impl Browser {
    /// Opens the link that Berth printed.
    pub async fn signed_in(berth: &Berth) -> Result<Self> {
        let mut browser = Self::start(false).await?;
        browser.sign_in(berth).await?;
        Ok(browser)
    }

    /// With a proxy between it and Berth.
    pub async fn behind(proxy: &Proxy, berth: &Berth) -> Result<Self> {
        let mut browser = Self::start(false).await?;
        browser.origin.clone_from(&proxy.origin);
        browser.visit(&berth.link.replace(berth.origin(), &proxy.origin)).await?;
        Ok(browser)
    }

    /// Goes on in a new window, and returns the one that it leaves.
    pub async fn new_window(&self) -> Result<WindowHandle> {
        let left = self.client.window().await?;
        self.switch_to(&self.client.new_window(false).await?.handle).await?;
        self.resize(1400, 1000).await?;
        self.visit(&self.origin).await?;
        Ok(left)
    }

    pub async fn switch_to(&self, window: &WindowHandle) -> Result<()> {
        Ok(self.client.switch_to_window(window.clone()).await?)
    }

    pub async fn start(dark: bool) -> Result<Self> {
        let firefox = Firefox::take(dark).await?;
        let browser = Self {
            client: firefox.client.clone(),
            origin: String::new(),
            toolchain: firefox.toolchain.clone(),
            firefox: Some(firefox),
        };
        browser.resize(1400, 1000).await?;
        Ok(browser)
    }

    pub async fn sign_in(&mut self, berth: &Berth) -> Result<()> {
        berth.origin().clone_into(&mut self.origin);
        self.visit(&berth.link).await
    }

    pub async fn open(&self, path: &str) -> Result<()> {
        self.assert_no_errors().await?;
        self.visit(&format!("{}{path}", self.origin)).await
    }

    pub async fn visit(&self, url: &str) -> Result<()> {
        self.client.goto(url).await?;
        self.find("//main").await.map(drop)
    }

    /// No panic, script error or CSP violation since the page loaded.
    pub async fn assert_no_errors(&self) -> Result<()> {
        let faults = self.run("return window.faults ?? ['The page has no error hooks.']").await?;
        ensure!(faults == json!([]), "{faults}");
        Ok(())
    }

    pub async fn run(&self, script: &str) -> Result<Value> {
        Ok(self.client.execute(script, Vec::new()).await?)
    }

    pub async fn resize(&self, width: u32, height: u32) -> Result<()> {
        Ok(self.client.set_window_size(width, height).await?)
    }

    pub async fn find(&self, xpath: &str) -> Result<Element> {
        self.until(xpath, || async { Ok(self.client.find(Locator::XPath(xpath)).await?) }).await
    }

    pub async fn count(&self, xpath: &str) -> Result<usize> {
        Ok(self.client.find_all(Locator::XPath(xpath)).await?.len())
    }

    pub async fn count_becomes(&self, xpath: &str, expected: usize) -> Result<()> {
        self.until(xpath, || async {
            let count = self.count(xpath).await?;
            ensure!(count == expected, "there are {count}, not {expected}");
            Ok(())
        })
        .await
    }

    /// Waits until the element shows `text`.
    pub async fn shows(&self, xpath: &str, text: &str) -> Result<()> {
        // `innerText` is much quicker than WebDriver's own command for an element's text.
        let script = "const element = document.evaluate(arguments[0], document, null, XPathResult.FIRST_ORDERED_NODE_TYPE).singleNodeValue;
            return element?.checkVisibility({opacityProperty: true, visibilityProperty: true}) ? element.innerText : null";
        self.until(text, || async {
            let shown = self.client.execute(script, vec![xpath.into()]).await?;
            let shown = shown.as_str().with_context(|| format!("{xpath} is absent or hidden"))?;
            ensure!(
                shown.split_whitespace().collect::<Vec<_>>().join(" ").contains(text),
                "{xpath} shows: {shown}"
            );
            Ok(())
        })
        .await
    }

    pub async fn click(&self, xpath: &str) -> Result<()> {
        let enabled = format!("{xpath}[not(@disabled)]");
        self.until(xpath, || async {
            let element = self.client.find(Locator::XPath(&enabled)).await?;
            let clicked = element.click().await;
            // WebDriver doesn't scroll to what lies under a sticky bar, as a user would.
            if clicked.is_err() {
                let scroll = "arguments[0].scrollIntoView({block: 'center'})";
                self.client.execute(scroll, vec![serde_json::to_value(element)?]).await?;
            }
            Ok(clicked?)
        })
        .await
    }

    /// Opens a link in a tab that stays hidden.
    pub async fn click_in_background(&self, xpath: &str) -> Result<()> {
        let mouse = MouseActions::new("mouse".to_owned())
            .then(PointerAction::MoveToElement {
                element: self.find(xpath).await?,
                duration: None,
                x: 0.0,
                y: 0.0,
            })
            .then(PointerAction::Down { button: MOUSE_BUTTON_MIDDLE })
            .then(PointerAction::Up { button: MOUSE_BUTTON_MIDDLE });
        Ok(self.client.perform_actions(mouse).await?)
    }

    /// Types over what the input holds.
    pub async fn fill(&self, xpath: &str, text: &str) -> Result<()> {
        let (control, backspace) = ('\u{E009}', '\u{E003}');
        self.press(xpath, &format!("{control}a")).await?;
        self.press(xpath, &format!("{backspace}{text}")).await
    }

    pub async fn press(&self, xpath: &str, keys: &str) -> Result<()> {
        self.until(xpath, || async {
            Ok(self
                .client
                .find(Locator::XPath(xpath))
                .await?
                .send_keys(&keys.replace('\t', "\u{E004}"))
                .await?)
        })
        .await
    }

    pub async fn has_focus(&self, xpath: &str) -> Result<()> {
        self.until(xpath, || async {
            let wanted = self.client.find(Locator::XPath(xpath)).await?.element_id();
            ensure!(self.client.active_element().await?.element_id() == wanted, "the focus is elsewhere");
            Ok(())
        })
        .await
    }

    /// Through the clipboard, since typing a line break would submit the form.
    pub async fn paste(&self, xpath: &str, text: &str) -> Result<()> {
        let script = "document.addEventListener('copy', (event) => { event.clipboardData.setData('text/plain', arguments[0]); event.preventDefault(); }, {once: true})";
        self.client.execute(script, vec![text.into()]).await?;
        self.press(xpath, "\u{E009}c").await?;
        self.press(xpath, "\u{E009}v").await
    }

    pub async fn drag(&self, from: &str, to: &str) -> Result<()> {
        let onto = |element, y| PointerAction::MoveToElement { element, duration: None, x: 0.0, y };
        let mouse = MouseActions::new("mouse".to_owned())
            .then(onto(self.find(from).await?, 0.0))
            .then(PointerAction::Down { button: MOUSE_BUTTON_LEFT })
            .then(onto(self.find(to).await?, -12.0))
            .then(PointerAction::Up { button: MOUSE_BUTTON_LEFT });
        Ok(self.client.perform_actions(mouse).await?)
    }

    pub async fn value(&self, xpath: &str) -> Result<String> {
        Ok(self.find(xpath).await?.prop("value").await?.unwrap_or_default())
    }

    /// Also checks that nothing on the page needs scrolling sideways, and that axe finds nothing serious.
    pub async fn screenshot(&self, name: &str) -> Result<()> {
        self.save_screenshot(name).await?;
        let overflowing = "return [...document.querySelectorAll('html, main, .pf-v6-c-modal-box__body')].filter((it) => it.scrollWidth > it.clientWidth + 1).length";
        ensure!(self.run(overflowing).await? == 0, "{name} is wider than its window");
        self.assert_no_errors().await?;
        self.assert_accessible().await.with_context(|| name.to_owned())
    }

    /// Waits until the whole element can be seen without scrolling.
    pub async fn is_in_view(&self, xpath: &str) -> Result<()> {
        let script = "const box = arguments[0].getBoundingClientRect();
            return [box.top + 2, box.bottom - 2].every((y) => arguments[0].contains(document.elementFromPoint(box.left + box.width / 2, y)))";
        self.until(xpath, || async {
            let element = serde_json::to_value(self.client.find(Locator::XPath(xpath)).await?)?;
            ensure!(self.client.execute(script, vec![element]).await? == true, "it is out of view");
            Ok(())
        })
        .await
    }

    async fn assert_accessible(&self) -> Result<()> {
        if self.run("return !window.axe").await? == true {
            let axe = fs::read_to_string(self.toolchain.join("share/axe/node_modules/axe-core/axe.min.js"))
                .context("no axe; run the tests with `make test`")?;
            self.run(&axe).await?;
        }
        let check = "return window.axe.run({preload: false, resultTypes: ['violations']}).then(({violations}) => violations
            .filter((it) => ['serious', 'critical'].includes(it.impact))
            .flatMap((it) => it.nodes.slice(0, 3).map((node) => `${it.id}: ${node.html} ${node.failureSummary}`)))";
        let found = self.run(check).await?;
        ensure!(found == json!([]), "{found:#}");
        Ok(())
    }

    /// Answers the question whether to discard edits.
    pub async fn discard(&self, agreed: bool) -> Result<()> {
        let question = eventually("a question", || async { Ok(self.client.get_alert_text().await?) }).await?;
        ensure!(question == "Discard your unsaved changes?", "{question}");
        Ok(if agreed { self.client.accept_alert().await } else { self.client.dismiss_alert().await }?)
    }

    /// Sends keys to whatever has the focus.
    pub async fn keys(&self, keys: &str) -> Result<()> {
        let strokes = keys.replace('\t', "\u{E004}").replace('\n', "\u{E007}");
        let keyboard = strokes.chars().fold(KeyActions::new("keyboard".to_owned()), |keyboard, value| {
            keyboard.then(KeyAction::Down { value }).then(KeyAction::Up { value })
        });
        Ok(self.client.perform_actions(keyboard).await?)
    }

    /// Presses Tab, or Shift+Tab, until the element has the focus. Going round would leave the page for Firefox's own bar.
    pub async fn tab_to(&self, xpath: &str) -> Result<()> {
        let wanted = serde_json::to_value(self.find(&format!("{xpath}[not(@disabled)]")).await?)?;
        let side = "const place = document.activeElement.compareDocumentPosition(arguments[0]);
            return place == 0 ? 'here' : place & Node.DOCUMENT_POSITION_PRECEDING ? 'before' : 'after'";
        let (shift, tab) = ('\u{E008}', '\u{E004}');
        for _ in 0..100 {
            let keys = KeyActions::new("keyboard".to_owned());
            let keys = match text(&self.client.execute(side, vec![wanted.clone()]).await?) {
                "here" => return Ok(()),
                "before" => keys.then(KeyAction::Down { value: shift }),
                _ => keys,
            };
            let keys = keys.then(KeyAction::Down { value: tab }).then(KeyAction::Up { value: tab });
            self.client.perform_actions(keys.then(KeyAction::Up { value: shift })).await?;
        }
        bail!("Tab does not reach {xpath}")
    }

    pub async fn save_screenshot(&self, name: &str) -> Result<()> {
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("screenshots");
        fs::create_dir_all(&folder)?;
        self.run("return document.fonts.ready.then(() => null)").await?;
        Ok(fs::write(folder.join(format!("{name}.png")), self.client.screenshot().await?)?)
    }

    pub async fn until<T, F: Future<Output = Result<T>>>(
        &self,
        what: &str,
        probe: impl FnMut() -> F,
    ) -> Result<T> {
        let outcome = eventually(what, probe).await;
        if outcome.is_err() {
            self.save_screenshot(&format!(
                "failed-{}",
                std::thread::current().name().unwrap_or_default().replace("::", "-")
            ))
            .await?;
            self.assert_no_errors().await?;
        }
        outcome
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.firefox.take().into_iter().for_each(Firefox::give_back);
    }
}
