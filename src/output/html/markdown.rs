//! The Markdown that a TextBlock knows: bold, italic, links and lists. All else stays as written.

use pulldown_cmark::{Event, LinkType, Parser, Tag, TagEnd};

use super::address;
use crate::output::escape::as_sent;

#[derive(Clone, Default)]
pub struct TextRun {
    pub text: String,
    pub is_bold: bool,
    pub is_italic: bool,
    pub href: Option<String>,
}

#[derive(Default)]
pub struct Line {
    /// The bullet or number of a list item.
    pub marker: Option<String>,
    /// How many lists it stands in.
    pub depth: usize,
    pub runs: Vec<TextRun>,
}

pub fn lines(text: &str) -> Vec<Line> {
    let mut writer = Writer::default();
    let mut events = Parser::new(text).into_offset_iter();
    while let Some((event, range)) = events.next() {
        if !writer.follow(&event) {
            writer.write(&text[range.clone()]);
            if let Event::Start(tag) = event {
                events
                    .find(|(event, closed)| *event == Event::End(tag.to_end()) && *closed == range);
            }
        }
    }
    writer.lines.retain(|line| !line.runs.is_empty());
    writer.lines
}

#[derive(Default)]
struct Writer {
    lines: Vec<Line>,
    style: TextRun,
    /// For each open list, the number of its next item if it has numbers.
    lists: Vec<Option<u64>>,
}

impl Writer {
    /// False for what a TextBlock does not know.
    fn follow(&mut self, event: &Event) -> bool {
        match event {
            Event::Text(text) => self.write(text),
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => {
                self.style.is_bold = matches!(event, Event::Start(_))
            }
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => {
                self.style.is_italic = matches!(event, Event::Start(_))
            }
            Event::Start(Tag::Link { dest_url, link_type: LinkType::Inline, .. }) => {
                self.style.href = address::href(dest_url)
            }
            Event::End(TagEnd::Link) => self.style.href = None,
            Event::Start(Tag::List(first)) => self.lists.push(*first),
            Event::Start(Tag::Item) => {
                let number = self
                    .lists
                    .last_mut()
                    .and_then(Option::as_mut)
                    .map(|next| std::mem::replace(next, *next + 1));
                let marker = number.map_or("•".to_owned(), |number| format!("{number}."));
                self.lines.push(Line {
                    marker: Some(marker),
                    depth: self.lists.len(),
                    runs: Vec::new(),
                });
            }
            Event::End(TagEnd::List(_)) => {
                self.lists.pop();
                self.lines.push(Line::default());
            }
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Paragraph) => {
                self.lines.push(Line { depth: self.lists.len(), ..Line::default() })
            }
            Event::Start(Tag::Paragraph) | Event::End(TagEnd::Item) => {}
            _ => return false,
        }
        true
    }

    fn write(&mut self, text: &str) {
        for (index, piece) in text.split('\n').enumerate() {
            if index > 0 || self.lines.is_empty() {
                self.lines.push(Line::default());
            }
            if let Some(line) = self.lines.last_mut()
                && !piece.is_empty()
            {
                line.runs.push(TextRun {
                    text: as_sent(&piece.trim_end_matches('\r').replace('\t', " ")),
                    ..self.style.clone()
                });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn knows_the_subset_and_leaves_the_rest_as_written() {
        let text = "**b** _i_ [a](https://example.com) [j](javascript:x) `c` <i>h</i> ![p](q)\
            \n\n# t\n\n3. x\n4. y";
        let run = |run: &super::TextRun| {
            let marks = [(run.is_bold, "B:"), (run.is_italic, "I:"), (run.href.is_some(), "A:")];
            marks.iter().filter(|(is_on, _)| *is_on).map(|(_, mark)| *mark).collect::<String>()
                + &run.text
        };
        let lines: Vec<_> = super::lines(text)
            .into_iter()
            .map(|line| {
                line.marker.unwrap_or_default() + &line.runs.iter().map(run).collect::<String>()
            })
            .collect();
        assert_eq!(lines, ["B:b I:i A:a j `c` <i>h</i> ![p](q)", "# t", "3.x", "4.y"]);
    }
}
