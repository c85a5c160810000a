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

/// Copies of the others, compressed by the build.
#[derive(Embed)]
#[folder = "$OUT_DIR/brotli"]
struct Brotli;

/// Every page is the same document; the frontend reads the path.
pub async fn page() -> Html<&'static str> {
    Html(include_str!("../../../assets/index.html"))
}

/// A browser asks again on each visit, so that an upgrade shows at once, and gets a 304.
pub async fn file(Path(path): Path<String>, headers: HeaderMap) -> Response {
    let compressed = Brotli::get(&path).filter(|_| accepts_brotli(&headers));
    let encoding = compressed.is_some().then_some([(header::CONTENT_ENCODING, "br")]);
    let Some(file) = compressed.or_else(|| Static::get(&path)).or_else(|| Frontend::get(&path)) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let etag = format!("\"{}\"", hex::encode(file.metadata.sha256_hash()));
    let caching = [
        (header::ETAG, etag.as_str()),
        (header::CACHE_CONTROL, "no-cache"),
        (header::VARY, "accept-encoding"),
    ];
    match headers.get(header::IF_NONE_MATCH).is_some_and(|known| *known == etag) {
        true => (StatusCode::NOT_MODIFIED, caching).into_response(),
        false => {
            (caching, encoding, [(header::CONTENT_TYPE, file.metadata.mimetype())], file.data).into_response()
        }
    }
}

/// As browsers ask for it. Whoever weighs their choices gets the plain file.
fn accepts_brotli(headers: &HeaderMap) -> bool {
    let accepted = headers.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok());
    accepted.is_some_and(|list| list.split(',').any(|coding| coding.trim() == "br"))
}
