//! The keys inside `response_semantics`.

use std::fmt;

use super::Field;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    DataPath,
    Properties,
    StaticTemplate,
    OauthCardPath,
    Field(Field),
    TemplateSelector,
}

impl Key {
    pub const TITLE: Self = Self::Field(Field::Title);
    pub const URL: Self = Self::Field(Field::Url);

    /// The keys of `response_semantics` itself.
    pub const OUTER: &[Self] =
        &[Self::DataPath, Self::Properties, Self::StaticTemplate, Self::OauthCardPath];
    /// The keys of its `properties`.
    pub const INNER: &[Self] = &[
        Self::TITLE,
        Self::Field(Field::Subtitle),
        Self::URL,
        Self::Field(Field::ThumbnailUrl),
        Self::Field(Field::Label),
        Self::TemplateSelector,
    ];

    pub const fn name(self) -> &'static str {
        match self {
            Self::DataPath => "data_path",
            Self::Properties => "properties",
            Self::StaticTemplate => "static_template",
            Self::OauthCardPath => "oauth_card_path",
            Self::Field(field) => field.key(),
            Self::TemplateSelector => "template_selector",
        }
    }

    pub fn is_property(self) -> bool {
        Self::INNER.contains(&self)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
