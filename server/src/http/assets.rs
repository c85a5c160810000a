//! The files built into the binary.

use axum::{
    extract::Path,
    http::{HeaderMap, StatusCode, header},
    response::{Html, IntoResponse, Response},
};
use rust_embed::Embed;

#[derive(Embed)]
#[folder = "../assets/public"]
struct Static;

#[derive(Embed)]
#[folder = "$OUT_DIR/bundle"]
struct Frontend;

/// Every page is the same document; the frontend reads the path.
pub async fn page() -> Html<&'static str> {
    Html(include_str!("../../../assets/index.html"))
}

pub async fn file(Path(path): Path<String>, headers: HeaderMap) -> Response {
    let Some(file) = Static::get(&path).or_else(|| Frontend::get(&path)) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let etag = format!("\"{}\"", hex::encode(file.metadata.sha256_hash()));
    let unchanged = headers.get(header::IF_NONE_MATCH).is_some_and(|known| *known == etag);
    let caching = [(header::ETAG, etag), (header::CACHE_CONTROL, "no-cache".to_owned())];
    match unchanged {
        true => (StatusCode::NOT_MODIFIED, caching).into_response(),
        false => (caching, [(header::CONTENT_TYPE, file.metadata.mimetype().to_owned())], file.data)
            .into_response(),
    }
}
