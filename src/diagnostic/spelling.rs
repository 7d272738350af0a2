//! Which name a misspelt one was meant to be.

/// The one name that `written` is a slip for.
pub fn nearest<'n>(written: &str, names: impl IntoIterator<Item = &'n str>) -> Option<&'n str> {
    const LONGEST: usize = 200;
    let written = letters(written);
    let mut close = Vec::new();
    for name in names {
        let wanted = letters(name);
        let tolerance = (wanted.len() / 4).clamp(1, 3);
        if wanted.len().abs_diff(written.len()) > tolerance || wanted.len() >= LONGEST {
            continue;
        }
        let distance = strsim::osa_distance(&written, &wanted);
        if distance <= tolerance {
            close.push((distance, name));
        }
    }
    close.sort_unstable();
    close.dedup();
    match close[..] {
        [(best, _), (next, _), ..] if best == next => None,
        _ => close.first().map(|(_, name)| *name),
    }
}

/// A name without letter case and separators.
pub fn letters(name: &str) -> String {
    name.to_lowercase().replace(['_', '-', ' '], "")
}

/// Names that are searched many times, each time at a cost that does not grow with their number.
///
/// A slip leaves the start or the end of a name whole, so the name that was meant stands near it
/// in one of two alphabetical orders.
pub struct Dictionary {
    by_start: Vec<(String, String)>,
    by_end: Vec<(String, String)>,
}

impl Dictionary {
    pub fn new<'n>(names: impl Iterator<Item = &'n str> + Clone) -> Self {
        let sorted = |key: fn(&str) -> String| {
            let mut entries: Vec<_> =
                names.clone().map(|name| (key(name), name.to_owned())).collect();
            entries.sort_unstable();
            entries
        };
        Self { by_start: sorted(letters), by_end: sorted(backwards) }
    }

    pub fn nearest(&self, written: &str) -> Option<&str> {
        let by_start = neighbours(&self.by_start, &letters(written));
        nearest(written, by_start.chain(neighbours(&self.by_end, &backwards(written))))
    }
}

fn backwards(name: &str) -> String {
    letters(name).chars().rev().collect()
}

fn neighbours<'d>(
    entries: &'d [(String, String)],
    key: &str,
) -> impl Iterator<Item = &'d str> + use<'d> {
    const EACH_WAY: usize = 16;
    let place = entries.partition_point(|(other, _)| other.as_str() < key);
    let around = place.saturating_sub(EACH_WAY)..entries.len().min(place + EACH_WAY);
    entries[around].iter().map(|(_, name)| name.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nearest_needs_one_close_name() {
        let names = ["data_path", "title", "subtitle", "url"];
        assert_eq!(nearest("DataPath", names), Some("data_path"));
        assert_eq!(nearest("titel", names), Some("title"));
        assert_eq!(nearest("author", names), None);
        assert_eq!(nearest("cat", ["car", "cap"]), None);
    }

    #[test]
    fn a_dictionary_finds_a_slip_at_either_end_among_many_names() {
        let others: Vec<_> = (0..500).map(|number| format!("report{number}")).collect();
        let dictionary = Dictionary::new(others.iter().map(String::as_str).chain(["listOrders"]));
        assert_eq!(dictionary.nearest("list_orderz"), Some("listOrders"));
        assert_eq!(dictionary.nearest("zistOrders"), Some("listOrders"));
        assert_eq!(dictionary.nearest("delete"), None);
    }
}
