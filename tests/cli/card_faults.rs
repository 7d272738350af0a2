//! What Copilot will drop, block or leave dead in a card, and the near misses that are fine.

use serde_json::{Value, json};

use crate::samples::{card, notes, plugin, plugin_with_card};
use crate::sandbox::{Report, Sandbox};

fn text(text: impl Into<Value>) -> Value {
    json!({"type": "TextBlock", "text": text.into()})
}

fn image(url: &str) -> Value {
    json!({"type": "Image", "url": url})
}

fn action(action: Value) -> Value {
    json!({"type": "ActionSet", "actions": [action]})
}

fn button(url: &str) -> Value {
    action(json!({"type": "Action.OpenUrl", "title": "Open", "url": url}))
}

fn with(mut object: Value, members: Value) -> Value {
    object.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    object
}

fn titled(element: &Value) -> Value {
    card(&json!([text("${title}"), element]))
}

fn response() -> Value {
    let members = json!({
        "count": 3, "price": "1.5", "none": null, "blank": "", "tags": ["a"], "no_tags": [],
        "path": "/notes/1", "picture": "https://cdn.example.net/a.png",
        "shelf": {"code": "B2", "room": {"floor": "First"}}, "authors": [{"name": "Bee"}],
        "buttons": [{"type": "Action.OpenUrl", "title": "Open"}],
    });
    json!({"total": 1, "results": [with(notes(1)[0].clone(), members)]})
}

fn lint(card: &Value) -> Report {
    Sandbox::new().with_json("ai-plugin.json", &plugin_with_card(card)).report(".")
}

fn check(element: &Value) -> Report {
    Sandbox::pair(&plugin_with_card(&titled(element)), response()).check()
}

fn in_app(element: &Value, domains: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new().with_copy("fixtures/rules/card-domain-not-listed/good", "");
    let app = serde_json::from_str(&sandbox.text("manifest.json")).unwrap();
    sandbox
        .with_json("manifest.json", &with(app, json!({"validDomains": domains})))
        .with_json("ai-plugin.json", &plugin_with_card(&titled(element)))
}

fn check_in_app(element: &Value, domains: &[&str]) -> Report {
    in_app(element, domains).with_json("response.json", &response()).report(". response.json")
}

fn check_mapped(properties: Value, element: &Value, items: Value) -> Report {
    let semantics =
        json!({"data_path": "$", "properties": properties, "static_template": titled(element)});
    Sandbox::pair(&plugin(&semantics), items).check()
}

#[test]
fn an_incomplete_template_has_one_finding_with_or_without_a_response() {
    let choices = |choices| json!({"type": "Input.ChoiceSet", "id": "a", "choices": choices});
    for (element, words) in [
        (json!({"type": "TextBlock", "value": "A"}), "`TextBlock` has no `text`"),
        (json!({"type": "TextBlock", "Text": "A"}), "write `text`"),
        (with(text("A"), json!({"warp": true})), "write `wrap`"),
        (with(text("A"), json!({"when": "${exists(title)}"})), "write `$when`"),
        (text(5), "is a number"),
        (json!({"type": "Image", "uri": "https://example.com/a.png"}), "write `url`"),
        (image("a.png"), "no picture shows"),
        (button(""), "has no `url`"),
        (button("/notes/${count}"), "is relative"),
        (button("www.example.com/${count}"), "has no scheme"),
        (button("https://example.com/{count}"), "unfilled template"),
        (button("{{host}}/${count}"), "`${{NAME}}`"),
        (button("javascript:go()"), "is not http(s)"),
        (json!({"type": "Container", "body": [text("A")]}), "has no `items`"),
        (json!({"type": "Container", "items": text("A")}), "takes only an array"),
        (json!({"type": "ColumnSet", "columns": [{"item": [text("A")]}]}), "write `items`"),
        (json!({"type": "FactSet", "facts": [{"title": "A"}, {"title": "B"}]}), "no `value`"),
        (json!({"type": "Input.Text"}), "has no `id`"),
        (choices(json!([])), "has no `choices`"),
        (choices(json!([{"title": "A", "value": 1}])), "is a number"),
        (action(json!({"type": "Action.ShowCard", "card": {"bdy": []}})), "write `body`"),
    ] {
        lint(&titled(&element)).assert_only("card-incomplete", words);
        check(&element).assert_only("card-incomplete", words);
    }
}

