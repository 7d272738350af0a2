//! One tool, checked by itself and with each of its replies.

use std::collections::HashSet;

use super::findings::{Findings, Subject};
use super::inventory::Inventory;
use super::pairing::Pairing;
use super::reading::{Reading, Tally};
use super::templates::Templates;
use super::tool_replies::ToolReplies;
use super::{
    CheckedCall, Judgement, NextStep, NotCalled, Policy, Preview, Reason, Report, stale, unchecked,
};
use crate::capture::Body;
use crate::card::{Budget, Cards};
use crate::diagnostic::{Finding, Impact};
use crate::manifest::{Field, Function, Mapping};
use crate::resolve::{LinkAnswers, Resolution};
use crate::rules::{self, Outcome, ResolvedReply, Role, SourceEvidence, Stage, Tool, ToolSchema};
use crate::source::Refusal;
use crate::source::secret::ItemSecrets;
use crate::suggest::{Evidence, LOOKED_AT, ReplyKind};

/// A response can bring a template for every item, and they are mostly alike.
const MOST_TEMPLATES_LINTED: usize = 25;

pub struct ToolCheck<'c, 'a, 'r> {
    pub findings: &'c mut Findings,
    pub report: &'c mut Report<'r>,
    pub policy: &'c Policy,
    pub inventory: &'c Inventory<'a>,
    /// These are the names of the plugins that have `unreachable-server`.
    pub unreachable: HashSet<String>,
    pub link_answers: &'c LinkAnswers,
    pub budget: Budget,
    pub sample_budget: Budget,
}

impl<'r> ToolCheck<'_, '_, 'r> {
    pub fn tool(
        &mut self,
        replies: &ToolReplies<'_, 'r>,
        templates: &Templates,
    ) -> Result<(), Refusal> {
        let &ToolReplies { plugin, function, name, ref pairings, .. } = replies;
        let inference = Mapping::default();
        let mapping = function.map_or(&inference, |function| &function.mapping);
        let schema = self.inventory.describe(replies.place, name);
        let role = Role::of(name.unwrap_or_default(), function, &schema);
        let maps_a_url = function.is_some_and(Function::maps_a_url);
        let readings =
            pairings.iter().map(|pairing| Reading::of(pairing, mapping, maps_a_url, role));
        let readings = readings.collect::<Result<Vec<_>, _>>()?;
        let tally = Tally::of(&readings);
        let judged = || readings.iter().filter(|reading| reading.is_conclusive);
        let seen = readings.iter().map(Reading::seen).collect();
        let evidence = Evidence::new(seen, schema.confirmed_paths(mapping));
        let mut links = judged().flat_map(|reading| &reading.resolution.citations).take(LOOKED_AT);
        let mut tool = Tool {
            plugin,
            function,
            name,
            name_node: function
                .map(Function::name_node)
                .or(schema.entry.map(|entry| entry.name_node)),
            mapping,
            template: templates.of(replies),
            evidence: &evidence,
            has_only_recordings: !pairings.is_empty()
                && pairings.iter().all(|it| it.response.is_recorded()),
            inferred_link: links
                .find_map(|it| it.clickable_url().and(it.fields[Field::Url].alias())),
            links: self.policy.links_of(name),
            link_answers: self.link_answers,
            has_a_proof: tally.clickable > 0,
            has_only_empty_lists: tally.items == 0
                && judged().all(|it| !it.resolution.selection.nodes.is_empty()),
            no_source: None,
        };
        let source_evidence = self.source_evidence(&tool, &schema, role, &readings);
        tool.no_source = source_evidence.against_a_source();

        let subject = [Subject::tool(replies)];
        let mut found = rules::run(Stage::Tool(&tool, &schema));
        for (_, findings) in &mut found {
            *findings = findings.drain(..).map(Finding::only_with_a_snippet_of_a_file).collect();
        }
        self.findings.add_found(found, &subject);
        self.report.unchecked.extend(unchecked::in_tool(&tool, &schema));
        let set_aside = readings.iter().rfind(|reading| !reading.is_conclusive);
        let (inconclusive, next) =
            (set_aside.map(Reason::of_inconclusive), set_aside.and_then(retry));
        let has_todays_evidence = judged().any(|reading| !reading.pairing.response.is_recorded());
        let is_outweighed = set_aside.is_some_and(|it| it.pairing.response.record().is_some())
            && !has_todays_evidence;
        let first_item = readings
            .iter()
            .filter(|reading| !reading.kind.is_a_failure())
            .find_map(|reading| reading.resolution.citations.first());
        let fields = first_item.map(|citation| citation.item.keys().map(str::to_owned).collect());
        for reading in readings {
            self.reply(&tool, &schema, reading, replies)?;
        }

        let faults = self.findings.faults_of(replies);
        let inconclusive = inconclusive.filter(|_| !tool.has_a_proof || is_outweighed);
        let mut judgement = Judgement::of(&tool, &schema, faults, tally, inconclusive);

        judgement.has_an_unreachable_server =
            plugin.is_some_and(|plugin| self.unreachable.contains(plugin.name()));
        judgement.passes_the_gate = judgement.is_good_for_a_release(self.policy, role, faults);
        judgement.is_left_alone =
            role == Role::Action || self.policy.ignores_by_name(&rules::UNPROVED, name);
        judgement.fields = fields;
        judgement.slowest_call =
            pairings.iter().filter_map(|it| Some(it.response.record()?.duration)).max();
        judgement.not_called = self.not_called(replies).map(|it| it.why.clone());
        judgement.next = next.or_else(|| self.not_called(replies)?.next.clone());
        let without_a_list =
            SourceEvidence { config_has_an_uncited_list: false, ..source_evidence };
        judgement.seems_uncited = without_a_list.against_a_source().is_some();
        self.report.judgements.push(judgement);
        if let Some(sample) = replies.sample.filter(|_| pairings.is_empty()) {
            self.sample(&tool, sample);
        }
        self.report.has_responses |= !pairings.is_empty();
        self.report.functions_proved += usize::from(tool.has_a_proof);
        self.report.functions_linted += usize::from(function.is_some() && pairings.is_empty());
        Ok(())
    }

