use leptos::prelude::*;
use shared::editors::{AnnotationRow, Rows};

use super::rows::{Cell, Cursor, RowsEditor};
use crate::ui::{Hint, TextArea, TextInput};

#[component]
pub fn AnnotationsEditor(rows: RwSignal<Rows<AnnotationRow>>) -> impl IntoView {
    view! {
        <Hint>"They go on the operator's Deployments and pods. Where the bundle has the same key, the bundle's wins."</Hint>
        <RowsEditor rows noun="Annotation" columns=&["Key", "Value"] empty="No annotations found" cells />
    }
}

fn cells(row: Cursor<AnnotationRow>) -> AnyView {
    let [error] = row.errors(["key"]);
    view! {
        <Cell label="Key"><TextInput label="Key" value=row.read(|row| row.key.clone()) on_input=row.write(|row, text| row.key = text) error /></Cell>
        <Cell label="Value"><TextArea label="Value" placeholder="" value=row.read(|row| row.value.clone()) on_input=row.write(|row, text| row.value = text) /></Cell>
    }
    .into_any()
}