#[test]
fn what_is_unusual_but_works_is_no_finding() {
    for element in [
        text(""),
        with(text("A"), json!({"comment": "B", "_wrap": true, "uid": 1, "speak": "A"})),
        with(text("A"), json!({"txt": "B"})),
        with(image("${picture}"), json!({"weight": "bolder"})),
        image("data:image/svg+xml,<svg>{fill}</svg>"),
        image("${{HOST}}/a.png"),
        image("[[logo]]"),
        button("mailto:bee@example.com?subject=${title}"),
        button("https://example.com${path}"),
        button("${{HOST}}${path}"),
        json!({"type": "Container", "separator": true}),
        json!({"type": "Container", "items": []}),
        json!({"type": "ColumnSet", "columns": [{"width": "stretch"}]}),
        json!({"type": "RichTextBlock", "inlines": ["A", {"type": "TextRun", "text": "B"}]}),
        json!({"type": "Input.ChoiceSet", "id": "a", "choices.data": {"dataset": "b"}}),
        json!({"type": "Future", "txt": "A", "fallback": "drop"}),
        action(json!({"type": "Action.Execute", "iconUrl": "icon:Mail", "data": {"txt": 1}})),
        action(json!({"type": "Action.Execute", "data": {"type": "Action.Submit"}})),
    ] {
        check(&element).assert_clean();
    }
}

#[test]
fn what_a_misspelt_member_holds_is_checked_in_the_same_run() {
    let action = json!({"type": "Action.OpenUrl", "title": "View", "text": "${url}"});
    let report = lint(&with(titled(&text("A")), json!({"action": [action]})));
    assert_eq!(report.rules(), ["card-incomplete"; 2]);
    assert!(report.words().contains("`actions`") && report.words().contains("no `url`"));
}

#[test]
fn what_a_binding_gives_is_checked_on_each_item() {
    for (element, words) in [
        (button("${path}"), "is relative"),
        (button("${none}"), "has no `url`"),
        (button("${if(link, link, '')}"), "has no `url`"),
        (image("${blank}"), "has no `url`"),
        (image("${shelf}"), "is an object"),
        (text("${count}"), "${string(…)}"),
        (text("${tags}"), "${join("),
        (json!({"type": "ActionSet", "actions": "${buttons}"}), "has no `url`"),
    ] {
        lint(&titled(&element)).assert_clean();
        check(&element).assert_only("card-incomplete", words);
    }
}

#[test]
fn an_item_may_lack_what_the_card_guards_or_can_do_without() {
    let open = json!({"type": "Action.OpenUrl", "title": "Open", "url": "${none}"});
    for element in [
        text("${none}"),
        text("${string(count)}"),
        text("${count} copies"),
        image("${if(photo, photo, '')}"),
        with(image("${blank}"), json!({"$when": "${!empty(blank)}"})),
        with(button("${none}"), json!({"isVisible": "${exists(none)}"})),
        action(with(open, json!({"isEnabled": "${exists(none)}"}))),
        json!({"type": "FactSet", "facts": [{"$data": "${no_tags}", "title": "A", "value": "B"}]}),
        json!({"type": "Container", "items": [], "backgroundImage": "${none}"}),
    ] {
        check(&element).assert_clean();
    }
}

#[test]
fn a_button_does_not_repeat_that_the_link_is_dead() {
    for (link, rule) in [(json!("/1"), "invalid-url"), (Value::Null, "missing-url")] {
        let items =
            json!([{"title": "A", "page": link}, {"title": "B", "page": "https://example.com"}]);
        for binding in ["${page}", "${url}"] {
            let properties = json!({"title": "$.title", "url": "$.page"});
            assert_eq!(check_mapped(properties, &button(binding), items.clone()).rules(), [rule]);
        }
    }
}

#[test]
fn an_item_without_a_link_has_its_card_checked_but_not_shown() {
    let report = check_mapped(json!({}), &text("${author} ${url}"), json!([{"title": "A"}]));
    assert_eq!(report.rules(), ["card-unbound-field", "missing-url"]);
    assert!(report.citations()[0]["card"].is_null());
}

#[test]
fn an_unsupported_action_is_reported_once_with_its_witness() {
    let toggle = json!({"type": "Action.ToggleVisibility", "targetElements": ["a"]});
    let twice = json!({"type": "Container", "selectAction": toggle, "items": [action(toggle)]});
    check(&twice).assert_only("card-unsupported", "Microsoft documents");
    check(&action(json!({"type": "Action.Submit"}))).assert_only("card-unsupported", "authors");
}