    fn source_evidence(
        &self,
        tool: &Tool,
        schema: &ToolSchema,
        role: Role,
        readings: &[Reading],
    ) -> SourceEvidence {
        let name = tool.name.unwrap_or_default();
        let is_a_status =
            |reading: &Reading| !reading.is_conclusive && reading.kind == ReplyKind::Status;
        let described = SourceEvidence::described(tool.function, schema, role);
        SourceEvidence {
            is_declared_uncited: tool.name.is_some() && self.policy.declares_uncited(name),
            is_meant_to_be_cited: described.is_meant_to_be_cited
                || tool.has_a_proof
                || self.policy.expects_citations_of(name),
            config_has_an_uncited_list: self.policy.uncited.is_some(),
            is_an_action_without_a_link: described.is_an_action_without_a_link
                && readings.is_empty(),
            gave_only_a_status: !readings.is_empty()
                && readings.iter().all(is_a_status)
                && role == Role::Unclear
                && schema.entry.is_some_and(|entry| entry.inputs().is_empty()),
            ..described
        }
    }

    fn not_called(&self, replies: &ToolReplies) -> Option<&NotCalled> {
        let mut servers = self.inventory.servers.iter().enumerate();
        servers.find_map(|(index, known)| {
            let is_its_own = self.inventory.is_on(index, replies.place);
            known.server.not_called.get(replies.name?).filter(|_| is_its_own)
        })
    }

