//! Citations that cannot be clicked.

use serde_json::{Value, json};

use crate::diagnostic::Finding;
use crate::diagnostic::wording::{count, one_line, quote, quote_all};
use crate::json::path::{JsonPath, without_root};
use crate::manifest::{Field, Key, Mode, Path};
use crate::resolve::link::{Defect, Link};
use crate::resolve::{Citation, FieldOutcome};
use crate::rules::advice::{self, Advice};
use crate::rules::faulty::{FaultyCitations, place};
use crate::rules::{Check, ResolvedReply, Rule, Sink};
use crate::suggest::{self, Proposal, Score, addresses};

const NOT_CLICKABLE: [&str; 2] = ["is not clickable", "are not clickable"];

pub static MISSING_URL: Rule = Rule {
    name: "missing-url",
    summary: "Items have no usable URL",
    explanation: "With explicit `properties`, an item without a URL is shown as a citation that cannot be \
        clicked. When `properties` is set, Copilot does not guess the URL. Without `properties`, such an item \
        gives no citation at all. The finding names the fields that do hold a link. `--fix` maps one whose name \
        is known to mean the item's own page. If some records have no page, such as drafts, name them \
        with an `items` filter under `uncited` in `citecheck.json`.",
    checks: &[Check::Citations(missing)],
    is_only_for_sources: true,
    ..Rule::ERROR
};

fn missing(resolved: &ResolvedReply, sink: &mut Sink) {
    let Some(faulty) = resolved.faulty(|citation| citation.link.is_none()) else { return };
    if super::is_explained(resolved, Field::Url) {
        return;
    }
    let tool = resolved.tool;
    let advice = missing_advice(resolved, &faulty);
    let has_no_link_at_all = advice.is_none();
    let Advice { help, fixes } =
        advice.unwrap_or_else(|| Advice::in_words(advice::link_or_uncited(tool.name.as_slice())));
    let gap = |citation: &_| super::gap(resolved, Field::Url, citation);
    let not_clickable = faulty.share("citation", NOT_CLICKABLE);
    let finding = match (tool.value_of(Key::Properties), tool.value_of(Key::URL)) {
        _ if resolved.resolution.mode == Mode::Inferred => {
            let verbs = ["has no URL, so it is not cited", "have no URL, so they are not cited"];
            faulty.finding(faulty.share("item", verbs), help, gap)
        }
        (Some(properties), None) => {
            let message = format!("{not_clickable}, because `url` is not mapped");
            Finding::new(message, properties.key_span(), help).labelled(
                "`url` is missing here. When `properties` is set, Copilot does not guess it",
            )
        }
        (_, Some(url)) if faulty.is_all() => {
            faulty.finding(not_clickable, help, gap).also(url.span(), "mapped here")
        }
        _ => faulty.finding(not_clickable, help, gap),
    };
    let finding = finding.caused_by(missing_cause(resolved, &faulty));
    sink.report(finding.with_fixes(fixes).without_any_link_if(has_no_link_at_all));
}

/// "`$.url` is null on 2 of 3 items".
fn missing_cause(resolved: &ResolvedReply, faulty: &FaultyCitations) -> String {
    let extent = faulty.extent();
    let outcome = faulty.first().fields[Field::Url];
    match (resolved.tool.mapping.fields[Field::Url].valid(), outcome) {
        _ if super::are_wrong_items(resolved) => {
            "the records with links are not the items".to_owned()
        }
        (Some(path), FieldOutcome::NoMatch) => format!("{} is missing on {extent}", quote(path)),
        (Some(path), _) => format!("{} {} on {extent}", quote(path), outcome.problem()),
        (None, FieldOutcome::Unmapped) => "`properties` maps no `url`".to_owned(),
        (None, _) => format!("`url` and its aliases are missing on {extent}"),
    }
}

/// There is none if the records have no link at all.
fn missing_advice(resolved: &ResolvedReply, faulty: &FaultyCitations) -> Option<Advice> {
    if !super::are_wrong_items(resolved) && !has_its_links_in_a_list(resolved) {
        return other_link(resolved)
            .or_else(|| ask_the_server(resolved, faulty).map(Advice::in_words));
    }
    let proposals = resolved.better_data_paths();
    let proofs = advice::proofs(proposals, resolved.tool.mapping).unwrap_or_default();
    let help = format!("the records are elsewhere; as `data_path`, {proofs}");
    Some(Advice { help, fixes: resolved.fixes(proposals) })
}

