//! Whether a recording still says what the server says.

use std::collections::BTreeSet;

use super::reading::Reading;
use crate::capture::{Body, Reply};
use crate::card::Cards;
use crate::diagnostic::Impact;
use crate::diagnostic::wording::list;
use crate::manifest::Field;
use crate::resolve::Resolution;
use crate::rules::{self, Choice, ResolvedReply, Stage, Tool};
use crate::suggest::{LOOKED_AT, ReplyKind};

/// What a reply means for a tool, apart from its data.
#[derive(Default)]
struct Meaning {
    /// These are the rules that make a tool dead or suspect.
    broken: BTreeSet<String>,
    is_clickable: bool,
    /// Each is a field, with its alias where inference chose it.
    fields: BTreeSet<String>,
}

impl Meaning {
    fn of(tool: &Tool, reply: &Reply) -> Self {
        let payloads = reply.payloads();
        let Some(resolution) = Resolution::new(tool.mapping, &payloads) else {
            return Self::default();
        };
        if let Body::Note(note) = reply.body {
            return Self {
                broken: note.text_of("rule").map(str::to_owned).into_iter().collect(),
                ..Self::default()
            };
        }
        let (cards, kind) = (Cards::default(), ReplyKind::of(reply, &payloads, &resolution));
        let resolved =
            ResolvedReply::new(tool, &Choice::Own, (reply, &payloads, kind), &resolution, &cards);
        let mut fired = rules::run(Stage::Reply(&resolved));
        if resolved.has_citations_to_judge() {
            fired.extend(rules::run(Stage::Citations(&resolved)));
        }
        fired.retain(|(rule, _)| rule.impact > Impact::None);
        let mut fields = BTreeSet::new();
        for field in Field::ALL {
            let outcomes =
                resolution.citations.iter().take(LOOKED_AT).map(|citation| citation.fields[field]);
            for outcome in outcomes.filter(|outcome| outcome.value().is_some()) {
                let alias = outcome.alias().filter(|alias| *alias != field.key());
                fields.insert(alias.map_or(format!("`{}`", field.key()), |it| {
                    format!("`{}` from `{it}`", field.key())
                }));
            }
        }
        Self {
            broken: fired.into_iter().map(|(rule, _)| rule.name.to_owned()).collect(),
            is_clickable: kind == ReplyKind::Cited,
            fields,
        }
    }

    fn in_words(&self) -> String {
        if !self.broken.is_empty() {
            return list(self.broken.iter().map(|rule| format!("`{rule}`")), "and");
        }
        if self.is_clickable { "clickable citations" } else { "no citations" }.to_owned()
    }
}

/// How the server's reply differs from its recording; none if they mean the same.
pub fn change(tool: &Tool, live: &Reading, recorded: &Reply) -> Option<String> {
    let now =
        if live.is_conclusive { Meaning::of(tool, live.pairing.reply) } else { Meaning::default() };
    let then = Meaning::of(tool, recorded);
    let (is, was) = (now.in_words(), then.in_words());
    if is != was {
        return Some(format!("it gives {was}, and the server now gives {is}"));
    }
    let fields = |meaning: Meaning| Vec::from_iter(meaning.fields).join(", ");
    (now.is_clickable && now.fields != then.fields)
        .then(|| format!("it cites {}; the server's reply has {}", fields(then), fields(now)))
}
