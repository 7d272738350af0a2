//! The name of a call, and of the file that records it.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// One call of a function. Several calls of one function differ in their label.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CallName {
    pub function: String,
    pub label: Option<String>,
}

impl CallName {
    /// `search.no-hits.sse` is the call `no-hits` of `search`.
    pub fn of_file(file: &Path) -> Option<Self> {
        let name = file.file_name()?.to_str()?;
        let (function, rest) = name.split_once('.').unwrap_or((name, ""));
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let label = rest.rsplit_once('.').map(|(label, _)| decoded(label));
        Some(Self { function: decoded(function), label })
    }

    /// A file name that is safe on every system. `is_taken` is asked about each candidate.
    pub fn file_name(&self, is_taken: impl Fn(&str) -> bool) -> String {
        const UNSAFE: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-');
        let spelt = |spell: fn(&str) -> String| {
            let parts = [&self.function].into_iter().chain(&self.label);
            parts.map(|part| spell(&abridged(part)) + ".").collect::<String>() + "json"
        };
        let plain = spelt(|part| utf8_percent_encode(part, UNSAFE).to_string());
        if !is_a_device(&self.function) && !is_taken(&plain) {
            return plain;
        }
        // With every letter escaped, names differ also where letter case does not count.
        spelt(|part| part.bytes().map(|byte| format!("%{byte:02X}")).collect())
    }

    /// The name as a file can hold it.
    pub fn abridged(&self) -> Self {
        Self { function: abridged(&self.function), label: self.label.as_deref().map(abridged) }
    }
}

impl std::fmt::Display for CallName {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.function)?;
        self.label.iter().try_for_each(|label| write!(formatter, ".{label}"))
    }
}

/// A name that is too long for a file keeps its start, and gets a hash of the whole.
pub fn abridged(name: &str) -> String {
    const LONGEST: usize = 80;
    let escapes =
        name.bytes().filter(|byte| !byte.is_ascii_alphanumeric() && !b"_-".contains(byte));
    if !name.is_empty() && name.len() + 2 * escapes.count() <= LONGEST {
        return name.to_owned();
    }
    // This is FNV-1a. The hashers of the standard library may change between releases.
    let hash = name
        .bytes()
        .fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("{}-{hash:08x}", &name[..crate::source::character_start(name, 21)])
}

/// Windows reserves these names, with any extension.
fn is_a_device(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let port = name.strip_suffix(|last: char| last.is_ascii_digit());
    matches!(&*name, "con" | "prn" | "aux" | "nul") || matches!(port, Some("com" | "lpt"))
}
