//! The files that strings in other files name.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::{Document, Node};

/// It is filled when a project is read, so that nothing later touches the disk. The documents that
/// hold the references must outlive it.
#[derive(Default)]
pub struct References {
    targets: HashMap<usize, Rc<Document<'static>>>,
    broken: HashSet<usize>,
}

impl References {
    pub fn insert(&mut self, reference: Node, target: Rc<Document<'static>>) {
        self.targets.insert(reference.identity(), target);
    }

    pub fn mark_as_broken(&mut self, reference: Node) {
        self.broken.insert(reference.identity());
    }

    pub fn target(&self, reference: Node) -> Option<Node<'_>> {
        self.targets.get(&reference.identity()).map(|document| document.root())
    }

    /// Whether the file is missing or does not parse.
    pub fn is_broken(&self, reference: Node) -> bool {
        self.broken.contains(&reference.identity())
    }
}
