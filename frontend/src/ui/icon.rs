use leptos::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Glyph {
    Add,
    Caret,
    Chevron,
    Close,
    Cube,
    Danger,
    Dash,
    Grip,
    Info,
    Lock,
    Pencil,
    Progress,
    Remove,
    Search,
    Success,
    User,
    Warning,
}

impl Glyph {
    /// Strokes on a 16 by 16 grid, and whether a ring goes around them.
    fn drawing(self) -> (&'static str, bool) {
        match self {
            Self::Add => ("M8 5v6M5 8h6", true),
            Self::Caret => ("M4 6l4 4 4-4", false),
            Self::Chevron => ("M6 4l4 4-4 4", false),
            Self::Close => ("M3.5 3.5l9 9M12.5 3.5l-9 9", false),
            Self::Cube => ("M8 1.5l6 3v7l-6 3-6-3v-7zM2 4.5l6 3 6-3M8 7.5v7", false),
            Self::Danger => ("M8 4.5v4M8 11.2v.1", true),
            Self::Dash => ("M4.5 8h7", false),
            Self::Grip => ("M3 4.5h10M3 8h10M3 11.5h10", false),
            Self::Info => ("M8 7.5v4M8 4.8v.1", true),
            Self::Lock => ("M3 7h10v7.5H3zM5 7V4.5a3 3 0 016 0V7", false),
            Self::Pencil => ("M2 14l.8-3.3L11.5 2 14 4.5l-8.7 8.7zM9.7 3.8l2.5 2.5", false),
            Self::Progress => ("M8 4.5V8l2.5 1.5", true),
            Self::Remove => ("M5 8h6", true),
            Self::Search => ("M7 2a5 5 0 100 10A5 5 0 007 2zM10.7 10.7l3.8 3.8", false),
            Self::Success => ("M5 8.2l2.2 2.2L11 6", true),
            Self::User => ("M8 2a3 3 0 100 6 3 3 0 000-6zM2.5 14.5c.5-5 10.5-5 11 0", false),
            Self::Warning => ("M8 1.8l7 12.4H1zM8 6.5v3.2M8 11.9v.1", false),
        }
    }
}

#[component]
pub fn Icon(glyph: Glyph) -> impl IntoView {
    let (strokes, ring) = glyph.drawing();
    view! {
        <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
            {ring.then(|| view! { <circle cx="8" cy="8" r="6.8" /> })}
            <path d=strokes />
        </svg>
    }
}
