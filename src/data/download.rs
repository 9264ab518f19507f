//! Fetching a file, from the web or from a folder.

use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::NamedTempFile;
use ureq::tls::TlsConfig;

const ATTEMPTS: u32 = 3;
const PAUSE: Duration = Duration::from_millis(300);
const PATIENCE: Duration = Duration::from_secs(30);
const LONGEST: Duration = Duration::from_secs(3600);

pub fn is_url(address: &str) -> bool {
    ["http://", "https://"].iter().any(|scheme| address.starts_with(scheme))
}

fn copy(address: &str, into: &mut File) -> Result<()> {
    into.set_len(0)?;
    into.rewind()?;
    if !is_url(address) {
        io::copy(&mut File::open(address.strip_prefix("file://").unwrap_or(address))?, into)?;
        return Ok(());
    }
    #[expect(deprecated, reason = "the provider that replaces it needs CMake and minutes to build")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = ureq::Agent::config_builder()
        .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build())
        .timeout_connect(Some(PATIENCE))
        .timeout_recv_response(Some(PATIENCE))
        .timeout_recv_body(Some(LONGEST));
    let response = config.build().new_agent().get(address).call()?;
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
    let mut file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    let is_final = |error: &anyhow::Error| {
        !is_url(address)
            || matches!(error.downcast_ref(), Some(&ureq::Error::StatusCode(code)) if code < 500 && code != 408 && code != 429)
    };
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
