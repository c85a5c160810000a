//! Imports point one way, in every crate.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use proc_macro2::{TokenStream, TokenTree};
use walkdir::WalkDir;

/// A module's path within its crate, such as `["cli", "serve"]`.
type Module = Vec<String>;

/// Every path in `tokens`, with the groups of a `use` spelt out.
fn paths(tokens: TokenStream, prefix: &[String], found: &mut Vec<Module>) {
    let (mut path, mut goes_on) = (prefix.to_vec(), true);
    for token in tokens {
        match token {
            TokenTree::Punct(mark) if mark.as_char() == ':' => {
                goes_on |= mark.spacing() == proc_macro2::Spacing::Joint
            }
            TokenTree::Ident(name) if goes_on => {
                path.push(name.to_string());
                goes_on = false;
            }
            TokenTree::Group(group) => paths(group.stream(), if goes_on { &path } else { &[] }, found),
            other => {
                found.push(std::mem::replace(&mut path, prefix.to_vec()));
                goes_on = !matches!(other, TokenTree::Ident(_));
                path.extend((!goes_on).then(|| other.to_string()));
            }
        }
    }
    found.push(path);
}

/// Each file of a crate, with its text.
fn sources(name: &str) -> impl Iterator<Item = (String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name).join("src");
    let files = WalkDir::new(&root).into_iter().map(|it| it.unwrap().into_path()).filter(|it| it.is_file());
    files.map(move |file| {
        (file.strip_prefix(&root).unwrap().display().to_string(), fs::read_to_string(file).unwrap())
    })
}

/// For each module, the paths that it names.
struct Crate(BTreeMap<Module, Vec<Module>>);

impl Crate {
    fn of(sources: impl IntoIterator<Item = (String, String)>) -> Self {
        let module = |(file, source): (String, String)| {
            let steps = file.trim_end_matches(".rs").split('/');
            let mut found = Vec::new();
            paths(source.parse().unwrap(), &[], &mut found);
            (steps.filter(|it| !["mod", "lib", "main"].contains(it)).map(str::to_owned).collect(), found)
        };
        Self(sources.into_iter().map(module).collect())
    }

    fn read(name: &str) -> Self {
        Self::of(sources(name))
    }

    /// The module that a path in `from` leads to, through any re-export from a child.
    fn resolve(&self, from: &Module, path: &[String]) -> Option<Module> {
        let (mut at, rest) = match path.split_first()? {
            (first, rest) if first == "crate" => (Vec::new(), rest),
            (first, rest) if first == "super" => (from.split_last()?.1.to_vec(), rest),
            _ => return None,
        };
        for step in rest {
            let child = |name: &String| {
                Some([&at[..], std::slice::from_ref(name)].concat()).filter(|it| self.0.contains_key(it))
            };
            let exporter =
                || self.0[&at].iter().filter(|it| it.last() == Some(step)).find_map(|it| child(&it[0]));
            match child(step).or_else(exporter) {
                Some(next) => at = next,
                None => break,
            }
        }
        Some(at)
    }

    /// Which module imports which of its siblings, each with all that is inside it.
    fn imports(&self) -> BTreeSet<(String, String)> {
        let between = |from: &Module, to: Module| {
            let depth = from.iter().zip(&to).position(|(a, b)| a != b)?;
            Some((from[..=depth].join("::"), to[..=depth].join("::")))
        };
        let all = self.0.iter().flat_map(|(from, paths)| paths.iter().map(move |path| (from, path)));
        all.filter_map(|(from, path)| between(from, self.resolve(from, path)?)).collect()
    }

    /// The imports that are left once every module at a loose end is taken away.
    fn cycles(&self) -> Vec<String> {
        let mut imports = self.imports();
        loop {
            let (importers, imported): (BTreeSet<_>, BTreeSet<_>) = imports.iter().cloned().unzip();
            if importers == imported {
                return imports.iter().map(|(from, to)| format!("{from} -> {to}")).collect();
            }
            imports.retain(|(from, to)| imported.contains(from) && importers.contains(to));
        }
    }

    /// `layers` has every top-level module, the lowest first.
    fn upward(&self, layers: &[Vec<&str>]) -> Vec<String> {
        let layer = |name: &str| {
            layers.iter().position(|it| it.contains(&name)).unwrap_or_else(|| panic!("{name} has no layer"))
        };
        let top_level = self.imports().into_iter().filter(|(from, _)| !from.contains("::"));
        top_level
            .filter(|(from, to)| layer(from) < layer(to))
            .map(|(from, to)| format!("{from} -> {to}"))
            .collect()
    }
}

#[test]
fn no_import_in_shared_points_to_a_higher_layer() {
    let modules = |text: &'static str| {
        text.lines().filter_map(|it| it.split_once("mod ")?.1.strip_suffix(';')).collect()
    };
    let layers: Vec<Vec<&str>> =
        include_str!("../../src/lib.rs").split("\n// Layer ").skip(1).map(modules).collect();
    assert_eq!(layers.len(), 5);
    assert_eq!(Crate::read("shared").upward(&layers), [""; 0]);
}

#[test]
fn no_import_in_the_server_points_to_a_higher_layer() {
    let layers = [
        vec!["memory", "metrics", "version"],
        vec!["cluster"],
        vec!["usecases"],
        vec!["controller", "http", "cli"],
    ];
    assert_eq!(Crate::read("server").upward(&layers), [""; 0]);
}

#[test]
fn no_crate_has_an_import_cycle() {
    let cycles = ["shared", "server", "frontend"].map(|name| Crate::read(name).cycles());
    assert_eq!(cycles, [[""; 0]; 3]);
}

#[test]
fn no_crate_has_a_unit_test_which_would_never_run() {
    for (file, source) in ["shared", "server", "frontend", "sandbox"].into_iter().flat_map(sources) {
        assert!(!source.contains("#[test]") && !source.contains("::test]"), "{file}");
    }
}

#[test]
fn the_check_sees_each_way_of_importing() {
    for source in [
        "use crate::high::Item;",
        "pub use crate::{low, high::{self, Item}};",
        "use super::high as other;",
        "fn f() { view! { <p>{crate::high::f(1)}</p> } }",
        "fn f(it: &crate::Item) {}",
        "fn f() { let it: crate::high::Item = g(); }",
    ] {
        let files =
            [("lib.rs", "pub use high::Item;"), ("high/mod.rs", "use crate::low;"), ("low.rs", source)];
        let sample = Crate::of(files.map(|(file, source)| (file.to_owned(), source.to_owned())));
        assert_eq!(sample.upward(&[vec!["low"], vec!["high"]]), ["low -> high"], "{source}");
        assert_eq!(sample.cycles(), ["high -> low", "low -> high"], "{source}");
    }
}