/// The item is an answer beside a list of its sources, so `$.sources[0].url` would cite only the first.
fn has_its_links_in_a_list(resolved: &ResolvedReply) -> bool {
    let is_in_a_list =
        |link: &Proposal| link.path(Field::Url).is_some_and(|path| !path.is_only_names());
    resolved.citations().len() == 1
        && resolved.better_links().best().is_some_and(is_in_a_list)
        && resolved
            .better_data_paths()
            .best()
            .is_some_and(|it| it.score.clickable > 1 && it.score.is_for_readers())
}

/// The help for when no other field holds more links than the present one.
fn ask_the_server(resolved: &ResolvedReply, faulty: &FaultyCitations) -> Option<String> {
    let first = faulty.first();
    if let Some(template) = suggest::link_template(first) {
        return Some(format!(
            "{} is a template for the links, and no manifest can fill it in; a card's button can, and so can a thin \
            server in front of this one that adds a `url` to each item",
            quote(without_root(template.as_str()))
        ));
    }
    let order = match (&resolved.tool.mapping.fields[Field::Url], resolved.resolution.mode) {
        (Path::Valid(path), _) => format!("an absolute URL at {} for every item", quote(path)),
        (_, Mode::Inferred) => "an absolute `url` for every item".to_owned(),
        _ => "a `url` for each item, and map it: `\"url\": \"$.url\"`".to_owned(),
    };
    let item = place(first.item, first.payload);
    let name = |path: JsonPath| quote(without_root(path.as_str()));
    let present = if let Some(path) = suggest::link_in(first.item) {
        format!("{item} has a link in {}; ", name(path))
    } else if let Some(path) = suggest::link_in_a_text(first.item) {
        format!("{item} has a link inside the text of {}, and no path can cut it out; ", name(path))
    } else if let Some(help) = advice::incomplete_link(first.item) {
        return Some(help);
    } else if let Some(link) = advice::link_that_the_card_builds(resolved.tool) {
        format!("{link}; ")
    } else if faulty.is_all()
        && matches!(first.fields[Field::Url], FieldOutcome::Unmapped | FieldOutcome::NoMatch)
        && resolved.tool.value_of(Key::URL).is_none()
    {
        return None;
    } else {
        String::new()
    };
    Some(format!(
        "{present}make the server return {order}{}",
        how_to_exempt(resolved, faulty).unwrap_or_default()
    ))
}

/// The end of a help, which gives the way out for records that are meant to have no link.
fn how_to_exempt(resolved: &ResolvedReply, faulty: &FaultyCitations) -> Option<String> {
    let function = resolved.tool.name?;
    let says_null =
        matches!(faulty.first().fields[Field::Url], FieldOutcome::Unusable(Value::Null, _));
    // Only a reply with records of both kinds shows what tells them apart.
    let (case, entry) = if !faulty.is_all() {
        let entry =
            json!({"function": function, "items": suggest::filter_for(resolved.citations())?});
        ("these records have no page", format!("`{}`", one_line(&entry)))
    } else if resolved.tool.has_a_proof {
        ("these records have no page", "an entry with `function` and an `items` filter".to_owned())
    } else if says_null {
        ("no record of this function has a page", "its name".to_owned())
    } else {
        return None;
    };
    Some(format!("; if {case}, add {entry} to `uncited` in citecheck.json"))
}

/// The advice for when other fields hold more links, or better ones, than the present one.
pub fn other_link(resolved: &ResolvedReply) -> Option<Advice> {
    let present = Score::of(resolved.tool.mapping, resolved.resolution);
    let mut proposals = resolved.better_links();
    proposals.retain(|proposal| {
        proposal.score.pages > present.pages || proposal.score.clickable > present.clickable
    });
    if let Some(choice) = advice::open_choice(&proposals) {
        return Some(Advice::in_words(choice));
    }
    let best = proposals.best()?;
    let paths = proposals.leaders().iter().filter_map(|leader| leader.path(Field::Url));
    let names = quote_all(paths.map(|path| without_root(path.as_str())), "and");
    let holders = if best.score.clickable == best.score.items {
        "every item has".to_owned()
    } else {
        format!("{} of {} have", best.score.clickable, count(best.score.items, "item"))
    };
    let is_alias = Field::Url.aliases().contains(&without_root(best.path(Field::Url)?.as_str()));
    let advice = match resolved.resolution.mode {
        _ if !best.score.is_for_readers() => {
            ", but that does not look like its own page; make the server return a link to that"
                .to_owned()
        }
        Mode::Explicit => format!(": {}", advice::proofs(&proposals, resolved.tool.mapping)?),
        Mode::Inferred if is_alias => {
            let advice = advice::beyond_inference(resolved, "leave that out", &proposals)?;
            format!(", which an earlier alias hides; {advice}")
        }
        Mode::Inferred => {
            let advice = advice::beyond_inference(resolved, "return it as `url`", &proposals)?;
            format!(", which inference does not take; {advice}")
        }
    };
    let mut help = format!("{holders} {names}{advice}");
    if best.score.is_for_readers() && !suggest::names::names_a_page(best.path(Field::Url)?) {
        help += "; it is a guess that this is the item's own page";
    }
    let first = resolved.citations().first()?.item;
    if let Some(rival) = suggest::rival_link(best.path(Field::Url)?, first) {
        help += &format!("; {} could be the item's page too", quote(without_root(rival.as_str())));
    }
    Some(Advice { help, fixes: resolved.fixes(&proposals) })
}

