//! What the name of a tool says that it does, and to what.

use crate::source::{Vocabulary, words};

const SEARCHES: Vocabulary = Vocabulary("search find query lookup ask");
const READS: Vocabulary = Vocabulary("list get fetch read retrieve browse show describe view");
const EXPORTS: Vocabulary = Vocabulary("export dump backup");
const CHANGES: Vocabulary = Vocabulary(
    "create add delete remove send submit assign unassign cancel approve reject \
    save insert register publish unpublish invite write modify rename destroy purge erase append \
    enable disable restore revoke upsert subscribe unsubscribe unarchive unlink apply replace",
);
/// These are verbs at the start of a name, and often nouns elsewhere, as in `status_update`.
const USUAL_CHANGES: Vocabulary = Vocabulary(
    "update set edit upload move close mark reset clear merge put patch \
    start stop restart deploy import copy toggle transition complete",
);
/// These are as often nouns, as in `release_notes`.
const POSSIBLE_CHANGES: Vocabulary = Vocabulary(
    "post book order place release schedule reply share archive comment \
    link pay log report request",
);
/// These leave open what happens, as in `run_query`.
const RUNS: Vocabulary = Vocabulary("run execute exec invoke trigger call");
/// A name that ends in one of these asks for something, whatever stands before it.
const ANSWERS: Vocabulary = Vocabulary("info details summary history list search");
const JOINERS: Vocabulary = Vocabulary("and or then");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Search,
    Read,
    Export,
    Change,
    /// The name reads and changes, as `get_or_create_user` does.
    ReadAndChange,
    PossibleChange,
    Unknown,
}

pub struct ToolName {
    pub verb: Verb,
    /// The product, as in `jira_get_issue`.
    pub prefix: Option<String>,
    /// What the tool returns, in the singular: `issue` for `jira_get_project_issues`.
    pub noun: Option<String>,
}

impl ToolName {
    pub fn of(name: &str) -> Self {
        let words = words(name);
        let found =
            (0..words.len().min(3)).find_map(|index| Some((index, verb_at(&words, index)?)));
        let last = || Some((words.len().checked_sub(1)?, verb_at(&words, words.len() - 1)?));
        let Some((index, verb)) = found.or_else(last) else {
            let may_change = words.first().is_some_and(|word| POSSIBLE_CHANGES.has(word));
            let verb = if may_change { Verb::PossibleChange } else { Verb::Unknown };
            return Self { verb, prefix: None, noun: noun_in(&words) };
        };
        let (before, after) = (&words[..index], &words[index + 1..]);
        Self { verb, prefix: before.first().cloned(), noun: noun_in(after).or(noun_in(before)) }
    }

    pub fn is_like_a_read(&self) -> bool {
        matches!(self.verb, Verb::Search | Verb::Read)
    }
}

/// Whether a word of reading stands anywhere in a name, as in `risk_register_search`.
pub fn has_a_word_of_reading(name: &str) -> bool {
    [SEARCHES, READS, ANSWERS].iter().any(|vocabulary| vocabulary.has_a_word_of(name))
}

fn verb_at(words: &[String], index: usize) -> Option<Verb> {
    let (word, after) = (&words[index], &words[index + 1..]);
    let is_a_search = SEARCHES.has(word);
    if is_a_search || READS.has(word) {
        return Some(if has_a_change(after) {
            Verb::ReadAndChange
        } else if words.iter().any(|word| JOINERS.has(word)) {
            // No list holds every verb, and `get_and_drop_table` has a second one.
            Verb::Unknown
        } else if is_a_search {
            Verb::Search
        } else {
            Verb::Read
        });
    }
    let is_surely_a_verb = index == 0 || after.last().is_some_and(|last| !ANSWERS.has(last));
    if CHANGES.has(word) || USUAL_CHANGES.has(word) && is_surely_a_verb {
        Some(Verb::Change)
    } else if EXPORTS.has(word) {
        Some(Verb::Export)
    } else {
        (RUNS.has(word) && index == 0).then_some(Verb::Unknown)
    }
}

/// Whether the words after a reading verb name a change: `or_update`, or a plain `delete`.
fn has_a_change(words: &[String]) -> bool {
    let is_joined = |pair: &[String]| {
        let vocabularies = [USUAL_CHANGES, POSSIBLE_CHANGES, EXPORTS, RUNS];
        JOINERS.has(&pair[0]) && vocabularies.iter().any(|it| it.has(&pair[1]))
    };
    words.iter().any(|word| CHANGES.has(word)) || words.windows(2).any(is_joined)
}

/// The last word before `by`, `for` and the like.
fn noun_in(words: &[String]) -> Option<String> {
    let subject =
        words.iter().take_while(|word| !Vocabulary("by for of in from with about").has(word));
    subject
        .filter(|word| !Vocabulary("api post details info").has(word))
        .last()
        .map(|word| singular(word))
}

pub fn singular(word: &str) -> String {
    if let Some(stem) = word.strip_suffix("ies") {
        format!("{stem}y")
    } else if ["sses", "xes", "ches", "shes"].iter().any(|ending| word.ends_with(ending)) {
        word[..word.len() - 2].to_owned()
    } else if word.ends_with("ss") || word.ends_with("us") {
        word.to_owned()
    } else {
        word.strip_suffix('s').unwrap_or(word).to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_verb_of_a_name() {
        for (verb, names) in [
            (
                Verb::Search,
                "search jira_search API-post-search findNotes ask_handbook data_set_search",
            ),
            (
                Verb::Read,
                "list_update_sets getBookDetails notes_list get_export_status API-retrieve-a-page",
            ),
            (
                Verb::Change,
                "createTicket jira_create_issue mark_read API-patch-page issue_delete save_query",
            ),
            (Verb::ReadAndChange, "get_or_create_user find_and_update search_replace list_delete"),
            (Verb::Export, "export_all_notes wiki_export"),
            (Verb::PossibleChange, "release_notes book_room archive"),
            (
                Verb::Unknown,
                "knowledge_base status_update run_query working_set_summary 検索 get_and_drop_table drop_then_list",
            ),
        ] {
            for name in names.split(' ') {
                assert_eq!(ToolName::of(name).verb, verb, "{name}");
            }
        }
    }

    #[test]
    fn the_noun_of_a_name() {
        for (name, noun) in [
            ("jira_get_project_issues", Some("issue")),
            ("get_dashboard_by_uid", Some("dashboard")),
            ("categories_list", Some("category")),
            ("getStatus", Some("status")),
            ("API-post-search", None),
        ] {
            assert_eq!(ToolName::of(name).noun.as_deref(), noun, "{name}");
        }
    }
}
