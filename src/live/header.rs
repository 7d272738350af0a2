//! A request header from the user, whose value may be a secret.

use std::fmt;
use std::str::FromStr;

use ureq::http::{HeaderName, HeaderValue};

use crate::source::secret;

#[derive(Clone, PartialEq, Eq)]
pub struct Header {
    pub(super) name: HeaderName,
    pub(super) value: HeaderValue,
}

/// It quotes nothing, because a header without its colon may be all secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InvalidHeader {
    Name,
    Value,
}

impl Header {
    pub fn bearer(token: &str) -> Result<Self, InvalidHeader> {
        // A token is often copied together with its scheme.
        let token = token.trim();
        let token = token.strip_prefix("Bearer ").unwrap_or(token);
        format!("Authorization: Bearer {token}").parse()
    }

    pub fn value(&self) -> &str {
        self.value.to_str().unwrap_or_default()
    }

    /// The name, in lower case.
    pub fn name(&self) -> &str {
        self.name.as_str()
    }
}

impl FromStr for Header {
    type Err = InvalidHeader;

    fn from_str(line: &str) -> Result<Self, InvalidHeader> {
        let (name, value) = line.split_once(':').ok_or(InvalidHeader::Name)?;
        let name: HeaderName = name.trim().parse().map_err(|_| InvalidHeader::Name)?;
        if !value.is_ascii() {
            return Err(InvalidHeader::Value);
        }
        secret::note_header(name.as_str(), value.trim());
        let value = value.trim().parse().map_err(|_| InvalidHeader::Value)?;
        Ok(Self { name, value })
    }
}

impl fmt::Display for Header {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: ***", self.name)
    }
}

impl fmt::Debug for Header {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl fmt::Display for InvalidHeader {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Name => "write a header as 'Name: value'",
            Self::Value => "a header's value must be printable ASCII on one line",
        })
    }
}

impl std::error::Error for InvalidHeader {}

#[cfg(test)]
mod tests {
    use super::{Header, InvalidHeader};

    #[test]
    fn never_shows_its_value() {
        let header: Header = "X-Api-Key:  a:b ".parse().unwrap();
        assert_eq!(header.name(), "x-api-key");
        assert_eq!(header.value, "a:b");
        assert_eq!(format!("{header} {header:?}"), "x-api-key: *** x-api-key: ***");
    }

    #[test]
    fn refuses_what_is_no_header() {
        assert_eq!("Bearer abc".parse::<Header>(), Err(InvalidHeader::Name));
        assert_eq!("Two words: abc".parse::<Header>(), Err(InvalidHeader::Name));
        assert_eq!("Key: a\r\nOther: b".parse::<Header>(), Err(InvalidHeader::Value));
        assert_eq!("Key: …".parse::<Header>(), Err(InvalidHeader::Value));
    }

    #[test]
    fn takes_a_token_with_or_without_its_scheme() {
        assert_eq!(Header::bearer("abc\r\n"), "Authorization: Bearer abc".parse());
        assert_eq!(Header::bearer("Bearer abc"), "Authorization: Bearer abc".parse());
    }
}