pub static INVALID_URL: Rule = Rule {
    name: "invalid-url",
    summary: "A URL is relative, has no scheme or another one, is Markdown, or holds an unfilled \
        template",
    explanation: "citecheck assumes that only an absolute http(s) URL makes a citation clickable. \
        Under inference the first alias with a value wins even if it is not a URL, so a `display_url` \
        such as `example.com/a` hides a good `url`. Return the whole address from the server. \
        `--fix` maps another field if it is the only one with good links.",
    checks: &[Check::Citations(invalid)],
    is_only_for_sources: true,
    ..Rule::ERROR
};

fn invalid(resolved: &ResolvedReply, sink: &mut Sink) {
    let Some(faulty) = resolved.faulty(|citation| defect_of(citation).is_some()) else { return };
    let Some(defect) = defect_of(faulty.first()) else { return };
    let not_clickable = faulty.share("citation", NOT_CLICKABLE);
    let mut message = format!("{not_clickable}: the URL {}", defect.problem());
    if let Some(alias) = faulty.first().fields[Field::Url].alias() {
        message += &format!("; of the aliases, `{alias}` won");
    }
    let with_its_base = (defect == Defect::Relative).then(|| with_a_base(faulty.first())).flatten();
    let mut advice = Advice::in_words(with_its_base.unwrap_or_else(|| advice(defect).to_owned()));
    if defect == Defect::Relative && faulty.first().url().is_some_and(addresses::may_be_an_endpoint)
    {
        advice.help = "this is the path of an API, so a host before it would not make it a page; make the server return the whole address of the item's page".to_owned();
    }
    if let Some(other) = other_link(resolved) {
        advice = Advice { help: format!("{}. Also, {}", advice.help, other.help), ..other };
    }
    let finding = faulty.finding(message, advice.help, |citation| {
        super::mark_link(citation, defect_of(citation).map_or("", Defect::problem))
    });
    let cause = format!("the URL {} on {}", defect.problem(), faulty.extent());
    sink.report(
        finding
            .caused_by(cause)
            .also(resolved.tool.span_of(Key::URL), "mapped here")
            .with_fixes(advice.fixes),
    );
}

/// The base may have a path, as Confluence's `/wiki`, so the host alone would give a broken link.
fn with_a_base(citation: &Citation) -> Option<String> {
    let base =
        suggest::base_address(citation.item).or_else(|| suggest::base_address(citation.payload))?;
    let joined = format!(
        "{}/{}",
        base.as_str()?.trim_end_matches('/'),
        citation.url()?.trim_start_matches('/')
    );
    Some(format!(
        "make the server put {} before it, as in {}; no JSONPath can join two values",
        quote(place(base, citation.payload)),
        quote(joined)
    ))
}

fn defect_of(citation: &Citation) -> Option<Defect> {
    match citation.link {
        Some(Link::Dead(defect)) => Some(defect),
        _ => None,
    }
}

fn advice(defect: Defect) -> &'static str {
    match defect {
        Defect::Relative => {
            "make the server return the whole address, with `https://` and the host"
        }
        Defect::NoScheme => "make the server start it with `https://`",
        Defect::OtherScheme => "make the server return the `https://` address of a page",
        Defect::Markdown => "make the server return the bare address",
        Defect::Template => {
            "make the server fill in the value, as an f-string or a template literal does"
        }
        Defect::Base64 => {
            "make the server decode it, or add a field with the plain address to the index; no manifest can fix this"
        }
        Defect::Malformed => {
            "make the server return an address that starts with `https://` and a host"
        }
    }
}
