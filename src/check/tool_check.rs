//! One tool, checked by itself and with each of its replies.

use std::collections::HashSet;

use super::facts::{Facts, Observed, Outlook};
use super::findings::{FaultSite, Findings, Subject, VerdictFault};
use super::inventory::Inventory;
use super::pairing::Pairing;
use super::reading::Reading;
use super::templates::Templates;
use super::tool_replies::ToolReplies;
use super::{CheckedCall, Inputs, NextStep, Preview, stale, unchecked};
use crate::capture::Body;
use crate::card::{Budget, Cards};
use crate::diagnostic::{Finding, Impact, Level};
use crate::manifest::{Field, Function, Path};
use crate::resolve::{Citation, Resolution};
use crate::rules::{
    self, CallEvent, Purpose, ResolvedReply, Role, Rule, SourceEvidence, Stage, Tool, ToolSchema,
};
use crate::source::Refusal;
use crate::source::secret::ItemSecrets;
use crate::suggest::{self, Evidence, LOOKED_AT, ReplyKind};

/// A response can bring a template for every item, and they are mostly alike.
const MOST_TEMPLATES_LINTED: usize = 25;

/// What the check has gathered so far, of which it builds the report.
#[derive(Default)]
pub struct Gathered<'r> {
    pub findings: Findings,
    pub previews: Vec<Preview<'r>>,
    pub calls: Vec<CheckedCall<'r>>,
    pub unchecked: Vec<String>,
    pub refusals: Vec<Refusal>,
    pub cards_past_budget: usize,
}

pub struct ToolCheck<'c, 'a, 'r> {
    pub gathered: &'c mut Gathered<'r>,
    pub inputs: &'r Inputs,
    pub inventory: &'c Inventory<'a>,
    pub templates: &'c Templates<'a>,
    pub budget: Budget,
    /// It is for the cards that are only shown, and that no rule judges.
    pub preview_budget: Budget,
}

