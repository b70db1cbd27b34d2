//! How a request fails. The body is a sentence for the user, as plain text.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

pub type Answer<T> = Result<Json<T>, Refusal>;

#[derive(Debug, PartialEq)]
pub enum Refusal {
    Message(String),
    /// The file is no longer the one that the page read.
    ChangedOnDisk,
}

impl From<String> for Refusal {
    fn from(message: String) -> Self {
        Self::Message(message)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        match self {
            Self::Message(message) => (StatusCode::BAD_REQUEST, message).into_response(),
            Self::ChangedOnDisk => {
                (StatusCode::CONFLICT, "the file has changed on disk").into_response()
            }
        }
    }
}

/// Does slow work off the one thread that serves requests.
pub async fn answer<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Answer<T> {
    let done = tokio::task::spawn_blocking(work).await;
    done.map_err(|error| format!("the studio has a bug: {error}"))?.map(Json)
}
