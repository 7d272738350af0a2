//! `--record`: a survey's replies as files, from which a later check gets the same verdicts.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Survey;
use crate::capture::{Capture, recording};
use crate::diagnostic::Failure;
use crate::manifest::Kind;
use crate::project::{read, write};
use crate::source::{Source, secret};

pub struct Recorded {
    pub files: usize,
    /// These files were in the folder, and this survey had no reply for them.
    pub left_over: Vec<PathBuf>,
}

pub fn record(survey: &Survey, folder: &Path) -> Result<Recorded, Failure> {
    let tools =
        survey.tools.iter().map(|tools| (recording::TOOL_LIST_STEM.to_owned(), tools.text.clone()));
    let replies =
        survey.replies.iter().map(|replied| (replied.call.stem(), stable(&replied.source)));
    let files: Vec<_> = tools
        .chain(replies)
        .map(|(stem, text)| (folder.join(stem + ".json"), secret::mask_known(&text).into_owned()))
        .collect();
    for (file, _) in &files {
        if file.is_file() && Kind::of_words(&read::file(file)?.text).is_some() {
            let message = "it is a manifest, and is left as it is; record into a folder of its own";
            return Err(Failure::at(file.display(), message));
        }
    }
    let cannot_write =
        |path: &Path, error| Failure::at(format_args!("cannot write {}", path.display()), error);
    fs::create_dir_all(folder).map_err(|error| cannot_write(folder, error))?;
    for (file, text) in &files {
        // A checkout may have changed the line ends, which is no reason to touch the file.
        let is_current =
            read::file(file).is_ok_and(|present| present.text.lines().eq(text.lines()));
        if !is_current {
            write::whole(file, |output| output.write_all(text.as_bytes()))
                .map_err(|error| cannot_write(file, error))?;
        }
    }
    let written: HashSet<_> = files.iter().map(|(file, _)| file).collect();
    let mut left_over = read::recorded_responses(folder)?;
    left_over.retain(|file| !written.contains(file));
    Ok(Recorded { files: files.len(), left_over })
}

fn stable(source: &Rc<Source>) -> String {
    let capture = Capture::read(source.clone()).ok();
    let messages: Vec<_> = capture.iter().flat_map(Capture::messages).collect();
    let stable = match messages[..] {
        [message] if !source.text.starts_with("HTTP/") => recording::stable_form(message),
        _ => None,
    };
    stable.unwrap_or_else(|| source.text.clone())
}
