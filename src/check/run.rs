//! One tool, checked by itself and with each of its replies.

use std::collections::HashSet;

use super::catalogs::Catalogs;
use super::findings::{Findings, Subject};
use super::pairing::Pairing;
use super::roster::Member;
use super::templates::Templates;
use super::{Preview, Report, unchecked};
use crate::card::{Budget, Cards};
use crate::manifest::Mapping;
use crate::resolve::Resolution;
use crate::rules::{Attempt, Stage, Tool};
use crate::source::{Limit, Refusal};
use crate::suggest::{Evidence, Seen};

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
        let &Member { plugin, function, name, ref pairings } = member;
        let inference = Mapping::default();
        let mapping = function.map_or(&inference, |function| &function.mapping);
        let described = catalogs.describe(plugin, name);
        let seen = pairings.iter().map(|pairing| Seen {
            payloads: &pairing.payloads,
            is_guessed: pairing.choice.is_guess(),
        });
        let evidence = Evidence::new(seen.collect(), described.confirms_data_path(mapping));
        let template = templates.of(member);
        let tool = Tool { plugin, function, name, mapping, template, evidence: &evidence };
        let subject = [Subject::tool(member)];

        self.findings.add(Stage::Tool(&tool, &described), &subject);
        self.report.unchecked.extend(unchecked::in_tool(&tool, &described));
        let mut is_proved = false;
        for pairing in pairings {
            let resolution = Resolution::new(mapping, &pairing.payloads)
                .ok_or_else(|| Limit::Items.passed_at(&pairing.reply.source.name))?;
            is_proved |= resolution.clickable() > 0;
            self.reply(&tool, pairing, resolution, &subject)?;
        }
        self.report.functions_proved += usize::from(is_proved);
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
            self.findings.add(Stage::Citations(&attempt), subject);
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
