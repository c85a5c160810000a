//! The list of installed operators.

use shared::{api::Operators, views};

use super::{Berth, Result};

impl Berth {
    /// `None` means all namespaces.
    pub async fn operators(&self, namespace: Option<&str>) -> Result<Operators> {
        Ok(views::operators_in(&self.survey_operators(namespace).await?))
    }
}
