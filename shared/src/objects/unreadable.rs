//! An object that the cluster stores and Berth can't read, such as one with a date at the end of the year 9999.

use std::fmt;

use k8s_openapi::Resource;

/// It is left out of its list, so no rule may take it for absent.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unreadable {
    pub kind: String,
    /// Empty for a kind that has none.
    pub namespace: String,
    pub name: String,
    pub cause: String,
}

impl Unreadable {
    pub fn is<T: Resource>(&self) -> bool {
        self.kind == T::KIND
    }

    pub fn is_named<T: Resource>(&self, namespace: &str, name: &str) -> bool {
        self.is::<T>() && (self.namespace.as_str(), self.name.as_str()) == (namespace, name)
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Berth can't read the {} {}: {}.", self.kind, self.name, self.cause)
    }
}
