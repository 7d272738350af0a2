//! Where each value of a document is written.
//!
//! A layout is built only when something is reported, by reading the text again beside the tree.
//! Values are known by their address, so that whatever a JSONPath selects can be located.

use std::ops::Range;

use serde_json::Value;

use super::token::{Token, key_name, punctuation, tokens_from};

/// Offsets are 32 bits wide, which the limit on file size allows.
struct LayoutEntry {
    address: usize,
    key: Range<u32>,
    value: Range<u32>,
}

pub struct TextPlace {
    /// Absent for the root and for the elements of an array.
    pub key: Option<Range<usize>>,
    pub value: Range<usize>,
}

pub struct Layout(Vec<LayoutEntry>);

impl Layout {
    /// Places only the first `most_elements` of each array.
    pub fn of_json(text: &str, root: &Value, most_elements: usize) -> Self {
        let mut builder = LayoutBuilder::new(root);
        let mut tokens = tokens_from(text, 0);
        while let Some((token, range)) = tokens.next() {
            match token {
                Token::Comma if builder.elements_read() >= most_elements => {
                    let end = range.end + rest_of_container(&text[range.end..]);
                    builder.close(end);
                    tokens = tokens_from(text, end);
                }
                Token::Comma | Token::Colon => {}
                Token::Open => builder.open(range.start, text[range].starts_with('{')),
                Token::Close => builder.close(range.end),
                _ if builder.expects_key() => builder.key(&key_name(&text[range.clone()]), range),
                _ => builder.scalar(range),
            }
        }
        builder.finish()
    }

    pub fn place(&self, value: &Value) -> Option<TextPlace> {
        let wanted = address(value);
        // Of two equal keys the later one holds the value.
        let entry = self.0[..self.0.partition_point(|entry| entry.address <= wanted)].last()?;
        let widen = |range: &Range<u32>| range.start as usize..range.end as usize;
        (entry.address == wanted).then(|| TextPlace {
            key: (!entry.key.is_empty()).then(|| widen(&entry.key)),
            value: widen(&entry.value),
        })
    }
}

/// The length of what is left of the container that is open.
fn rest_of_container(text: &str) -> usize {
    let mut depth = 0_usize;
    for (token, offset) in punctuation(text) {
        match token {
            Token::Open => depth += 1,
            Token::Close if depth == 0 => return offset + 1,
            Token::Close => depth -= 1,
            _ => {}
        }
    }
    text.len()
}

pub fn address(value: &Value) -> usize {
    std::ptr::from_ref(value).addr()
}

/// A value that is about to be read. It is not in the tree when a later, equal key replaced it.
struct ChildKey<'v> {
    value: Option<&'v Value>,
    key: Range<usize>,
}

struct Container<'v> {
    slot: ChildKey<'v>,
    start: usize,
    is_object: bool,
    elements_read: usize,
}

/// Follows a parser's events through the tree that they describe.
pub struct LayoutBuilder<'v> {
    entries: Vec<LayoutEntry>,
    containers: Vec<Container<'v>>,
    announced: Option<ChildKey<'v>>,
}

impl<'v> LayoutBuilder<'v> {
    pub fn new(root: &'v Value) -> Self {
        let announced = Some(ChildKey { value: Some(root), key: 0..0 });
        Self { entries: Vec::new(), containers: Vec::new(), announced }
    }

    pub fn expects_key(&self) -> bool {
        self.announced.is_none() && self.containers.last().is_some_and(|open| open.is_object)
    }

    pub fn key(&mut self, name: &str, key: Range<usize>) {
        let value = self.containers.last().and_then(|open| open.slot.value?.get(name));
        self.announced = Some(ChildKey { value, key });
    }

    pub fn scalar(&mut self, range: Range<usize>) {
        let slot = self.next_slot();
        self.record(slot, range);
    }

    pub fn open(&mut self, start: usize, is_object: bool) {
        let slot = self.next_slot();
        self.containers.push(Container { slot, start, is_object, elements_read: 0 });
    }

    pub fn close(&mut self, end: usize) {
        if let Some(container) = self.containers.pop() {
            self.record(container.slot, container.start..end.max(container.start));
        }
    }

    pub fn finish(mut self) -> Layout {
        self.entries.sort_unstable_by_key(|entry| (entry.address, entry.value.start));
        Layout(self.entries)
    }

    /// The count is 0 inside an object, so only arrays are cut short.
    fn elements_read(&self) -> usize {
        self.containers.last().map_or(0, |open| open.elements_read)
    }

    fn next_slot(&mut self) -> ChildKey<'v> {
        self.announced.take().unwrap_or_else(|| {
            let value = self.containers.last_mut().and_then(|array| {
                array.elements_read += 1;
                array.slot.value?.get(array.elements_read - 1)
            });
            ChildKey { value, key: 0..0 }
        })
    }

    fn record(&mut self, slot: ChildKey, range: Range<usize>) {
        let narrow = |range: Range<usize>| range.start as u32..range.end as u32;
        if let Some(address) = slot.value.map(address) {
            self.entries.push(LayoutEntry { address, key: narrow(slot.key), value: narrow(range) });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tail_of_a_long_array_is_skipped_and_the_rest_is_placed() {
        let text = r#"{"list": [1, [2], {"a": ["]"]}, 4], "after": {"b": 5, "c": 6, "d": 7}}"#;
        let root: Value = serde_json::from_str(text).unwrap();
        let layout = Layout::of_json(text, &root, 2);
        let written = |pointer| Some(&text[layout.place(root.pointer(pointer)?)?.value]);
        assert_eq!(written("/list"), Some(r#"[1, [2], {"a": ["]"]}, 4]"#));
        assert_eq!(written("/list/1/0"), Some("2"));
        assert_eq!(written("/list/2"), None);
        assert_eq!(written("/after/d"), Some("7"));
        assert_eq!(written(""), Some(text));
    }
}
