//! Telling results, which cannot be made again, from a suite, which can.

use std::io::{self, BufRead, Read};

use memchr::memmem;

/// Enough to find a record's mark in its header.
const HEADER_BYTES: u64 = 1 << 16;

/// Whether a file is a record in which any test has a verdict. A damaged one counts too.
///
/// # Errors
///
/// If it cannot be read.
pub fn holds_verdicts(mut file: impl BufRead) -> io::Result<bool> {
    let mut window = Vec::new();
    file.by_ref().take(HEADER_BYTES).read_to_end(&mut window)?;
    if memmem::find(&window, super::header::FORMAT.as_bytes()).is_none() {
        return Ok(false);
    }
    // A key in JSON, or an attribute in XML. Inside a name, the quotes would be escaped.
    let key = memmem::Finder::new(b"verdict");
    let length = key.needle().len();
    let is_key = |after: &[u8]| match after.trim_ascii_start() {
        [b'"', rest @ ..] => rest.trim_ascii_start().starts_with(b":"),
        [b'=', rest @ ..] => matches!(rest.trim_ascii_start(), [b'"' | b'\'', ..]),
        _ => false,
    };
    loop {
        if key.find_iter(&window).any(|start| is_key(&window[start + length..])) {
            return Ok(true);
        }
        window.drain(..window.len().saturating_sub(4 * length));
        if file.by_ref().take(HEADER_BYTES).read_to_end(&mut window)? == 0 {
            return Ok(false);
        }
    }
}
