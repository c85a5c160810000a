//! Narrowing and ordering the catalog's tiles.

use std::collections::{BTreeMap, BTreeSet};

use crate::api::Tile;

const OTHER: &str = "Other";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Facet {
    Source,
    Installed,
    Provider,
    Capability,
    Features,
    ValidSubscription,
}

impl Facet {
    pub const ALL: [Self; 6] = [
        Self::Source,
        Self::Installed,
        Self::Provider,
        Self::Capability,
        Self::Features,
        Self::ValidSubscription,
    ];

    fn parameter(self) -> String {
        self.label().to_lowercase().replace(' ', "-")
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Source => "Source",
            Self::Installed => "Installed",
            Self::Provider => "Provider",
            Self::Capability => "Capability level",
            Self::Features => "Infrastructure features",
            Self::ValidSubscription => "Valid subscription",
        }
    }

    fn values(self, tile: &Tile) -> Vec<&str> {
        let mut values = match self {
            Self::Source => vec![tile.source.as_str()],
            Self::Installed => {
                vec![if tile.installations.is_empty() { "Not Installed" } else { "Installed" }]
            }
            Self::Provider => vec![tile.provider.as_str()],
            Self::Capability => vec![tile.capability.as_str()],
            Self::Features => tile.features.iter().map(String::as_str).collect(),
            Self::ValidSubscription => tile.valid_subscriptions.iter().map(String::as_str).collect(),
        };
        values.retain(|value| !value.is_empty());
        values
    }

    /// Each value that a tile has, with how many do.
    pub fn options(self, tiles: &[Tile]) -> Vec<(String, usize)> {
        let mut counts = BTreeMap::new();
        for value in tiles.iter().flat_map(|tile| self.values(tile)) {
            *counts.entry(value.to_owned()).or_insert(0) += 1;
        }
        counts.into_iter().collect()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Sort {
    #[default]
    Relevance,
    Ascending,
    Descending,
}

impl Sort {
    pub const ALL: [Self; 3] = [Self::Relevance, Self::Ascending, Self::Descending];

    pub fn labelled(label: &str) -> Self {
        Self::ALL.into_iter().find(|sort| sort.label() == label).unwrap_or_default()
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Relevance => "Relevance",
            Self::Ascending => "A-Z",
            Self::Descending => "Z-A",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    pub keyword: String,
    /// `None` for all items.
    pub category: Option<String>,
    /// A tile needs one of the picked values of each facet.
    pub picked: BTreeSet<(Facet, String)>,
    pub sort: Sort,
}

impl Filter {
    /// `values` gives those of one parameter of a page's address.
    pub fn from_parameters(values: impl Fn(&str) -> Vec<String>) -> Self {
        let picks = |facet: Facet| values(&facet.parameter()).into_iter().map(move |value| (facet, value));
        Self {
            keyword: values("q").pop().unwrap_or_default(),
            category: values("category").pop(),
            picked: Facet::ALL.into_iter().flat_map(picks).collect(),
            sort: Sort::labelled(&values("sort").pop().unwrap_or_default()),
        }
    }

    pub fn parameters(&self) -> Vec<(String, &str)> {
        let sort = if self.sort == Sort::default() { "" } else { self.sort.label() };
        let single = [
            ("q", self.keyword.as_str()),
            ("category", self.category.as_deref().unwrap_or_default()),
            ("sort", sort),
        ];
        let single = single
            .into_iter()
            .filter(|(_, value)| !value.is_empty())
            .map(|(name, value)| (name.to_owned(), value));
        single.chain(self.picked.iter().map(|(facet, value)| (facet.parameter(), value.as_str()))).collect()
    }

    pub fn toggle(&mut self, facet: Facet, value: String) {
        let choice = (facet, value);
        if !self.picked.remove(&choice) {
            self.picked.insert(choice);
        }
    }

    /// The positions of the tiles to show, in order. `tiles` are in order of title.
    pub fn apply(&self, tiles: &[Tile]) -> Vec<usize> {
        let keyword = self.keyword.to_lowercase();
        let kept = tiles.iter().enumerate().filter(|(_, tile)| self.admits(tile));
        let mut found: Vec<(usize, u32)> =
            kept.filter_map(|(at, tile)| Some((at, relevance(tile, &keyword)?))).collect();
        match self.sort {
            Sort::Relevance => found.sort_by_key(|(_, relevance)| std::cmp::Reverse(*relevance)),
            Sort::Ascending => {}
            Sort::Descending => found.reverse(),
        }
        found.into_iter().map(|(at, _)| at).collect()
    }

    fn admits(&self, tile: &Tile) -> bool {
        let meets = |facet: Facet| {
            self.picked
                .iter()
                .any(|(other, value)| *other == facet && facet.values(tile).contains(&value.as_str()))
        };
        self.picked.iter().all(|(facet, _)| meets(*facet))
            && self.category.as_ref().is_none_or(|category| {
                tile.categories.contains(category) || (category == OTHER && tile.categories.is_empty())
            })
    }
}

/// `None` unless every word is somewhere. A word in the name counts most.
fn relevance(tile: &Tile, keyword: &str) -> Option<u32> {
    if keyword.trim().is_empty() {
        return Some(0);
    }
    let name = format!("{} {}", tile.title, tile.id.name).to_lowercase();
    let rest = format!("{} {} {}", tile.keywords.join(" "), tile.provider, tile.summary).to_lowercase();
    let score = |word| match name.find(word) {
        Some(0) => Some(3),
        Some(_) => Some(2),
        None => rest.contains(word).then_some(1),
    };
    keyword.split_whitespace().map(score).sum()
}

pub fn categories(tiles: &[Tile]) -> Vec<String> {
    let named: BTreeSet<&str> = tiles
        .iter()
        .flat_map(|tile| &tile.categories)
        .map(String::as_str)
        .filter(|name| *name != OTHER)
        .collect();
    named.into_iter().chain([OTHER]).map(str::to_owned).collect()
}

/// Whether any of a tile's CSVs has succeeded, if it has Subscriptions. [`Tile::badge`] says more.
pub fn state(tile: &Tile) -> Option<&'static str> {
    tile.installations
        .first()
        .map(|_| if tile.installations.iter().any(|it| it.succeeded) { "Installed" } else { "Installing" })
}