#[test]
fn a_blank_template_has_one_finding_which_names_its_cause() {
    for (template, rule) in [
        (card(&json!([])), "card-blank"),
        (json!({"type": "AdaptiveCard", "title": "Notes"}), "card-blank"),
        (card(&json!([{"type": "Container", "items": [text(" ")]}])), "card-blank"),
        (card(&json!([{"type": "TextBlock", "txt": "A"}])), "card-incomplete"),
        (card(&json!([{"text": "A"}])), "card-unknown-type"),
        (card(&json!({})), "invalid-card"),
    ] {
        assert_eq!(lint(&template).rules(), [rule], "{template}");
        assert_eq!(Sandbox::pair(&plugin_with_card(&template), response()).check().rules(), [rule]);
    }
    lint(&card(&json!("${parts}"))).assert_clean();
    lint(&card(&json!([with(text("A"), json!({"isVisible": "${is_new}"}))]))).assert_clean();
}

#[test]
fn every_address_needs_its_host_listed() {
    for url in ["https://cdn.example.net/${count}.png", "${picture}"] {
        let execute = |members| action(with(json!({"type": "Action.Execute"}), members));
        for element in [
            json!({"type": "Container", "backgroundImage": url}),
            json!({"type": "ColumnSet", "columns": [{"backgroundImage": {"url": url}}]}),
            json!({"type": "ImageSet", "images": [{"url": url}, image(url)]}),
            json!({"type": "RichTextBlock", "inlines": [{"type": "ImageRun", "url": url}]}),
            json!({"type": "Media", "sources": [{"url": url}]}),
            json!({"type": "Carousel", "pages": [{"type": "CarouselPage", "items": [image(url)]}]}),
            json!({"type": "Future", "fallback": image(url)}),
            execute(json!({"iconUrl": url})),
            execute(json!({"menuActions": [{"type": "Action.OpenUrl", "url": url}]})),
            action(json!({"type": "Action.OpenUrlDialog", "url": url})),
            action(json!({"type": "Action.Popover", "content": image(url)})),
            action(json!({"type": "Action.ShowCard", "card": {"body": [image(url)]}})),
        ] {
            check_in_app(&element, &["*.net"]).assert_only("card-domain-not-listed", "one whole");
            check_in_app(&element, &["*.example.net"]).assert_clean();
        }
    }
}

#[test]
fn a_test_server_that_the_config_names_is_not_asked_for_in_valid_domains() {
    let project = |host: &str, links: Value, domains: &[&str]| {
        let item = json!({"title": "Bees", "url": format!("http://{host}/notes/1")});
        in_app(&button("${url}"), domains)
            .with_json("response.json", &json!({"results": [item]}))
            .with_json("citecheck.json", &json!({"links": links}))
    };
    let (rule, check) = ("card-domain-not-listed", ". response.json");
    let (local, links, listed) = ("localhost:7071", json!(["http://localhost:7071/*"]), ["a.net"]);
    let allowed = project(local, links.clone(), &listed);
    allowed.report(check).assert_clean();
    assert!(allowed.run(&format!("{check} -v")).stdout.contains("in place of `localhost`"));
    project(local, links, &[]).report(check).assert_only(rule, "that the real server sends");
    assert!(project(local, json!([]), &listed).report(check).rules().contains(&rule));
    project("wiki.lan", json!(["http://wiki.lan/*"]), &listed)
        .report(check)
        .assert_only(rule, "add `\"wiki.lan\"`");
}

#[test]
fn what_is_not_loaded_needs_no_host_listed() {
    for element in [
        text("${picture}"),
        button("mailto:bee@example.net"),
        image("https://${{CDN}}.example.net/a.png"),
        action(json!({"type": "Action.Execute", "data": {"url": "${picture}"}})),
    ] {
        check_in_app(&element, &[]).assert_clean();
    }
}

#[test]
fn a_test_that_throws_is_reported_wherever_it_is_swallowed() {
    for (key, binding, words) in [
        ("$when", "${length(tags) > 0}", "`count(…)`"),
        ("$when", "${!(length(no_tags) == 0)}", "npm engine"),
        ("$when", "${absent == null && length(tags) > 0}", "`count(…)`"),
        ("$when", "${count > 0 && price > 1}", "gets the string `1.5`"),
        ("text", "${if(length(tags) > 0, 'Some', 'None')}", "`count(…)`"),
        ("$data", "${if(length(tags) > 0, tags, [])}", "`count(…)`"),
    ] {
        check(&with(text("A"), json!({key: binding}))).assert_only("card-expression-fails", words);
    }
}

#[test]
fn a_test_may_throw_on_data_that_is_absent() {
    for condition in [
        "${count(tags) > 0 && length(title) > 0}",
        "${count(absent) > 0}",
        "${length(none) > 0}",
        "${int(blank) > 0}",
        "${no_tags[0] == 'a'}",
        "${count(where(absent, tag, tag == 'a')) > 0}",
        "${isString(tags) && length(tags) > 0}",
    ] {
        check(&with(text("A"), json!({"$when": condition}))).assert_clean();
    }
}

