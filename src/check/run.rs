//! One tool, checked by itself and with each of its replies.

use std::collections::HashSet;

use super::catalogs::Catalogs;
use super::findings::{Findings, Subject};
use super::pairing::Pairing;
use super::roster::Member;
use super::templates::Templates;
use super::verdict::Tally;
use super::{Judgement, Preview, Report, Visit, stale, unchecked};
use crate::capture::Body;
use crate::card::{Budget, Cards};
use crate::manifest::{Function, Mapping};
use crate::resolve::Resolution;
use crate::rules::{NoSource, Outcome, ResolvedReply, Stage, Tool};
use crate::source::secret::ItemSecrets;
use crate::source::{Limit, Refusal};
use crate::suggest::{self, Evidence, LOOKED_AT, Seen};

/// A response can bring a template for every item, and they are mostly alike.
const MOST_TEMPLATES_LINTED: usize = 25;

pub struct Run<'c, 'r> {
    pub findings: &'c mut Findings,
    pub report: &'c mut Report<'r>,
    pub visit: Option<&'c Visit>,
    pub budget: Budget,
    pub sample_budget: Budget,
}

impl<'r> Run<'_, 'r> {
    pub fn tool(
        &mut self,
        member: &Member<'_, 'r>,
        catalogs: &Catalogs,
        templates: &Templates,
    ) -> Result<(), Refusal> {
        let &Member { plugin, function, name, ref pairings, .. } = member;
        let inference = Mapping::default();
        let mapping = function.map_or(&inference, |function| &function.mapping);
        let schema = catalogs.describe(plugin, name);
        let (mut resolutions, mut seen) = (Vec::new(), Vec::new());
        let mut tally = Tally::default();
        for Pairing { reply, payloads, choice, .. } in pairings {
            let resolution = Resolution::new(mapping, payloads)
                .ok_or_else(|| Limit::Items.passed_at(&reply.source.name))?;
            // An error proves nothing, and is no evidence for a fix.
            if suggest::error_body(&resolution, payloads).is_some() {
                seen.push(Seen { payloads: &[], is_guessed: choice.is_guess() });
            } else {
                seen.push(Seen { payloads, is_guessed: choice.is_guess() });
                tally.clickable += resolution.clickable();
                tally.items += resolution.citations.len();
            }
            resolutions.push(resolution);
        }
        let evidence = Evidence::new(seen, schema.confirms_data_path(mapping));
        let has_a_list = |resolution: &Resolution| !resolution.selection.nodes.is_empty();
        let listed_name = schema.entry.map(|entry| entry.name_node);
        let mut tool = Tool {
            plugin,
            function,
            name,
            name_node: function.map(Function::name_node).or(listed_name),
            mapping,
            template: templates.of(member),
            evidence: &evidence,
            has_a_proof: tally.clickable > 0,
            has_only_empty_lists: tally.items == 0 && resolutions.iter().all(has_a_list),
            no_source: None,
        };
        let is_a_note = |pairing: &&Pairing| matches!(pairing.reply.body, Body::NoSource);
        // A tool whose recording has a link is a source that has lost it.
        let mut recordings = pairings.iter().flat_map(|pairing| &pairing.recordings);
        let was_a_source =
            recordings.any(|it| !matches!(it.capture.replies()[0].body, Body::NoSource));
        let held_no_link = !pairings.is_empty() && pairings.iter().all(is_a_note) && !was_a_source;
        tool.no_source = NoSource::of(&tool, &schema, held_no_link);

        let subject = [Subject::tool(member)];
        self.findings.add(Stage::Tool(&tool, &schema), &subject);
        self.report.unchecked.extend(unchecked::in_tool(&tool, &schema));
        for (pairing, resolution) in pairings.iter().zip(resolutions) {
            self.reply(&tool, pairing, resolution, &subject)?;
        }
        let broken = self.findings.broken_by(member);
        let mut judgement = Judgement::of(&tool, &schema, broken, tally);
        if let Some(reason) =
            self.visit.zip(name).and_then(|(visit, name)| visit.left_out.get(name))
        {
            judgement.note_that_it_was_not_called(reason, tool.has_a_response());
        }
        self.report.judgements.push(judgement);
        if let Some(sample) = member.sample
            && pairings.is_empty()
        {
            self.sample(&tool, sample);
        }
        self.report.has_responses |= !pairings.is_empty();
        self.report.functions_proved += usize::from(tool.has_a_proof);
        self.report.functions_linted += usize::from(function.is_some() && pairings.is_empty());
        Ok(())
    }

    fn reply(
        &mut self,
        tool: &Tool,
        pairing: &Pairing<'r>,
        resolution: Resolution<'r>,
        subject: &[Subject],
    ) -> Result<(), Refusal> {
        let cards =
            Cards::expand(&resolution.citations, tool.selector(), tool.template, &mut self.budget)?;
        let reply = (pairing.reply, &pairing.payloads[..]);
        let mut resolved = ResolvedReply::new(tool, &pairing.choice, reply, &resolution, &cards);
        resolved.expectation = pairing.expectation;
        if !resolved.is_void_as_expected() {
            self.findings.add(Stage::Reply(&resolved), subject);
        }
        for recording in pairing.recordings.iter().map(|response| &response.capture) {
            let replies = if pairing.reply.tool_result().is_some() {
                recording.replies_as_mcp()
            } else {
                None
            };
            if let Some(change) =
                stale::change(tool, pairing.reply, &replies.unwrap_or(recording.replies())[0])
            {
                let outcome =
                    Outcome::StaleRecording { recording: recording.source(), change: &change };
                self.findings.add(Stage::Outcome(&outcome), subject);
            }
        }
        if resolved.has_citations_to_judge() && !resolved.is_void_as_expected() {
            // A finding about a card may quote the value that an expression failed on.
            let with_cards = resolution.citations.iter().zip(&cards.by_item);
            let faulty = with_cards.filter(|(_, card)| !card.expansion.faults.is_empty());
            let secrets = ItemSecrets::within(
                faulty.take(LOOKED_AT).map(|(citation, _)| citation.item.value),
            );
            for finding in self.findings.add(Stage::Citations(&resolved), subject) {
                finding.message = secrets.mask(&finding.message);
            }
            let mut seen = HashSet::new();
            let distinct = cards.dynamic.iter().filter(|it| seen.insert(it.node.value.to_string()));
            for template in distinct.take(MOST_TEMPLATES_LINTED) {
                self.findings.add(Stage::Template(template, tool.domains()), subject);
            }
        }
        self.report.unchecked.extend(unchecked::in_cards(&cards, pairing));
        self.report.cards_past_budget += cards.past_budget;
        if !matches!(pairing.reply.body, Body::NoSource) {
            self.report.previews.push(Preview::new(tool, pairing, resolution, cards));
        }
        Ok(())
    }

    /// A sample changes no finding and no status, so a limit that it passes only costs its cards.
    fn sample(&mut self, tool: &Tool, sample: &Pairing<'r>) {
        let Some(resolution) = Resolution::new(tool.mapping, &sample.payloads) else { return };
        let cards = Cards::expand(
            &resolution.citations,
            tool.selector(),
            tool.template,
            &mut self.sample_budget,
        );
        self.report.previews.push(Preview::new(
            tool,
            sample,
            resolution,
            cards.unwrap_or_default(),
        ));
    }
}