impl<'r> ToolCheck<'_, '_, 'r> {
    pub fn facts_of(&mut self, replies: &ToolReplies<'_, 'r>) -> Result<Facts, Refusal> {
        let &ToolReplies { plugin, function, name, place, ref mapping, ref pairings, .. } = replies;
        let schema = self.inventory.describe(place, name);
        let role = Role::of(name.unwrap_or_default(), function, &schema);
        let maps_a_url = function.is_some_and(Function::maps_a_url);
        let readings =
            pairings.iter().map(|pairing| Reading::of(pairing, mapping, maps_a_url, role));
        let readings = readings.collect::<Result<Vec<_>, _>>()?;
        let observed = Observed::counts_of(readings.iter());
        let todays =
            Observed::counts_of(readings.iter().filter(|it| !it.pairing.response.is_recorded()));
        let source_evidence = self.source_evidence(replies, &schema, role, &readings, &observed);

        let judged = || readings.iter().filter(|reading| reading.is_conclusive);
        let seen = readings.iter().map(Reading::seen).collect();
        let evidence = Evidence::new(seen, schema.confirmed_paths(mapping));
        let mut links = judged().flat_map(|reading| &reading.resolution.citations).take(LOOKED_AT);
        let tool = Tool {
            plugin,
            function,
            name,
            name_node: function
                .map(Function::name_node)
                .or(schema.entry.map(|entry| entry.name_node)),
            wanted_at: replies.wanted_at,
            mapping,
            template: self.templates.of(replies),
            evidence: &evidence,
            has_only_recordings: observed.replies > 0 && todays.replies == 0,
            inferred_link: links
                .find_map(|it| it.clickable_url().and(it.fields[Field::Url].alias())),
            links: &self.inputs.policy.links,
            links_are_learnt: self.inputs.policy.learns_the_links_of(replies.key()),
            link_answers: &self.inputs.link_answers,
            has_a_proof: observed.clickable > 0,
            has_only_empty_lists: observed.items == 0
                && judged().all(|it| !it.resolution.selection.nodes.is_empty()),
            no_source: source_evidence.against_a_source(),
        };
        let mut found = rules::run(Stage::Tool(&tool, &schema));
        if let Some(template) = tool.template.filter(|template| template.is_constant()) {
            let is_replaced =
                |rule: &Rule| rule.level < Level::Error && tool.constant_card().is_some();
            let of_the_card = rules::run(Stage::Template(template, tool.domains()));
            found.extend(of_the_card.into_iter().filter(|(rule, _)| !is_replaced(rule)));
        }
        for (_, findings) in &mut found {
            *findings = findings.drain(..).map(Finding::only_with_a_snippet_of_a_file).collect();
        }
        self.gathered.findings.add_found(found, &[Subject::tool(replies)]);
        self.gathered.unchecked.extend(unchecked::in_tool(&tool, &schema));

        let server = self.inventory.called_server_of(place, name);
        let is_asked_for = self.inputs.function.as_deref().is_none_or(|only| Some(only) == name);
        let is_surveyed = is_asked_for && server.is_some_and(|server| server.is_surveyed);
        let has_lost_its_server = server.is_none() && self.inputs.has_a_failed_server;
        let not_called = server.and_then(|server| server.not_called.get(name?));
        let set_aside = readings.iter().rfind(|reading| !reading.is_conclusive);
        let retry = set_aside.filter(|_| is_surveyed).and_then(retry);
        let fields = first_fields(&readings);
        let has_titled_records = readings.iter().any(|it| it.kind == ReplyKind::TitledRecords);
        for reading in readings {
            self.reply(&tool, &schema, reading, replies)?;
        }
        if let Some(sample) = replies.sample.filter(|_| pairings.is_empty()) {
            self.sample(&tool, sample);
        }

        let mut faults = self.gathered.findings.take_faults_of(replies);
        faults.extend(VerdictFault::around(&tool));
        let without_a_list =
            SourceEvidence { config_has_an_uncited_list: false, ..source_evidence };
        let seems_uncited = without_a_list.against_a_source().is_some();
        let is_guessed_at = seems_uncited || role.is_an_action();
        Ok(Facts {
            manifest: plugin.map(|plugin| plugin.source().clone()),
            name: name.map(str::to_owned),
            role,
            no_source: tool.no_source,
            seems_uncited,
            may_be_a_source: !is_guessed_at
                || has_titled_records
                || name.is_some_and(suggest::has_a_word_of_reading)
                || schema.returns_records(function),
            outlook: outlook(&tool, &schema),
            observed: observed.with_faults(&faults, |_| true),
            surveyed: (is_surveyed || has_lost_its_server)
                .then(|| todays.with_faults(&faults, |site| site != FaultSite::Recording)),
            has_lost_its_server,
            not_called: not_called.map(|it| it.why.clone()),
            step: retry.or_else(|| not_called?.next.clone()),
            fields,
            slowest_call: pairings
                .iter()
                .filter_map(|it| Some(it.response.record()?.duration))
                .max(),
        })
    }

    fn source_evidence(
        &self,
        replies: &ToolReplies,
        schema: &ToolSchema,
        role: Role,
        readings: &[Reading],
        observed: &Observed,
    ) -> SourceEvidence {
        let policy = &self.inputs.policy;
        let is_a_status =
            |reading: &Reading| !reading.is_conclusive && reading.kind == ReplyKind::Status;
        let described = SourceEvidence::described(replies.function, schema, role);
        SourceEvidence {
            is_declared_uncited: policy.declares_uncited(replies.key()),
            is_meant_to_be_cited: described.is_meant_to_be_cited
                || observed.clickable > 0
                || policy.expects_citations_of(replies.key()),
            config_has_an_uncited_list: policy.lists_the_uncited(),
            is_an_action_without_a_link: described.is_an_action_without_a_link
                && readings.is_empty(),
            gave_only_a_status: !readings.is_empty()
                && readings.iter().all(is_a_status)
                && role.guessed == Purpose::Unclear
                && schema.entry.is_some_and(|entry| entry.inputs().is_empty()),
            ..described
        }
    }

