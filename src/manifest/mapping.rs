//! The paths that turn a payload into citations, apart from where they are written.

use super::{Field, Key, PerField};
use crate::json::Node;
use crate::json::path::{JsonPath, PathError};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub enum Path {
    #[default]
    Absent,
    Valid(JsonPath),
    /// Written, but no JSONPath. It selects nothing.
    Broken,
    /// A placeholder decides what it is.
    Unknown,
}

impl Path {
    pub fn read(node: Option<Node>) -> Self {
        match node.map(|node| node.as_str().map(JsonPath::parse)) {
            None => Self::Absent,
            Some(Some(Ok(path))) => Self::Valid(path),
            Some(Some(Err(PathError::Unknown))) => Self::Unknown,
            Some(_) => Self::Broken,
        }
    }

    pub fn valid(&self) -> Option<&JsonPath> {
        match self {
            Self::Valid(path) => Some(path),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Explicit,
    Inferred,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Mapping {
    pub data_path: Path,
    pub fields: PerField<Path>,
    /// The config's filters for the records that need no link. Each applies to a list.
    pub exemptions: Vec<JsonPath>,
}

impl Mapping {
    pub fn mode(&self) -> Mode {
        let is_mapped = |field| self.fields[field] != Path::Absent;
        if Field::INFERABLE.into_iter().any(is_mapped) { Mode::Explicit } else { Mode::Inferred }
    }

    pub fn with_data_path(mut self, path: JsonPath) -> Self {
        self.data_path = Path::Valid(path);
        self
    }

    pub fn with_field(mut self, field: Field, path: JsonPath) -> Self {
        self.fields[field] = Path::Valid(path);
        self
    }

    /// The keys whose path is not the one in `old`, `data_path` first.
    pub fn changes_from(&self, old: &Self) -> Vec<(Key, &JsonPath)> {
        let fields =
            Field::ALL.map(|field| (Key::Field(field), &self.fields[field], &old.fields[field]));
        let all = [(Key::DataPath, &self.data_path, &old.data_path)].into_iter().chain(fields);
        all.filter(|(_, new, old)| new != old)
            .filter_map(|(key, new, _)| Some((key, new.valid()?)))
            .collect()
    }
}