#[test]
fn advice_names_the_whole_path_of_a_field_that_lies_elsewhere() {
    for (written, meant) in [
        ("code", "shelf.code"),
        ("room.floor", "shelf.room.floor"),
        ("shelf.title", "title"),
        ("fields.price", "price"),
        ("shelf.cod", "shelf.code"),
        ("shelv.room.floor", "shelf.room.floor"),
        ("authors.name", "authors[0].name"),
        ("authors[0].nme", "authors[0].name"),
    ] {
        let advice = format!("did you mean `{meant}`?");
        check(&text(format!("${{{written}}}"))).assert_only("card-unbound-field", &advice);
        check(&text(format!("${{{meant}}}"))).assert_clean();
    }
    check(&text("${shelf.depth}")).assert_only("card-unbound-field", "if(shelf.depth,");
    let twice = [with(text("${code}"), json!({"$data": "${shelf}"})), text("${code}")];
    check(&json!({"type": "Container", "items": twice}))
        .assert_only("card-unbound-field", "shelf.code");
    check(&text("${total}")).assert_only("card-unbound-field", "sees only its item");
    check(&button("${link}")).assert_only("card-unbound-field", r#""$when": "${exists(link)}""#);
}

#[test]
fn a_field_that_another_item_has_is_guarded_and_not_sought_elsewhere() {
    let mut items = notes(2);
    items[1]["parent"] = json!({"title": "Bees"});
    check_mapped(json!({}), &text("${parent.title}"), items)
        .assert_only("card-unbound-field", "if(parent.title,");
}

#[test]
fn a_schema_is_searched_like_an_item() {
    for (binding, words) in [("${room}", "`shelf.room`?"), ("${shelf.row}", "if(shelf.row,")] {
        let sandbox =
            Sandbox::new().with_copy("fixtures/cases/card-faults/nested-binding-is-missing", "");
        let manifest = sandbox.text("ai-plugin.json").replace("${shelf.row}", binding);
        sandbox
            .with("ai-plugin.json", manifest)
            .report(".")
            .assert_only("path-not-in-schema", words);
    }
}

#[test]
fn a_name_with_two_meanings_is_reported_only_where_they_differ() {
    let check = |element: &Value, own: &str| {
        let item = json!({"title": "A", "subtitle": own, "about": "Bees", "url": "https://example.com", "parts": [{"subtitle": "B"}]});
        let properties = json!({"title": "$.title", "subtitle": "$.about", "url": "$.url"});
        check_mapped(properties, element, json!([item]))
    };
    for binding in ["${subtitle}", "On ${if(subtitle, Subtitle, '')}"] {
        check(&text(binding), "Wasps").assert_only("card-field-differs", "write `about`");
        check(&text(binding), "Bees").assert_clean();
    }
    for element in [
        text("${about} ${$root.subtitle}"),
        with(text("A"), json!({"$when": "${exists(subtitle)}"})),
        with(text("${subtitle}"), json!({"$data": "${parts}"})),
    ] {
        check(&element, "Wasps").assert_clean();
    }
}

#[test]
fn a_button_with_a_misspelt_or_failing_link_makes_its_function_suspect() {
    let with_members = |members| action(with(json!({"type": "Action.OpenUrl"}), members));
    for (element, verdict) in [
        (with_members(json!({"title": "Open", "uri": "${url}"})), "suspect"),
        (button("${toUpper(count)}"), "suspect"),
        (button("https://example.com/${none}"), "suspect"),
        (with_members(json!({"titel": "Open", "url": "${url}"})), "proved"),
        (text("${toUpper(count)}"), "proved"),
    ] {
        let report = check(&element);
        assert_eq!((report.verdicts(), report.rules().len()), (vec![verdict], 1), "{element}");
    }
}

#[test]
fn a_body_may_be_a_binding_and_not_a_jsonpath() {
    lint(&card(&json!("$.results"))).assert_only("invalid-card", "must be an array");
    lint(&card(&json!("${elements}"))).assert_clean();
}

#[test]
fn advice_puts_a_name_with_other_letters_in_brackets() {
    let item = with(notes(1)[0].clone(), json!({"título": "Abejas"}));
    let check = |binding: &str| {
        Sandbox::pair(&plugin_with_card(&titled(&text(binding))), json!({"results": [item]}))
            .check()
    };
    check("${titulo}").assert_only("card-unbound-field", "`$data['título']`");
    check("${$data['título']}").assert_clean();
}