    fn reply(
        &mut self,
        tool: &Tool,
        schema: &ToolSchema,
        reading: Reading<'_, 'r>,
        replies: &ToolReplies,
    ) -> Result<(), Refusal> {
        let pairing = reading.pairing;
        let subject = [Subject::reply(replies, pairing)];
        for recording in &pairing.recordings {
            if let Some(change) = stale::change(tool, &reading, recording) {
                let event =
                    CallEvent::StaleRecording { recording: recording.source, change: &change };
                self.gathered.findings.add(Stage::Call(&event), &subject);
            }
        }
        let mut cards = Cards::default();
        let mut found = Vec::from_iter(noted_finding(&reading));
        if reading.is_conclusive {
            let citations = &reading.resolution.citations;
            cards = Cards::expand(citations, tool.selector(), tool.template, &mut self.budget)?;
            let reply = (pairing.reply, &pairing.payloads[..], reading.kind);
            let mut resolved =
                ResolvedReply::new(tool, &pairing.choice, reply, &reading.resolution, &cards);
            resolved.expectation = pairing.expectation;
            if !reading.is_as_expected {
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
            let (duration, timeout) = (record.duration, record.timeout);
            let event = CallEvent::Answered { reply: pairing.reply.source, duration, timeout };
            found.extend(rules::run(Stage::Call(&event)));
            self.gathered.calls.push(CheckedCall {
                record,
                reply: pairing.reply,
                manifest: tool.plugin.map(|plugin| plugin.source().clone()),
                is_of_an_uncited_tool: tool.no_source.is_some(),
                kind: reading.kind,
                fault: VerdictFault::worst_among(&found),
                is_as_expected: reading.is_as_expected,
            });
        }
        self.gathered.findings.add_found(found, &subject);
        self.gathered.unchecked.extend(unchecked::in_cards(&cards, pairing));
        let citations = &reading.resolution.citations;
        self.gathered.unchecked.extend(unchecked::on_a_test_host(tool, citations, &cards));
        self.gathered.cards_past_budget += cards.past_budget;
        if reading.is_conclusive {
            self.preview(tool, pairing, reading.resolution, cards);
        }
        Ok(())
    }

    /// A sample changes no finding and no status.
    fn sample(&mut self, tool: &Tool, sample: &Pairing<'r>) {
        let Some(resolution) = Resolution::new(tool.mapping, &sample.payloads) else { return };
        let cards = self.cards_to_show(tool, &resolution.citations);
        self.preview(tool, sample, resolution, cards);
    }

    fn preview(
        &mut self,
        tool: &Tool,
        pairing: &Pairing,
        resolution: Resolution<'r>,
        cards: Cards,
    ) {
        let exempt_cards = self.cards_to_show(tool, &resolution.exempt);
        self.gathered.previews.push(Preview::new(tool, pairing, resolution, [cards, exempt_cards]));
    }

    /// No rule judges these cards, so a limit that they pass costs only their preview.
    fn cards_to_show<'t>(&mut self, tool: &Tool<'t>, citations: &[Citation<'t>]) -> Cards<'t> {
        Cards::expand(citations, tool.selector(), tool.template, &mut self.preview_budget)
            .unwrap_or_default()
    }
}

fn outlook(tool: &Tool, schema: &ToolSchema) -> Outlook {
    let paths = [&tool.mapping.data_path, &tool.mapping.fields[Field::Url]];
    if schema.promises_a_link(tool.mapping) {
        Outlook::SchemaHasTheLink
    } else if paths.contains(&&Path::Unknown) {
        Outlook::Placeholder
    } else if tool.name.is_none() {
        Outlook::ToolsAreNotKnown
    } else if schema.response.is_present() {
        Outlook::SchemaIsSilent
    } else {
        Outlook::NoSchema
    }
}

/// The names in the first item of a tool's replies.
fn first_fields(readings: &[Reading]) -> Option<Vec<String>> {
    let mut answers = readings.iter().filter(|reading| !reading.kind.is_a_failure());
    let first = answers.find_map(|reading| reading.resolution.citations.first())?;
    Some(first.item.keys().map(str::to_owned).collect())
}

fn judge(resolved: &ResolvedReply) -> Vec<rules::RuleFindings> {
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
    if resolved.has_cards_to_judge() {
        found.extend(rules::run(Stage::Cards(resolved)));
    }
    for finding in found.iter_mut().flat_map(|(_, findings)| findings) {
        finding.message = secrets.mask(finding.message.as_str().into()).into_owned();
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
fn noted_finding(reading: &Reading) -> Option<rules::RuleFindings> {
    let Body::Note(note) = reading.pairing.reply.body else { return None };
    let rule = rules::named(note.text_of("rule")?).ok()?;
    let message = format!("when it was recorded, the call returned {}", reading.kind.in_words());
    let help = "call the server to see the reply, which was not kept; fix that, and record again";
    Some((rule, vec![Finding::new(message, note.get("rule")?.span(), help)]))
}

fn advise_to_record_again(found: &mut [rules::RuleFindings]) {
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
