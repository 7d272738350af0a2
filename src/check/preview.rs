//! The citations of one reply, and how they came about.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::pairing::{Pairing, ReplyPosition};
use crate::capture::{Block, Layer, ToolResult};
use crate::card::{CardContent, Cards};
use crate::diagnostic::wording::{count, one_line, shorten};
use crate::json::Node;
use crate::manifest::{Field, Key, Mapping, Mode, Path, PerField};
use crate::resolve::link::{self, Link};
use crate::resolve::{
    Assumption, Assumptions, Citation, FieldOutcome, LinkFault, LinkPatterns, MOST_RESULTS,
    Resolution, Status,
};
use crate::rules::{Choice, Tool};
use crate::source::secret::{self, ItemSecrets};

pub struct Preview<'r> {
    pub position: ReplyPosition,
    pub manifest: Option<String>,
    pub response: String,
    pub function: Option<String>,
    /// The arguments of its call, where citecheck knows them. Their secrets are masked.
    pub arguments: Option<Value>,
    /// How the function was chosen.
    pub choice: &'static str,
    pub is_guessed: bool,
    pub is_sample: bool,
    pub layers: Vec<Layer>,
    pub payloads: usize,
    pub mode: Mode,
    pub mapping: Mapping,
    selection: String,
    pub assumptions: Assumptions,
    pub citations: Vec<Citation<'r>>,
    /// These are the identities of the items that need no link.
    exempt: HashSet<usize>,
    /// The keys are the identities of the items whose links were opened and led to no page.
    broken: HashMap<usize, LinkFault>,
    /// It is empty if the function has no cards.
    cards: Vec<Option<Value>>,
    /// The budget for all cards was spent before its last one.
    pub lacks_cards: bool,
    /// Each path of the cards that led to a value on some item.
    pub bound: HashSet<String>,
}

pub struct Shown<'p, 'r> {
    pub citation: &'p Citation<'r>,
    pub texts: PerField<Option<Cow<'r, str>>>,
    pub card: Option<Value>,
}

impl<'r> Preview<'r> {
    pub(super) fn new(
        tool: &Tool,
        pairing: &Pairing,
        resolution: Resolution<'r>,
        [cards, exempt_cards]: [Cards; 2],
    ) -> Self {
        let mapping = tool.mapping.clone();
        let (mode, selection) = (resolution.mode, selection(&mapping, pairing, &resolution));
        let assumptions = assumptions(tool, pairing, &resolution, &cards);
        let exempt = resolution.exempt.iter().map(|it| it.item.identity()).collect();
        let fault = |it: &Citation| Some((it.item.identity(), tool.fault_of(it.clickable_url()?)?));
        let broken = resolution.citations.iter().take(MOST_RESULTS).filter_map(fault).collect();
        let [own, others] = [cards.by_item, exempt_cards.by_item]
            .map(|all| all.into_iter().map(|card| card.expansion.card).collect());
        let (citations, expanded) = in_the_order_of_the_reply(resolution, own, others);
        Self {
            position: pairing.position,
            manifest: tool.plugin.map(|plugin| plugin.name().to_owned()),
            response: pairing.reply.source.name.clone(),
            function: pairing.name.clone(),
            arguments: pairing.response.record().map(|call| secret::redacted(&call.arguments, &[])),
            choice: match pairing.choice {
                Choice::Flag => "named by --function",
                Choice::Own if pairing.response.is_a_sample() => "the one whose schema this is",
                Choice::Own => "the one that was called",
                Choice::Request => "named by the request",
                Choice::FileName => "named by the response's file",
                Choice::Only => "the only one",
                Choice::BestFit(_) | Choice::BestNamesake(_) => "the best fit",
                Choice::Discovery => "discovered at run time",
            },
            is_guessed: pairing.choice.is_guess(),
            is_sample: pairing.response.is_a_sample(),
            layers: pairing.reply.layers.clone(),
            payloads: pairing.payloads.len(),
            mode,
            selection,
            mapping,
            assumptions,
            citations,
            exempt,
            broken,
            cards: expanded,
            lacks_cards: cards.past_budget > 0,
            bound: cards.bound,
        }
    }

