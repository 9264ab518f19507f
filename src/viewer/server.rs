//! Serves the viewer's page, to this computer alone and only to whoever has its address.

use std::io::Read;

use anyhow::{Context, Result, anyhow};
use tiny_http::{Header, Method, Request, Response, Server};

const PAGE: &str = include_str!("page.html");
const SCRIPT: &str = include_str!("page.js");
const STYLE: &str = include_str!("page.css");
const MAX_BODY: u64 = 1 << 20;
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
                      img-src data:; connect-src 'self'; frame-ancestors 'none'";

type Answer = (u16, &'static str, String);

fn plain(status: u16, text: &str) -> Answer {
    (status, "text/plain", text.to_owned())
}

fn header<'a>(request: &'a Request, name: &'static str) -> Option<&'a str> {
    request
        .headers()
        .iter()
        .find(|header| header.field.equiv(name))
        .map(|header| header.value.as_str())
}

/// Whether a request comes from our own page. A forwarded port may have another number.
fn is_local(request: &Request) -> bool {
    let host = header(request, "Host").unwrap_or_default();
    let name = host.rsplit_once(':').map_or(host, |(name, _)| name);
    matches!(name, "127.0.0.1" | "localhost")
        && header(request, "Origin")
            .is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
}

fn answer(request: &mut Request, token: &str) -> Answer {
    let url = request.url().to_owned();
    let Some(path) = url.strip_prefix(&format!("/{token}/")).filter(|_| is_local(request)) else {
        return plain(403, "Open the address that terrars printed.");
    };
    match (request.method(), path.split_once('/').unwrap_or((path, ""))) {
        (Method::Get, ("", "")) => (200, "text/html", PAGE.to_owned()),
        (Method::Get, ("page.js", "")) => (200, "text/javascript", SCRIPT.to_owned()),
        (Method::Get, ("page.css", "")) => (200, "text/css", STYLE.to_owned()),
        (Method::Get, ("state", version)) => match super::state_after(version.parse().unwrap_or(0))
        {
            Some(state) => (200, "application/json", state.to_string()),
            None => plain(204, ""),
        },
        (Method::Post, ("command", "")) => {
            match serde_json::from_reader(request.as_reader().take(MAX_BODY)).map(super::send) {
                Ok(true) => plain(204, ""),
                Ok(false) => plain(503, "The model is busy."),
                Err(error) => plain(400, &error.to_string()),
            }
        }
        _ => plain(404, "There is no such page."),
    }
}

fn respond(mut request: Request, token: &str) {
    let (status, kind, body) = answer(&mut request, token);
    let mut response = Response::from_data(body).with_status_code(status);
    for (name, value) in [
        ("Content-Type", format!("{kind}; charset=utf-8").as_str()),
        ("Content-Security-Policy", POLICY),
        ("Cache-Control", "no-store"),
        ("Referrer-Policy", "same-origin"),
        ("X-Content-Type-Options", "nosniff"),
    ] {
        Header::from_bytes(name, value).into_iter().for_each(|header| response.add_header(header));
    }
    // A page that has closed needs no answer.
    let _ = request.respond(response);
}

/// Gives the page's address, which holds its secret.
pub(super) fn start() -> Result<String> {
    let server =
        Server::http("127.0.0.1:0").map_err(|error| anyhow!("cannot start the viewer: {error}"))?;
    let address = server.server_addr().to_ip().context("the viewer has no address")?;
    let token: &str = format!("{:032x}", rand::random::<u128>()).leak();
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            let _ = std::thread::Builder::new().spawn(move || respond(request, token));
        }
    });
    Ok(format!("http://{address}/{token}/"))
}
