//! How the faults of elements become findings, in a template and on the items.

use super::group::groups;
use crate::card::{CardFault, ElementFault, FaultKind, Template};
use crate::diagnostic::{Finding, Fix, grouped};
use crate::json::{Node, edit};
use crate::manifest::Field;
use crate::resolve::{Citation, Status};
use crate::rules::{ResolvedReply, Sink};

/// What a rule says of a fault that is its business.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FaultWording {
    pub message: String,
    pub help: String,
    pub opens_nothing: bool,
}

/// A fault that is repeated in one template makes one finding, which points at the first few.
pub fn in_template(
    template: &Template,
    describe: fn(&ElementFault) -> Option<FaultWording>,
    sink: &mut Sink,
) {
    const SHOWN: usize = 3;
    // `invalid-card` speaks of the card's own lists.
    let own_lists = ["body", "actions"].map(|key| template.node.get(key).map(Node::identity));
    let faults = template.outline.element_faults.iter();
    let faults = faults.filter(|(node, _)| !own_lists.contains(&Some(node.identity())));
    let described = faults.filter_map(|(node, fault)| Some((describe(fault)?, node, fault)));
    for alike in grouped(described, |(wording, ..)| wording.clone()) {
        let span = |(_, node, fault): &(_, &Node, &ElementFault)| match fault {
            ElementFault::Misspelt { .. } => node.key_span(),
            _ => node.span().first_line(),
        };
        let FaultWording { message, help, opens_nothing } = alike[0].0.clone();
        let finding = Finding::new(message, span(&alike[0]), help).suspect_if(opens_nothing);
        let finding =
            finding.fixed_by(with_its_sign(alike.iter().map(|(_, node, _)| **node), alike[0].2));
        let others = alike.iter().take(SHOWN).skip(1);
        sink.report(others.fold(finding, |finding, other| finding.also(span(other), "here too")));
    }
}

/// `when` can only mean `$when`. Another slip may be a member that a later renderer knows.
fn with_its_sign<'a>(
    members: impl Iterator<Item = Node<'a>> + Clone,
    fault: &ElementFault,
) -> Option<Fix> {
    let ElementFault::Misspelt { written, meant: meant @ "$when", .. } = fault else { return None };
    let (first, edits) =
        (members.clone().next()?, members.map(|member| edit::rename(member, meant)));
    (written == "when")
        .then(|| edit::fix("rename `when` to `$when`".to_owned(), first, edits.collect()))
}

pub fn on_items(
    resolved: &ResolvedReply,
    describe: fn(&ElementFault) -> Option<FaultWording>,
    sink: &mut Sink,
) {
    let is_own_cause = |fault: &CardFault, citation: &Citation| {
        matches!(fault.kind, FaultKind::Element(_)) && !repeats_the_link(fault, citation, resolved)
    };
    for group in groups(resolved, is_own_cause) {
        if let FaultKind::Element(element_fault) = &group.fault.kind
            && let Some(FaultWording { message, help, opens_nothing }) = describe(element_fault)
        {
            sink.report(
                group
                    .finding(format!("{}, {message}", group.extent(resolved)), help)
                    .suspect_if(opens_nothing),
            );
        }
    }
}

/// Whether the address is the citation's own dead or missing link, which has its finding.
fn repeats_the_link(fault: &CardFault, citation: &Citation, resolved: &ResolvedReply) -> bool {
    if citation.status == Status::Clickable {
        return false;
    }
    let link = citation.fields[Field::Url];
    match &fault.kind {
        FaultKind::Element(ElementFault::DeadAddress(_, _, address)) => {
            citation.url() == Some(address)
        }
        FaultKind::Element(ElementFault::Absent(_) | ElementFault::WrongType(..))
            if citation.link.is_none() =>
        {
            let mapped = resolved.tool.mapping.fields[Field::Url].valid();
            let Some(name) = link.alias().or_else(|| mapped?.last_name()) else { return false };
            let mut words = fault.written().split(|it: char| !it.is_alphanumeric() && it != '_');
            words.any(|word| word.eq_ignore_ascii_case(name) || word == Field::Url.key())
        }
        _ => false,
    }
}