    /// Each citation with its expanded card.
    pub fn with_cards(&self) -> impl Iterator<Item = (&Citation<'r>, Option<&Value>)> {
        let cards = self.cards.iter().map(Option::as_ref).chain(std::iter::repeat(None));
        self.citations.iter().zip(cards)
    }

    /// Each citation with its fields and its card as people may see them, without the values of
    /// its item's secret members.
    pub fn shown(&self) -> impl Iterator<Item = Shown<'_, 'r>> {
        (0..self.citations.len()).map(|index| self.shown_at(index))
    }

    pub fn shown_at(&self, index: usize) -> Shown<'_, 'r> {
        let citation = &self.citations[index];
        let secrets = ItemSecrets::within([citation.item.value]);
        let texts = PerField::from_fn(|field| citation.text(field).map(|it| secrets.mask(it)));
        let card = self.cards.get(index).and_then(Option::as_ref);
        Shown { citation, texts, card: card.map(|card| secrets.mask_in(card)) }
    }

    pub fn has_cards(&self) -> bool {
        !self.cards.is_empty()
    }

    /// "response.json (JSON-RPC > MCP text block) · $.results selects 3 items".
    pub fn route(&self) -> String {
        let layers: Vec<_> = self.layers.iter().map(|layer| layer.name()).collect();
        let layers =
            if layers.is_empty() { String::new() } else { format!(" ({})", layers.join(" > ")) };
        format!("{}{layers} · {}", self.response, self.selection)
    }

    /// `{"query": "bees"}`, which tells two calls of one tool apart.
    pub fn arguments_in_short(&self) -> Option<String> {
        let arguments = self
            .arguments
            .as_ref()
            .filter(|it| it.as_object().is_some_and(|all| !all.is_empty()))?;
        Some(shorten(&one_line(arguments), 100))
    }

    /// The links of the citations that Copilot may show. A button may change data, so it needs a pattern.
    pub fn links_to_open(&self, patterns: &LinkPatterns) -> Vec<String> {
        let is_covered =
            |button: &String| link::parse(button).is_some_and(|it| patterns.matches(&it));
        let mut links = Vec::new();
        for (citation, card) in
            self.with_cards().take(MOST_RESULTS).filter(|(it, _)| !self.is_exempt(it))
        {
            links.extend(citation.clickable_url().map(str::to_owned));
            let buttons = card.map(CardContent::of).unwrap_or_default().buttons;
            links.extend(buttons.into_iter().filter_map(|button| button.link).filter(is_covered));
        }
        links
    }

    /// The links that a reader can click, although the config says that their records need none.
    pub fn exempt_links(&self) -> impl Iterator<Item = &str> {
        let exempt = self.citations.iter().take(MOST_RESULTS).filter(|it| self.is_exempt(it));
        exempt.filter_map(Citation::clickable_url)
    }

    pub fn clickable(&self) -> usize {
        self.citations.iter().filter(|citation| citation.status == Status::Clickable).count()
    }

    /// Whether the config says that one of these citations needs no link.
    pub fn is_exempt(&self, citation: &Citation) -> bool {
        self.exempt.contains(&citation.item.identity())
    }

    /// What went wrong when the link of one of these citations was opened.
    pub fn link_fault(&self, citation: &Citation) -> Option<LinkFault> {
        self.broken.get(&citation.item.identity()).copied()
    }

    /// "$.url is null": how a field of one of these citations came about.
    pub fn account(&self, citation: &Citation, field: Field) -> String {
        let outcome = citation.fields[field];
        let source = match (outcome.alias(), &self.mapping.fields[field]) {
            _ if matches!(outcome, FieldOutcome::HostName) => return "the host name".to_owned(),
            (Some(alias), _) => alias,
            (None, Path::Valid(path)) => path.as_str(),
            (None, Path::Broken) => return format!("{} is not a valid JSONPath", field.key()),
            (None, Path::Unknown) => return format!("{} is a placeholder", field.key()),
            (None, Path::Absent) if matches!(outcome, FieldOutcome::Unmapped) => field.key(),
            (None, Path::Absent) => return format!("no {} alias", field.key()),
        };
        outcome
            .value()
            .map_or_else(|| format!("{source} {}", outcome.problem()), |_| source.to_owned())
    }

