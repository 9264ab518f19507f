//! Fetching a file, from the web or from a folder.

use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;
use ureq::http::header::{ACCEPT_ENCODING, CONTENT_ENCODING};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

const ATTEMPTS: u32 = 3;
const PAUSE: Duration = Duration::from_millis(300);
const PATIENCE: Duration = Duration::from_secs(30);
const LONGEST: Duration = Duration::from_secs(3600);

/// An answer that another attempt would not change.
#[derive(Debug)]
struct Final(String);

impl std::fmt::Display for Final {
    fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result {
        to.write_str(&self.0)
    }
}

/// What follows one of some schemes, which may be in any letter case.
fn after_scheme<'a>(address: &'a str, schemes: &[&str]) -> Option<&'a str> {
    let (scheme, rest) = address.split_once(':')?;
    schemes.contains(&&*scheme.to_ascii_lowercase()).then_some(rest)
}

pub fn is_url(address: &str) -> bool {
    after_scheme(address, &["http", "https"]).is_some_and(|rest| rest.starts_with("//"))
}

/// The path that a `file:` URL stands for, by RFC 8089. Any other address comes back as it is.
pub fn without_file_scheme(address: &str) -> Result<String> {
    let Some(mut path) = after_scheme(address, &["file"]) else { return Ok(address.to_owned()) };
    if let Some(rest) = path.strip_prefix("//") {
        let (host, below) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        ensure!(
            host.is_empty() || host.eq_ignore_ascii_case("localhost"),
            "{address} is on the machine '{host}'; a path on this one starts with file:///"
        );
        path = below;
    }
    let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
    let path = path[usize::from(has_drive)..].split(['?', '#']).next().unwrap_or_default();
    Ok(percent_encoding::percent_decode_str(path).decode_utf8()?.into_owned())
}

/// The authorities that `SSL_CERT_FILE` and `SSL_CERT_DIR` name, or else Mozilla's.
fn authorities() -> Result<RootCerts> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if !is_set("SSL_CERT_FILE") && !is_set("SSL_CERT_DIR") {
        return Ok(RootCerts::WebPki);
    }
    let found = rustls_native_certs::load_native_certs();
    let cause = found.errors.first().map(|error| format!(": {error}")).unwrap_or_default();
    ensure!(
        !found.certs.is_empty(),
        Final(format!("SSL_CERT_FILE and SSL_CERT_DIR give no certificate{cause}"))
    );
    Ok(found.certs.iter().map(|der| Certificate::from_der(der).to_owned()).into())
}

fn copy(address: &str, into: &mut File) -> Result<()> {
    into.set_len(0)?;
    into.rewind()?;
    if !is_url(address) {
        io::copy(&mut File::open(without_file_scheme(address)?)?, into)?;
        return Ok(());
    }
    #[expect(deprecated, reason = "the provider that replaces it needs CMake and minutes to build")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    // A plain address may lead on to a secure one, but is no reason to fail for want of certificates.
    let is_plain = after_scheme(address, &["http"]).is_some();
    let roots =
        authorities().or_else(|error| if is_plain { Ok(RootCerts::WebPki) } else { Err(error) })?;
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider).root_certs(roots);
    let config = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .http_status_as_error(false)
        .timeout_connect(Some(PATIENCE))
        .timeout_recv_response(Some(PATIENCE))
        .timeout_recv_body(Some(LONGEST));
    let request = config.build().new_agent().get(address).header(ACCEPT_ENCODING, "identity");
    let response = request.call()?;

    // Other successes, such as 204 and 206, do not bring the whole file.
    let status = response.status();
    let refusal = format!("the server answered {status}");
    ensure!(!status.is_server_error() && ![408, 429].contains(&status.as_u16()), refusal);
    ensure!(status == 200, Final(refusal));
    for encoding in response.headers().get_all(CONTENT_ENCODING) {
        let name = String::from_utf8_lossy(encoding.as_bytes());
        ensure!(
            name.is_empty() || name.eq_ignore_ascii_case("identity"),
            Final(format!(
                "the server sent it with the encoding '{name}', though it was asked for none"
            ))
        );
    }
    io::copy(&mut response.into_body().into_reader(), into)?;
    Ok(into.sync_all()?)
}

/// Fetches into a temporary file in `folder`, and gives it once `accept` has. A transfer that
/// fails or is not accepted is tried again, unless the server has refused the request.
pub fn fetch<T>(
    address: &str,
    folder: &Path,
    accept: impl Fn(&Path) -> Result<T>,
) -> Result<(NamedTempFile, T)> {
    let mut file = super::temporary::named_file(folder)?;
    let is_final = |error: &anyhow::Error| !is_url(address) || error.is::<Final>();
    let mut attempt = 1;
    loop {
        match copy(address, file.as_file_mut()).and_then(|()| accept(file.path())) {
            Err(error) if attempt < ATTEMPTS && !is_final(&error) => {
                std::thread::sleep(PAUSE * attempt)
            }
            result => {
                let tries =
                    if attempt > 1 { format!(" in {attempt} attempts") } else { String::new() };
                return Ok((
                    file,
                    result.with_context(|| format!("cannot fetch {address}{tries}"))?,
                ));
            }
        }
        attempt += 1;
    }
}