    fn reply(
        &mut self,
        tool: &Tool,
        schema: &ToolSchema,
        reading: Reading<'_, 'r>,
        replies: &ToolReplies,
    ) -> Result<(), Refusal> {
        let (pairing, subject) = (reading.pairing, [Subject::tool(replies)]);
        for recording in &pairing.recordings {
            if let Some(change) = stale::change(tool, &reading, recording) {
                let outcome =
                    Outcome::StaleRecording { recording: recording.source, change: &change };
                self.findings.add(Stage::Outcome(&outcome), &subject);
            }
        }
        let mut cards = Cards::default();
        let (mut found, mut is_as_expected) = (Vec::from_iter(noted_finding(&reading)), false);
        if reading.is_conclusive {
            let citations = &reading.resolution.citations;
            cards = Cards::expand(citations, tool.selector(), tool.template, &mut self.budget)?;
            let reply = (pairing.reply, &pairing.payloads[..], reading.kind);
            let mut resolved =
                ResolvedReply::new(tool, &pairing.choice, reply, &reading.resolution, &cards);
            resolved.expectation = pairing.expectation;
            is_as_expected = resolved.is_empty_or_error_as_expected();
            if !is_as_expected {
                found = judge(&resolved);
            }
        }
        let lacks_the_link = reading.is_conclusive
            && reading.kind != ReplyKind::Cited
            && !reading.kind.is_a_failure();
        if pairing.response.is_recorded() && lacks_the_link && schema.promises_a_link(tool.mapping)
        {
            advise_to_record_again(&mut found);
        }
        if let Some(record) = pairing.response.record() {
            let call = Outcome::Call {
                reply: pairing.reply.source,
                duration: record.duration,
                timeout: record.timeout,
            };
            found.extend(rules::run(Stage::Outcome(&call)));
            self.report.calls.push(CheckedCall {
                record,
                reply: pairing.reply,

                is_of_an_uncited_tool: tool.no_source.is_some(),
                kind: reading.kind,
                fault: Findings::worst_of(&found),
                is_as_expected,
            });
        }
        self.findings.add_found(found, &subject);
        self.report.unchecked.extend(unchecked::in_cards(&cards, pairing));
        self.report.cards_past_budget += cards.past_budget;
        if reading.is_conclusive {
            self.report.previews.push(Preview::new(tool, pairing, reading.resolution, cards));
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

fn judge(resolved: &ResolvedReply) -> Vec<rules::Found> {
    let mut found = rules::run(Stage::Reply(resolved));
    if !resolved.has_citations_to_judge() {
        return found;
    }
    // A finding about a card may quote the value that an expression failed on.
    let with_cards = resolved.citations().iter().zip(&resolved.cards.by_item);
    let faulty = with_cards.filter(|(_, card)| !card.expansion.faults.is_empty());
    let secrets =
        ItemSecrets::within(faulty.take(LOOKED_AT).map(|(citation, _)| citation.item.value));
    found.extend(rules::run(Stage::Citations(resolved)));
    for finding in found.iter_mut().flat_map(|(_, findings)| findings) {
        finding.message = secrets.mask(&finding.message);
    }
    let mut seen = HashSet::new();
    let distinct =
        resolved.cards.dynamic.iter().filter(|it| seen.insert(it.node.value.to_string()));
    for template in distinct.take(MOST_TEMPLATES_LINTED) {
        found.extend(rules::run(Stage::Template(template, resolved.tool.domains())));
    }
    found
}

/// A note names the rule that its reply broke, so that a replay gives the same verdict.
fn noted_finding(reading: &Reading) -> Option<rules::Found> {
    let Body::Note(note) = reading.pairing.reply.body else { return None };
    let rule = rules::named(note.text_of("rule")?).ok()?;
    let message = format!("when it was recorded, the call returned {}", reading.kind.in_words());
    let help = "call the server to see the reply, which was not kept; fix that, and record again";
    Some((rule, vec![Finding::new(message, note.get("rule")?.span(), help)]))
}

fn advise_to_record_again(found: &mut [rules::Found]) {
    let faults = found.iter_mut().filter(|(rule, _)| rule.impact == Impact::Dead);
    for finding in faults.flat_map(|(_, findings)| findings) {
        let help = &finding.help;
        finding.help = format!(
            "the schema has the link, so this recording may be old: record it again first; if nothing changes: {help}"
        );
    }
}

/// The call to make by hand, after an automatic one has failed or found nothing.
fn retry(reading: &Reading) -> Option<NextStep> {
    let call = reading.pairing.response.record()?;
    let may_help = reading.kind.is_a_failure_or_empty();
    let has_arguments = call.arguments.as_object().is_some_and(|members| !members.is_empty());
    (may_help && has_arguments).then(|| NextStep::call(&call.name.function, &call.arguments))
}