    /// Why one of these citations may take its reader to no page.
    pub fn obstacle(&self, citation: &Citation) -> Option<String> {
        let account = || self.account(citation, Field::Url);
        match (citation.status, citation.link) {
            (Status::Clickable, _) if self.is_exempt(citation) => {
                Some("not checked: the config lists it under `uncited`".to_owned())
            }
            (Status::Clickable, _) => self
                .link_fault(citation)
                .map(|fault| format!("no page: the link {}", fault.problem())),
            _ if self.is_exempt(citation) => {
                Some("needs no link: the config lists it under `uncited`".to_owned())
            }
            (Status::Skipped, _) => Some(format!("no citation: {}", account())),
            (Status::Unlinked, Some(Link::Dead(defect))) => {
                Some(format!("not clickable: {} {}", account(), defect.problem()))
            }
            (Status::Unlinked, _) => Some(format!("not clickable: {}", account())),
        }
    }
}

/// Puts the exempt citations and their cards back among the others.
fn in_the_order_of_the_reply<'r>(
    Resolution { selection, citations, exempt, .. }: Resolution<'r>,
    cards: Vec<Option<Value>>,
    exempt_cards: Vec<Option<Value>>,
) -> (Vec<Citation<'r>>, Vec<Option<Value>>) {
    if exempt.is_empty() {
        return (citations, cards);
    }
    let with_cards = |citations: Vec<Citation<'r>>, cards: Vec<Option<Value>>| {
        citations.into_iter().zip(cards.into_iter().chain(std::iter::repeat(None)))
    };
    let mut judged = with_cards(citations, cards);
    let mut exempt = with_cards(exempt, exempt_cards).peekable();
    let next = |(_, item): (Node, Node)| {
        exempt.next_if(|(it, _)| it.item.identity() == item.identity()).or_else(|| judged.next())
    };
    selection.items().filter_map(next).unzip()
}

fn selection(mapping: &Mapping, pairing: &Pairing, resolution: &Resolution) -> String {
    let items = count(resolution.citations.len() + resolution.exempt.len(), "item");
    match (&mapping.data_path, resolution.selection.alias) {
        _ if pairing.payloads.is_empty() => "no JSON to cite".to_owned(),
        (Path::Valid(path), _) => format!("{path} selects {items}"),
        (Path::Broken, _) => "data_path is not a valid JSONPath".to_owned(),
        (Path::Unknown, _) => "data_path is a placeholder, so it is not checked".to_owned(),
        (Path::Absent, Some(alias)) => format!("inference finds {items} under {alias}"),
        (Path::Absent, None) => format!("inference finds {items}"),
    }
}

fn assumptions(
    tool: &Tool,
    pairing: &Pairing,
    resolution: &Resolution,
    cards: &Cards,
) -> Assumptions {
    let mut assumptions = resolution.assumptions;
    let has = |is_so: fn(&ToolResult) -> bool| {
        pairing.reply.tool_result().is_some_and(|result| !result.is_error() && is_so(result))
    };
    let has_prose = has(|result| result.texts_without_json().next().is_some());
    let has_other_data = has(|result| {
        result.structured_content().is_some()
            || result.foreign_members().next().is_some()
            || result
                .blocks
                .iter()
                .any(|block| matches!(block, Block::Resource(_) | Block::ResourceLink(_)))
    });
    let has_properties = tool.value_of(Key::Properties).is_some();
    assumptions.add_if(has_prose && !pairing.payloads.is_empty(), Assumption::ProseIsSkipped);
    assumptions
        .add_if(has_other_data && resolution.clickable() == 0, Assumption::OnlyTextBlocksCount);
    assumptions.add_if(
        has_properties && resolution.mode == Mode::Inferred,
        Assumption::EmptyPropertiesInfer,
    );
    assumptions.add_if(cards.has_picked_a_card, Assumption::SelectorHoldsTheCard);
    assumptions.add_if(cards.has_used_fallback, Assumption::CardSeesCitationFields);
    assumptions
}
