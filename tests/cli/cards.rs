//! Cards: which one is chosen, and what it expands to.

use serde_json::{Value, json};

use crate::samples::{
    card, function, notes, plugin, plugin_of, plugin_with_card, results, semantics,
};
use crate::sandbox::{Sandbox, elements};

/// The recorded templates have no types, and some have no text to show.
const ONLY_EXPRESSIONS: &str = "-A card-unknown-type,card-blank,missing-url,nested-arrays";

#[test]
fn expansion_agrees_with_what_the_engine_was_recorded_to_do() {
    let recorded: Value =
        serde_json::from_str(include_str!("../../fixtures/card-templates.json")).unwrap();
    let as_card = |members: &Value| {
        let mut card = members.clone();
        card["type"] = "AdaptiveCard".into();
        card
    };
    for row in elements(&recorded["rows"]) {
        let semantics = json!({
            "data_path": "$",
            "properties": {"title": "$.unmapped"},
            "static_template": as_card(&row["template"]),
        });
        let item = row.get("data").unwrap_or(&recorded["data"]);
        let sandbox = Sandbox::pair(&plugin(&semantics), json!([item]));
        let report = sandbox.report(&format!("ai-plugin.json response.json {ONLY_EXPRESSIONS}"));
        let is_reported = report.rules().iter().any(|rule| rule.contains("card"));
        let expanded = &report.citations()[0]["card"];
        if row["throws"] == true {
            assert!(expanded.is_null() && is_reported, "{row} gave {expanded}");
        } else {
            assert_eq!(expanded, &as_card(&row["output"]), "{row}");
        }
    }
}

fn check(body: &Value, extra: &Value) -> crate::sandbox::Report {
    let mut item = notes(1)[0].clone();
    item.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    Sandbox::pair(&plugin_with_card(&card(body)), json!({"results": [item]})).check()
}

#[test]
fn a_faulty_binding_is_reported_by_its_cause() {
    for (text, rule, words) in [
        ("${count(tags)}", "card-unbound-field", "`tags` is missing"),
        ("${coalesce(tags, 'none')}", "card-unbound-field", "`tags` is missing"),
        ("${$.title}", "card-unbound-field", "write `${title}`"),
        ("By ${owner}", "card-expression-fails", "a null inside text"),
        ("${formatNumber(price, 2)}", "card-expression-fails", "gets the string `1.5`"),
        ("${toUper(title)}", "card-expression-fails", "did you mean `toUpper`?"),
        ("${if(title, 'a')}", "invalid-card", "takes 3 arguments"),
        ("${title.toUpper()}", "invalid-card", "there are no methods"),
    ] {
        let body = json!([{"type": "TextBlock", "text": text}]);
        check(&body, &json!({"owner": null, "price": "1.5"})).assert_only(rule, words);
    }
}

#[test]
fn the_advice_for_an_unbound_field_clears_its_finding() {
    let members = json!({"first-name": "Bee", "title-en": "Bees", "@odata.id": "1"});
    for (key, written, advised) in [
        ("text", "${owner}", "${if(owner, owner, '')}"),
        ("text", "${formatNumber(price, 2)}", "${if(price, formatNumber(price, 2), '')}"),
        ("$data", "${tags}", "${if(tags, tags, [])}"),
        ("text", "${first-name}", "${$root['first-name']}"),
        ("text", "${title-en}", "${$root['title-en']}"),
        ("text", "${@odata.id}", "${$root['@odata.id']}"),
    ] {
        let with = |binding| {
            let mut element = json!({"type": "TextBlock", "text": "${name}"});
            element[key] = Value::from(binding);
            check(&json!([{"type": "TextBlock", "text": "${title}"}, element]), &members)
        };
        with(written).assert_only("card-unbound-field", advised);
        with(advised).assert_clean();
    }
    let repeated = json!([{"type": "TextBlock", "$data": [{}], "text": "${title}"}]);
    check(&repeated, &members).assert_only("card-unbound-field", "`$root.title`");
}

#[test]
fn a_card_does_not_repeat_that_the_link_is_missing() {
    let manifest = plugin_with_card(&card(&json!([{"type": "TextBlock", "text": "${url}"}])));
    let report = Sandbox::pair(&manifest, json!({"results": [{"title": "A"}]})).check();
    assert_eq!(report.rules(), ["missing-url"]);
}

#[test]
fn a_card_is_judged_only_once_data_path_selects_the_records() {
    let mut semantics = semantics();
    semantics["data_path"] = json!("$");
    semantics["static_template"] = card(&json!([{"type": "TextBlock", "text": "${owner}"}]));
    let rules = |reply: Value| Sandbox::pair(&plugin(&semantics), reply).check().rules().join(" ");
    let note = json!({"title": "Bees", "url": "https://example.com/1"});
    assert_eq!(rules(json!({"note": note})), "missing-url");
    assert_eq!(rules(note), "card-unbound-field");
    assert_eq!(rules(json!({"title": "Bees"})), "card-unbound-field missing-url");
}

#[test]
fn a_guarded_field_may_be_absent_and_a_real_function_is_not_checked() {
    let body = json!([
        {"type": "TextBlock", "text": "${if(exists(owner), owner.name, 'nobody')} ${utcNow()}"},
        {"type": "TextBlock", "$when": "${count(tags) > 0}", "text": "${join(tags, ', ')}"},
    ]);
    let report = check(&body, &json!({}));
    report.assert_clean();
    assert!(report.json["not_checked"].to_string().contains("`utcNow`"));
}

#[test]
fn a_name_binds_to_the_item_and_then_to_the_citation_field() {
    let template = card(&json!([{"type": "TextBlock", "text": "${title} ${url}"}]));
    let properties = json!({"title": "$.name", "url": "$.link"});
    let manifest =
        plugin(&json!({"data_path": "$", "properties": properties, "static_template": template}));
    let item = json!({"title": "Own", "name": "Mapped", "link": "https://example.com"});
    let report = Sandbox::pair(&manifest, item).check();
    assert_eq!(report.citations()[0]["card"]["body"][0]["text"], "Own https://example.com");
}

#[test]
fn the_selector_comes_before_the_static_template() {
    let saying = |text| card(&json!([{"type": "TextBlock", "text": text}]));
    let mut semantics = semantics();
    semantics["properties"]["template_selector"] = "$.look".into();
    semantics["static_template"] = saying("static ${title}");
    let mut response = results();
    response["results"][0]["look"] = "$.templates.short".into();
    response["templates"] = json!({"short": saying("selected ${title}")});
    let report = Sandbox::pair(&plugin_of(&[function("search", &semantics)]), response).check();
    let cards: Vec<_> = report.citations().iter().map(|citation| &citation["card"]).collect();
    assert_eq!(cards, [&saying("selected Note 1"), &saying("static Note 2")]);
}
