//! The files that strings in other files name.

use std::collections::HashMap;
use std::rc::Rc;

use super::{Document, Node};

/// It is filled when a project is read, so that nothing later touches the disk. The documents that
/// hold the references must outlive it.
#[derive(Default)]
pub struct References {
    targets: HashMap<usize, Rc<Document<'static>>>,
    damages: HashMap<usize, Damage>,
}

/// Why a named file is of no use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Damage {
    Missing,
    Unparsed,
}

impl References {
    pub fn insert(&mut self, reference: Node, target: Rc<Document<'static>>) {
        self.targets.insert(reference.identity(), target);
    }

    pub fn mark(&mut self, reference: Node, damage: Damage) {
        self.damages.insert(reference.identity(), damage);
    }

    pub fn target(&self, reference: Node) -> Option<Node<'_>> {
        self.targets.get(&reference.identity()).map(|document| document.root())
    }

    pub fn damage(&self, reference: Node) -> Option<Damage> {
        self.damages.get(&reference.identity()).copied()
    }
}
