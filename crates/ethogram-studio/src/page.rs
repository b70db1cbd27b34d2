//! The page, as `build.rs` made it.

use axum::Router;
use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;

#[derive(rust_embed::Embed)]
#[folder = "$OUT_DIR/web/dist"]
struct Page;

pub fn routes() -> Router {
    let asset = async |Path(name): Path<String>| file(&format!("assets/{name}"));
    Router::new().route("/", get(async || file("index.html"))).route("/assets/{name}", get(asset))
}

fn file(name: &str) -> Response {
    match Page::get(name) {
        Some(file) => {
            ([(header::CONTENT_TYPE, file.metadata.mimetype())], file.data).into_response()
        }
        None => StatusCode::NOT_FOUND.into_response(),
    }
}
