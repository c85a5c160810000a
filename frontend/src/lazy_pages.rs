//! The pages that the browser downloads on first use, each with the part that holds it.

use leptos::prelude::*;
use wasm_split_helpers::wasm_split;

use crate::{
    lazy::{Loaded, once_loaded},
    pages,
};

/// Declares a route's view: `name` shows `page`, whose code is in the file for `part`.
macro_rules! pages {
    ($($name:ident => $page:ident in $part:ident),*) => {$(
        pub fn $name() -> AnyView {
            #[wasm_split($part, fallible)]
            fn $name() -> Loaded<fn(()) -> AnyView> {
                Ok(|()| pages::$page().into_any())
            }
            once_loaded(Box::pin($name()), ())
        }
    )*};
}

pages!(
    operators => OperatorsPage in operators,
    operator => OperatorPage in operators,
    csv => CsvPage in operators,
    installation => InstallationPage in operators,
    pools => PoolsPage in pools,
    pool => PoolPage in pools,
    isolation => IsolationPage in pools,
    nodes => NodesPage in nodes,
    components => ComponentsPage in operators,
    component => ComponentPage in operators,
    policies => PoliciesPage in policies,
    policy => PolicyPage in policies,
    catalog => CatalogPage in catalog,
    install => InstallPage in forms
);
