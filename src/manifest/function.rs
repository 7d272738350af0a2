//! An entry of a plugin's `functions`.

use super::Version;
use super::{Key, Mapping, Path, Semantics, misplaced};
use crate::json::{Damage, Node, References};

pub struct Function<'a> {
    pub node: Node<'a>,
    pub name: &'a str,
    pub semantics: Option<Semantics<'a>>,
    pub mapping: Mapping,
    pub template_selector: Path,
    /// The static card, inline or from its file.
    pub card: Option<Node<'a>>,
    pub card_damage: Option<Damage>,
    /// A `response_semantics` that may be this function's stands where Copilot does not look.
    pub has_misplaced_semantics: bool,
    pub version: Version,
}

impl<'a> Function<'a> {
    pub(super) fn read(node: Node<'a>, references: &'a References, version: Version) -> Self {
        let semantics = Self::semantics_of(node);
        let value_of = |key| semantics?.get(key);
        let template = value_of(Key::StaticTemplate).filter(|template| template.value.is_object());
        let file = template.and_then(|template| template.get("file"));
        Self {
            node,
            name: node.text_of("name").unwrap_or_default(),
            semantics,
            mapping: semantics.map(Semantics::mapping).unwrap_or_default(),
            template_selector: Path::read(value_of(Key::TemplateSelector)),
            card: file.map_or(template, |file| references.target(file)),
            card_damage: file.and_then(|file| references.damage(file)),
            has_misplaced_semantics: false,
            version,
        }
    }

    pub fn semantics_of(function: Node<'a>) -> Option<Semantics<'a>> {
        Some(Semantics { node: function.get("capabilities")?.get(Semantics::NAME)? })
    }

    /// Capabilities such as `responseSemantics`.
    pub fn misspelt_semantics(&self) -> impl Iterator<Item = (&'a str, Node<'a>)> + use<'a> {
        let capabilities = self.node.get("capabilities").into_iter().flat_map(Node::members);
        capabilities.filter(|(key, _)| *key != Semantics::NAME && misplaced::is_semantics_key(key))
    }

    /// Whether Copilot asks the user before it calls the function, as it does before a change.
    pub fn asks_for_confirmation(&self) -> bool {
        let confirmation = self.node.get("capabilities").and_then(|all| all.get("confirmation"));
        confirmation.is_some_and(|confirmation| {
            confirmation.text_of("type") != Some("None")
                && confirmation.value["isNonConsequential"] != true
        })
    }

    /// Whether its `security_info` says that it changes something.
    pub fn updates_state(&self) -> bool {
        let handling = self.node.value["capabilities"]["security_info"]["data_handling"].as_array();
        handling.is_some_and(|kinds| kinds.contains(&"ResourceStateUpdate".into()))
    }

    /// Whether it maps a `url`, or has tried to.
    pub fn maps_a_url(&self) -> bool {
        *self.path(Key::URL) != Path::Absent || self.is_unreadable(Key::URL)
    }

    /// Where the function writes its name.
    pub fn name_node(&self) -> Node<'a> {
        self.node.get("name").unwrap_or(self.node)
    }

    /// What its `response_semantics` hold under `key`.
    pub fn value_of(&self, key: Key) -> Option<Node<'a>> {
        self.semantics?.get(key)
    }

    pub fn path(&self, key: Key) -> &Path {
        match key {
            Key::DataPath => &self.mapping.data_path,
            Key::Field(field) => &self.mapping.fields[field],
            Key::TemplateSelector => &self.template_selector,
            Key::Properties | Key::StaticTemplate | Key::OauthCardPath => &Path::Absent,
        }
    }

    /// Whether the author tried to set a path and failed in a way that has its own finding, or left
    /// it to a placeholder. What follows from that is not reported again.
    pub fn is_unreadable(&self, key: Key) -> bool {
        let Some(semantics) = self.semantics else {
            return self.has_misplaced_semantics || self.misspelt_semantics().next().is_some();
        };
        let path = self.path(key);
        if *path != Path::Absent {
            return path.valid().is_none();
        }
        let properties = semantics.get(Key::Properties);
        let is_meant =
            |meant| meant == Some(key) || meant == Some(Key::Properties) && properties.is_none();
        key == Key::DataPath
            || !semantics.node.value.is_object()
            || properties.is_some_and(|properties| !properties.value.is_object())
            || semantics.unknown_keys().iter().any(|unknown| is_meant(unknown.meant))
    }
}
