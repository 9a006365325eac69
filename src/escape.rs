//! Users' text, kept on its line, inside its brackets, and from commanding a terminal.

use std::borrow::Cow;

/// A text with its control characters written out.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    escape(text, &[])
}

/// `[On Hook]`
pub(crate) fn state(name: &str) -> String {
    ["[", &escape(name, &[']', '\\']), "]"].concat()
}

/// `"hang up"`
pub(crate) fn event(name: &str) -> String {
    ["\"", &escape(name, &['"', '\\']), "\""].concat()
}

/// Reads a name up to `closer` on the same line, and returns the text after that too. A backslash
/// that escapes nothing stays, as in `C:\data`.
pub(crate) fn read(text: &str, closer: char) -> Option<(Cow<'_, str>, &str)> {
    let split = |text: &'_ str| text.find([closer, '\\', '\n', '\r']);
    let (name, mut rest) = text.split_at(split(text)?);
    let mut name = Cow::Borrowed(name);
    while let Some(after) = rest.strip_prefix('\\') {
        let (character, after) = unescape(after, closer).unwrap_or(('\\', after));
        let plain;
        (plain, rest) = after.split_at(split(after)?);
        name.to_mut().push(character);
        name.to_mut().push_str(plain);
    }
    Some((name, rest.strip_prefix(closer)?))
}

fn escape<'a>(text: &'a str, special: &[char]) -> Cow<'a, str> {
    if !text.contains(|c: char| c.is_control() || special.contains(&c)) {
        return Cow::Borrowed(text);
    }
    let escaped = |c: char| match c {
        _ if c.is_control() => c.escape_unicode().to_string(),
        _ if special.contains(&c) => format!("\\{c}"),
        _ => c.to_string(),
    };
    Cow::Owned(text.chars().map(escaped).collect())
}

fn unescape(text: &str, closer: char) -> Option<(char, &str)> {
    if let Some(rest) = text.strip_prefix([closer, '\\']) {
        return Some((text.chars().next()?, rest));
    }
    let code = text.strip_prefix("u{")?;
    let (digits, rest) = code.split_at(code.find(|c: char| !c.is_ascii_hexdigit())?);
    Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, rest.strip_prefix('}')?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_written_is_read_back() {
        for name in ["", "a]\"b", "\\", "\\u{a}", "two\nlines\x1b", "é\\]"] {
            assert_eq!(read(&format!("{}!", &state(name)[1..]), ']'), Some((name.into(), "!")));
            assert_eq!(read(&event(name)[1..], '"'), Some((name.into(), "")));
        }
        assert_eq!(read("C:\\new]", ']'), Some(("C:\\new".into(), "")));
        assert_eq!(read("open\n]", ']'), None);
    }
}
