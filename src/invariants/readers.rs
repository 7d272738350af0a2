//! What must hold for the readers of secrets, placeholders, half-typed files and streams.

use std::path::Path;

use crate::capture::EventReader;
use crate::json::Draft;
use crate::listen::wire::{self, Framing, ReplyHead, RequestHead};
use crate::live;
use crate::lsp;
use crate::project::config::Config;
use crate::project::{EnvironmentName, Project, read};
use crate::source::secret;
use crate::workspace::{FixMode, Workspace};

/// What is masked lies in order, and no text around a password keeps it from being masked.
pub fn secrets(text: &str) {
    let ranges = secret::ranges(text);
    assert!(ranges.iter().all(|range| text.get(range.clone()).is_some()));
    assert!(ranges.windows(2).all(|pair| pair[0].end <= pair[1].start));
    assert_eq!(
        secret::mask(text) == text,
        ranges.iter().all(|range| text[range.clone()] == *secret::MASK)
    );
    let planted = format!("{text}\n{{\"password\": \"planted-0451\"}}\n{text}");
    assert!(!secret::mask(&planted).contains("planted-0451") || text.contains("planted-0451"));
}

/// The text holds a manifest, its variables, an included file and an OpenAPI file, parted by `\0`.
/// Each finding has a place in a source, and fixes settle.
pub fn placeholders(text: &str) {
    let root = read::absolute_allowing_missing(Path::new("unsaved-project"));
    let files = ["appPackage/plugin.json", "env/.env.dev", "appPackage/a.txt", "appPackage/a.yaml"];
    let mut project =
        Project::of_edited_folder(&root, ignore::gitignore::Gitignore::empty(), Vec::new());
    for (file, part) in files.into_iter().zip(text.split('\0')) {
        project.set_text(&root.join(file), part);
    }
    let env = EnvironmentName::new("dev".to_owned()).ok();
    let mut workspace = Workspace::new(project, &Config { env, ..Config::default() });
    let report = workspace.check().unwrap();
    for label in report.diagnostics.iter().flat_map(|found| found.finding.labels()) {
        assert!(label.span.source.text.get(label.span.range.clone()).is_some());
    }
    super::render(&report);
    drop(report);
    workspace.fix(FixMode::Suggestions).map_err(|failure| failure.to_string()).unwrap();
}

/// The string that is being typed holds the cursor, and any bytes can be read as messages.
pub fn editor(text: &str) {
    for (cursor, _) in text.char_indices().step_by(text.len() / 16 + 1) {
        if let Some(Draft { content, .. }) = Draft::at(text, cursor) {
            assert!(
                text.get(content.clone()).is_some()
                    && content.start <= cursor
                    && cursor <= content.end
            );
        }
    }
    let mut input = text.as_bytes();
    while lsp::read_message(&mut input).is_some() {}
    assert!(input.is_empty());
}

/// A stream gives the same events however it is cut into pieces.
pub fn events(bytes: &[u8]) {
    let read = |piece: usize| {
        let (mut reader, mut messages) = (EventReader::default(), Vec::new());
        for end in (0..bytes.len()).step_by(piece).chain([bytes.len()]) {
            messages.extend(std::iter::from_fn(|| {
                reader.next_message(&bytes[..end], end == bytes.len())
            }));
        }
        (messages, reader.last_id)
    };
    let whole = read(bytes.len() + 1);
    assert_eq!(read(1), whole);
    let (mut reader, mut stream, mut forgetfully) =
        (EventReader::default(), Vec::new(), Vec::new());
    for piece in bytes.chunks(3).chain([&[][..]]) {
        stream.extend(piece);
        while let Some(lines) = reader.next_message(&stream, piece.is_empty()) {
            forgetfully.extend(lines.into_iter().map(|line| stream[line].to_vec()));
        }
        reader.forget_what_was_read(&mut stream);
    }
    assert!(whole.0.iter().flatten().map(|line| &bytes[line.clone()]).eq(&forgetfully));
    for message in whole.0.into_iter().flatten().flat_map(|line| live::unbatch(&bytes[line])) {
        live::classify(message);
    }
}

/// The listener passes on exactly the bytes that it has read, and only to the server's host.
pub fn traffic(bytes: &[u8]) {
    let mut input = bytes;
    let head = wire::read_head(&mut input).unwrap();
    let request = RequestHead::parse(&head);
    if let Some(request) = &request {
        let passed = RequestHead::parse(&request.to_bytes("server"));
        assert!(passed.is_none_or(|it| it.headers.all("host").eq(["server"])
            && it.framing == request.framing
            && it.target == request.target));
        assert!(request.target.starts_with(['/', '*']));
    }
    let framing =
        request.map(|it| it.framing).or(ReplyHead::parse(&head, "GET").map(|it| it.framing));
    let mut output = head;
    wire::pass_body(&mut input, &mut output, framing.unwrap_or(Framing::Chunked), &mut |_| {}).ok();
    assert_eq!([&output, input].concat(), bytes);
}
