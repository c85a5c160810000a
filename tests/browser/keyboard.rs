//! No mouse: only Tab, Enter, Space, the arrows and typing.

use anyhow::Result;
use sandbox::hosted;

use super::{driver::Browser, page_objects::*};
use crate::support::*;

const DOWN: &str = "\u{E015}";

async fn activate(browser: &Browser, xpath: &str) -> Result<()> {
    browser.tab_to(xpath).await?;
    browser.keys("\n").await
}

async fn tick(browser: &Browser, label: &str) -> Result<()> {
    browser.tab_to(&format!("//input[@id=//label[starts-with(., '{label}')]/@for]")).await?;
    browser.keys(" ").await
}

fn run_on(group: &str) -> String {
    format!("//form//li[@aria-label='{group}']{}", button("Run on these nodes"))
}

#[tokio::test]
async fn installing_editing_uninstalling_and_placing_vms_need_no_mouse() -> Result<()> {
    let sandbox = with_hypershift().await?;
    hosted::sample(&sandbox.objects).await?;
    let berth = Berth::with_controller(&sandbox).await?;
    let browser = Browser::signed_in(&berth).await?;
    browser.keys("\t").await?;
    browser.has_focus(&button("Skip to content")).await?;

    activate(&browser, "//nav//a[.='Software Catalog']").await?;
    browser.has_focus(MAIN).await?;
    browser.tab_to("//input[@aria-label='Filter by keyword']").await?;
    browser.keys("shipping").await?;
    activate(&browser, "//a[strong[.='Shipping']]").await?;
    activate(&browser, &format!("{DIALOG}//a[.='Install']")).await?;
    browser.tab_to("//input[@name='mode']").await?;
    browser.keys(DOWN).await?;
    browser.tab_to("//input[@aria-label='Installed Namespace']").await?;
    browser.keys(&format!("sho{DOWN}\n")).await?;
    Form::on_page(&browser).shows("Install creates OperatorGroup shop").await?;
    activate(&browser, &run_on("infra")).await?;
    activate(&browser, &button("Install")).await?;
    browser.shows(MAIN, "3 of 3 pods running.").await?;

    activate(&browser, &link("View Operator")).await?;
    activate(&browser, &link("Subscription")).await?;
    let pencil = format!("{}//button", fact("Tolerations"));
    activate(&browser, &pencil).await?;
    activate(&browser, &button("Add more")).await?;
    browser.has_focus("(//dialog//input[@aria-label='Key'])[last()][../../../../*[2]]").await?;
    browser.keys("by=keyboard\t").await?;
    browser.shows(&format!("{DIALOG}//section[@aria-busy='false']"), "by=keyboard").await?;
    let escape =
        "document.querySelector('nav a').focus(); return document.activeElement.closest('dialog') == null";
    assert_eq!(browser.run(escape).await?, false, "the dialog keeps the focus");
    activate(&browser, &button("Save")).await?;
    browser.shows(&fact("Tolerations"), "by=keyboard").await?;
    browser.has_focus(&pencil).await?;
    activate(&browser, &format!("{}//details[contains(@class, 'same')]/summary", tree_row("Route Planner")))
        .await?;
    browser.shows(&tree_row("Route Planner"), "by=keyboard").await?;

    activate(&browser, &button("Uninstall Operator")).await?;
    activate(&browser, &format!("{DIALOG}{}", button("Uninstall"))).await?;
    browser.count_becomes("//table[@aria-label='Installed Operators']/tbody/tr", 2).await?;

    activate(&browser, &button("Namespace: shop")).await?;
    browser.has_focus("//input[@aria-label='Select Namespace']").await?;
    browser.keys(&format!("{DOWN}\n")).await?;
    browser.find(&button("Namespace: All Namespaces")).await?;
    activate(&browser, "//nav//a[.='NodePools']").await?;
    activate(&browser, &link("tenant-a-workers")).await?;
    activate(&browser, &button("Edit placement")).await?;
    activate(&browser, &run_on("tenant=a")).await?;
    tick(&browser, "Yes, replace").await?;
    activate(&browser, &button("Save")).await?;
    becomes(true, || async {
        Ok(vm_nodes(&sandbox.objects, "tenant-a").await?.iter().all(|node| node.starts_with("tenant-a")))
    })
    .await?;
    browser.assert_no_errors().await
}
