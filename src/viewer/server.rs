//! Serves the viewer's page, to this computer alone and only to whoever has its address.

use std::io::Read;

use anyhow::{Context, Result, anyhow};
use tiny_http::{Header, Method, Request, Response, Server};

use super::shared::{obey, shared, state_after};
use crate::render::page;

/// The files of the page, by their names in an address.
const FILES: [(&str, &str); 12] = [
    ("pictures.css", page::STYLE),
    ("pictures.js", page::SCRIPT),
    ("", include_str!("page/page.html")),
    ("page.css", include_str!("page/page.css")),
    ("page.js", include_str!("page/page.js")),
    ("controls.js", include_str!("page/controls.js")),
    ("dom.js", include_str!("page/dom.js")),
    ("form.js", include_str!("page/form.js")),
    ("lens.js", include_str!("page/lens.js")),
    ("link.js", include_str!("page/link.js")),
    ("output.js", include_str!("page/output.js")),
    ("pane.js", include_str!("page/pane.js")),
];
const NO_PAGE: &str = "There is no such page.";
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

fn file(name: &str) -> Answer {
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        _ => "text/html",
    };
    let found = FILES.iter().find(|(known, _)| *known == name);
    found.map_or_else(|| plain(404, NO_PAGE), |(_, text)| (200, kind, (*text).to_owned()))
}

fn answer(request: &mut Request, token: &str) -> Answer {
    let url = request.url().to_owned();
    let Some(path) = url.strip_prefix(&format!("/{token}/")).filter(|_| is_local(request)) else {
        return plain(403, "Open the address that terrars printed.");
    };
    let number = |text: &str| text.parse().unwrap_or(0);
    match (request.method(), &path.split('/').collect::<Vec<_>>()[..]) {
        (Method::Get, ["output.txt"]) => (200, "text/plain", shared().transcript.whole()),
        (Method::Get, [name]) => file(name),
        (Method::Get, ["state", version, printed]) => {
            match state_after(number(version), number(printed)) {
                Some(state) => (200, "application/json", state),
                None => plain(204, ""),
            }
        }
        (Method::Post, ["command"]) => {
            match serde_json::from_reader(request.as_reader().take(MAX_BODY)).map(obey) {
                Ok(version) => (200, "application/json", version.to_string()),
                Err(error) => plain(400, &error.to_string()),
            }
        }
        _ => plain(404, NO_PAGE),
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
