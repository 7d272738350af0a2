//! How well a mapping serves a response.

use std::collections::HashSet;

use super::{addresses, names};
use crate::manifest::{Field, Mapping};
use crate::resolve::{Resolution, Status};

#[derive(Clone, Copy, Default)]
pub struct Score {
    pub items: usize,
    pub clickable: usize,
    /// This counts different links that may be the item's page: no picture, endpoint or author.
    pub pages: usize,
    /// This counts links that look like API endpoints or pictures.
    pub doubted: usize,
    pub titled: usize,
    pub fields: usize,
    /// A list was selected, if only an empty one.
    pub has_list: bool,
}

impl Score {
    pub fn of(mapping: &Mapping, resolution: &Resolution) -> Self {
        let may_be_pages =
            mapping.fields[Field::Url].valid().is_none_or(names::may_lead_to_its_page);
        let mut score = Self {
            items: resolution.citations.len(),
            fields: resolution.resolved_fields(),
            has_list: resolution.selection.nodes.iter().any(|(_, node)| node.value.is_array()),
            ..Self::default()
        };
        let mut pages = HashSet::new();
        for citation in &resolution.citations {
            score.titled += usize::from(citation.found(Field::Title).is_some());
            if citation.status == Status::Clickable {
                score.clickable += 1;
                let page = citation.url().filter(|url| addresses::is_page(url));
                score.doubted += usize::from(page.is_none());
                pages.extend(page.filter(|_| may_be_pages));
            }
        }
        Self { pages: pages.len(), ..score }
    }

    pub fn is_for_readers(&self) -> bool {
        self.pages * 2 > self.clickable
    }

    pub fn worsens(&self, old: &Self) -> bool {
        let loses_its_empty_list = old.items == 0 && old.has_list && !self.has_list;
        self.clickable < old.clickable
            || self.pages < old.pages
            || self.titled < old.titled
            || loses_its_empty_list
    }

    pub fn improves(&self, old: &Self) -> bool {
        self.clickable > old.clickable
            || self.pages > old.pages
            || self.titled > old.titled
            || self.fields > old.fields
    }
}
