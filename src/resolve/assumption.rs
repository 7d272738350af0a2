//! What citecheck takes Copilot to do where Microsoft's pages are silent.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assumption {
    ProseIsSkipped,
    OnlyTextBlocksCount,
    EachSelectedNode,
    ArrayIsTheList,
    LetterCaseCounts,
    ObjectIsTheItem,
    ListWinsOverObject,
    EmptyPropertiesInfer,
    ScalarIsText,
    UnusableIsMissing,
    FirstMatch,
    OtherUrlIsDead,
    CardSeesCitationFields,
    SelectorHoldsTheCard,
}

impl Assumption {
    pub const ALL: [Self; 14] = [
        Self::ProseIsSkipped,
        Self::OnlyTextBlocksCount,
        Self::EachSelectedNode,
        Self::ArrayIsTheList,
        Self::LetterCaseCounts,
        Self::ObjectIsTheItem,
        Self::ListWinsOverObject,
        Self::EmptyPropertiesInfer,
        Self::ScalarIsText,
        Self::UnusableIsMissing,
        Self::FirstMatch,
        Self::OtherUrlIsDead,
        Self::CardSeesCitationFields,
        Self::SelectorHoldsTheCard,
    ];

    /// Its name in the JSON report.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    pub fn statement(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::ProseIsSkipped => {
                ("prose-is-passed-over", "a prose block beside a JSON block is skipped")
            }
            Self::OnlyTextBlocksCount => (
                "only-text-blocks-count",
                "data outside the text blocks of an MCP result is not read",
            ),
            Self::EachSelectedNode => (
                "each-selected-node",
                "each node that a wildcard, slice or filter selects is an item",
            ),
            Self::ArrayIsTheList => (
                "array-is-the-list",
                "without `data_path`, the elements of a bare array are the items",
            ),
            Self::LetterCaseCounts => (
                "letter-case-counts",
                "a member that differs from an alias in letter case is not an alias",
            ),
            Self::ObjectIsTheItem => (
                "object-is-the-item",
                "without `data_path`, an object with no results alias is the one item",
            ),
            Self::ListWinsOverObject => (
                "list-wins-over-object",
                "such an object is not an item when another payload has a list",
            ),
            Self::EmptyPropertiesInfer => (
                "empty-properties-infer",
                "`properties` that map no citation field leave inference on",
            ),
            Self::ScalarIsText => {
                ("scalar-is-text", "a number or a boolean serves as a title or subtitle")
            }
            Self::UnusableIsMissing => {
                ("unusable-is-missing", "a null, blank or mistyped value counts as missing")
            }
            Self::FirstMatch => {
                ("first-match", "a property that selects several nodes takes the first")
            }
            Self::OtherUrlIsDead => (
                "other-url-is-dead",
                "text that is not an absolute http(s) URL gives a dead citation",
            ),
            Self::SelectorHoldsTheCard => (
                "selector-holds-the-card",
                "a card that `template_selector` picks is used as it is",
            ),
            Self::CardSeesCitationFields => (
                "card-sees-citation-fields",
                "`${name}` falls back to the citation field of that name",
            ),
        }
    }
}

/// The assumptions that a result rests on.
#[derive(Clone, Copy, Default)]
pub struct Assumptions(u16);

impl Assumptions {
    pub fn add_if(&mut self, is_used: bool, assumption: Assumption) {
        self.0 |= u16::from(is_used) << assumption as u16;
    }

    pub fn iter(self) -> impl Iterator<Item = Assumption> {
        Assumption::ALL
            .into_iter()
            .filter(move |assumption| self.0 & (1 << *assumption as u16) != 0)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_states_each_one() {
        for assumption in super::Assumption::ALL {
            let row = format!("| `{}` | {} |", assumption.name(), assumption.statement());
            assert!(include_str!("../../docs/resolution.md").contains(&row), "{row}");
        }
    }
}
