//! Who may talk to the server.
//!
//! The token is the first part of every path. So the page's relative addresses all carry it, and
//! there is no cookie, which a browser would also hand to every other port of this computer.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use subtle::ConstantTimeEq;

/// The page runs only its own script, talks only to this server, and cannot be framed.
const POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub struct Guard {
    token: String,
    port: u16,
}

impl Guard {
    pub fn new(port: u16) -> Result<Self, String> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| format!("cannot make a token: {error}"))?;
        Ok(Self { token: format!("{:032x}", u128::from_le_bytes(bytes)), port })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// Puts every route under the token and behind the checks.
    pub fn around(self, routes: Router) -> Router {
        let routes = Router::new().nest(&format!("/{}/", self.token), routes);
        // The outer router has no routes, so nothing looks at a path before the checks do.
        let checks = middleware::from_fn_with_state(Arc::new(self), check);
        Router::new().fallback_service(routes).layer(checks)
    }

    /// A page that has pointed its own name at this computer still sends that name.
    fn is_own_host(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && port.parse() == Ok(self.port)
    }

    fn refusal(&self, request: &Request) -> Option<&'static str> {
        let header = |name| request.headers().get(name).map(|it| it.to_str().unwrap_or_default());
        let host = header(header::HOST).unwrap_or_default();
        let token = request.uri().path().split('/').nth(1).unwrap_or_default();
        if !self.is_own_host(host) {
            Some("The studio answers only at 127.0.0.1 and localhost.")
        } else if header(header::ORIGIN).is_some_and(|it| it.strip_prefix("http://") != Some(host))
        {
            Some("The studio answers only its own page.")
        } else if !bool::from(token.as_bytes().ct_eq(self.token.as_bytes())) {
            Some("Open the whole address that ethogram-studio printed.")
        } else {
            None
        }
    }
}

async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.refusal(&request) {
        Some(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
        None if request.uri().path()[1..] == guard.token => {
            Redirect::temporary(&format!("/{}/", guard.token)).into_response()
        }
        None => next.run(request).await,
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
