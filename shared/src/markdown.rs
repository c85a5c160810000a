//! Operator descriptions are Markdown from strangers.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

/// HTML that runs nothing and loads nothing: markup stays text, an image becomes its
/// description, and only web and mail links are kept.
pub fn to_safe_html(markdown: &str) -> String {
    let mut link_kept = false;
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).filter_map(|event| match event {
        Event::Html(markup) | Event::InlineHtml(markup) => Some(Event::Text(markup)),
        Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => None,
        Event::Start(Tag::Link { ref dest_url, .. }) => {
            link_kept = is_safe_link(dest_url);
            link_kept.then_some(event)
        }
        Event::End(TagEnd::Link) => std::mem::take(&mut link_kept).then_some(event),
        // Column alignment is written as inline style, which the CSP forbids.
        Event::Start(Tag::Table(_)) => Some(Event::Start(Tag::Table(Vec::new()))),
        Event::Start(Tag::Heading { level, id, classes, attrs }) => {
            Some(Event::Start(Tag::Heading { level: below_the_page(level), id, classes, attrs }))
        }
        Event::End(TagEnd::Heading(level)) => Some(Event::End(TagEnd::Heading(below_the_page(level)))),
        other => Some(other),
    });
    let mut out = String::new();
    html::push_html(&mut out, events);
    out
}

pub fn is_safe_link(url: &str) -> bool {
    let url = url.to_ascii_lowercase();
    ["https://", "http://", "mailto:"].iter().any(|scheme| url.starts_with(scheme))
}

/// Plain text, safe to put between a page's tags.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    html::push_html(&mut escaped, [Event::Text(text.into())].into_iter());
    escaped
}

fn below_the_page(level: HeadingLevel) -> HeadingLevel {
    level.max(HeadingLevel::H3)
}
