//! One tool, checked by itself and with each of its replies.

use std::collections::HashSet;

use super::catalogs::Catalogs;
use super::findings::{Findings, Subject};
use super::pairing::Pairing;
use super::roster::Member;
use super::templates::Templates;
use super::verdict::Tally;
use super::{Judgement, Preview, Report, unchecked};
use crate::card::{Budget, Cards};
use crate::manifest::{Function, Mapping};
use crate::resolve::Resolution;
use crate::rules::{Attempt, NoSource, Stage, Tool};
use crate::source::secret::Known;
use crate::source::{Limit, Refusal};
use crate::suggest::{self, Evidence, Seen};

/// A response can bring a template for every item, and they are mostly alike.
const MOST_TEMPLATES_LINTED: usize = 25;

pub struct Run<'c, 'r> {
    pub findings: &'c mut Findings,
    pub report: &'c mut Report<'r>,
    pub budget: Budget,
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
        let described = catalogs.describe(plugin, name);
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
        let evidence = Evidence::new(seen, described.confirms_data_path(mapping));
        let has_a_list = |resolution: &Resolution| !resolution.selection.nodes.is_empty();
        let listed_name = described.entry.map(|entry| entry.name_node);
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
        tool.no_source = NoSource::of(&tool, &described);

        let subject = [Subject::tool(member)];
        self.findings.add(Stage::Tool(&tool, &described), &subject);
        self.report.unchecked.extend(unchecked::in_tool(&tool, &described));
        for (pairing, resolution) in pairings.iter().zip(resolutions) {
            self.reply(&tool, pairing, resolution, &subject)?;
        }
        let broken = self.findings.broken_by(member);
        self.report.judgements.push(Judgement::of(&tool, &described, broken, tally));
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
        let selector = tool.function.and_then(|function| function.template_selector.valid());
        let cards =
            Cards::expand(&resolution.citations, selector, tool.template, &mut self.budget)?;
        let reply = (pairing.reply, &pairing.payloads[..]);
        let attempt = Attempt::new(tool, &pairing.choice, reply, &resolution, &cards);
        self.findings.add(Stage::Reply(&attempt), subject);
        if attempt.has_citations_to_judge() {
            // A finding about a card may quote the value that an expression failed on.
            let with_cards = resolution.citations.iter().zip(&cards.by_item);
            let faulty = with_cards.filter(|(_, card)| !card.expansion.faults.is_empty());
            let secrets = Known::within(faulty.take(100).map(|(citation, _)| citation.item.value));
            for finding in self.findings.add(Stage::Citations(&attempt), subject) {
                finding.message = secrets.strike(&finding.message);
            }
            let mut seen = HashSet::new();
            let distinct = cards.dynamic.iter().filter(|it| seen.insert(it.node.value.to_string()));
            for template in distinct.take(MOST_TEMPLATES_LINTED) {
                self.findings.add(Stage::Template(template, tool.domains()), subject);
            }
        }
        self.report.unchecked.extend(unchecked::in_cards(&cards, pairing));
        self.report.cards_past_budget += cards.past_budget;
        self.report.previews.push(Preview::new(tool, pairing, resolution, cards));
        Ok(())
    }
}
