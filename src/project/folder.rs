//! The names in one folder, for references that are nearly right.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::ffi::{OsStr, OsString};

use crate::diagnostic::spelling::Dictionary;

pub struct Folder {
    names: BTreeSet<OsString>,
    by_lowercase: OnceCell<HashMap<String, OsString>>,
    dictionary: OnceCell<Dictionary>,
}

impl Folder {
    pub fn new(names: Vec<OsString>) -> Self {
        let names = names.into_iter().collect();
        Self { names, by_lowercase: OnceCell::new(), dictionary: OnceCell::new() }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.names.iter().filter_map(|name| name.to_str())
    }

    /// The name as the folder spells it, if it is there in any letter case.
    pub fn spelling(&self, name: &OsStr) -> Option<&OsString> {
        let lowercase = |name: &OsStr| name.to_string_lossy().to_lowercase();
        self.names.get(name).or_else(|| {
            let index = || self.names.iter().rev().map(|it| (lowercase(it), it.clone())).collect();
            self.by_lowercase.get_or_init(index).get(&lowercase(name))
        })
    }

    pub fn nearest(&self, name: &OsStr) -> Option<&str> {
        let index = || Dictionary::new(self.names());
        self.dictionary.get_or_init(index).nearest(&name.to_string_lossy())
    }
}
