//! The page to go back to after logging in.

/// It travels in a cookie, which holds 4 KiB.
pub const LONGEST: usize = 1500;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum ReturnPathError {
    #[error("The address to return to is not a page of this console.")]
    Foreign,
    #[error("The address to return to has more than {LONGEST} characters.")]
    TooLong,
}

/// Takes only a path on this host. Browsers read a backslash as a slash, and skip tabs and line breaks.
pub fn check(path: &str) -> Result<(), ReturnPathError> {
    let is_plain = |text: &str| text.bytes().all(|byte| byte.is_ascii_graphic());
    let before_query = path.split('?').next().unwrap_or_default();
    let is_own =
        path.starts_with('/') && !path.starts_with("//") && !before_query.contains('\\') && is_plain(path);
    match () {
        () if path.len() > LONGEST => Err(ReturnPathError::TooLong),
        () if !is_own || path.starts_with("/auth/") => Err(ReturnPathError::Foreign),
        () => Ok(()),
    }
}
