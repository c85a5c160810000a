//! The dialogs that edit an object: one frame and one way to save, and a form for each kind.

mod component;
mod form;
mod frame;
mod kinds;
mod nodepool;
mod policy;
mod save_form;
mod saving;
mod subject;
mod subscription;
mod uninstall;
mod unpack_jobs;

pub use component::ComponentDialog;
pub use form::Form;
pub use frame::{DialogHost, Dialogs, SavedAlert};
pub use kinds::Dialog;
pub use nodepool::NodePoolDialog;
pub use policy::PolicyDialog;
pub use subscription::SubscriptionDialog;
pub use uninstall::UninstallDialog;
pub use unpack_jobs::UnpackJobsDialog;
