//! The table of what a card is made of: each kind, what it needs, and where it has addresses.

use super::kind::Family::{Action, Element, Input, Part, Run};
use super::kind::MemberContent::{Address, Background, FilledList, List, One, Text};
use super::kind::Purpose::{Dialog, Link, Media, Picture};
use super::kind::{ElementKind, ElementMember as Member, Family, Slot, Support};

const TEXT: Member = Member::needed("text", Text);
const PICTURE: Member = Member::needed("url", Address(Picture));
const BODY: Member = Member::optional("body", List(Slot::Element));
const ITEMS: Member = Member::optional("items", List(Slot::Element));
const ACTIONS: Member = Member::optional("actions", List(Slot::Action));
const SELECT: Member = Member::optional("selectAction", One(Slot::Action));
const BACKGROUND: Member = Member::optional("backgroundImage", Background);
const THEMED: Member = Member::optional("themedUrls", List(Slot::Implied("ThemedUrl")));
const PAGES: Member = Member::optional("pages", List(Slot::Implied("Page")));

/// With one of these, a container that holds nothing still serves as a rule, a band or a gap.
const DECORATION: &[&str] =
    &["backgroundImage", "minHeight", "height", "style", "separator", "spacing", "showBorder"];

const BOX: &str = "style showBorder roundedCorners layouts bleed minHeight maxHeight minWidth \
    width verticalContentAlignment rtl";
const FONT: &str = "size weight color isSubtle fontType";
const PLACE: &str = "id isVisible separator spacing height horizontalAlignment targetWidth \
    requires fallback";
const CELLS: &str = "horizontalCellContentAlignment verticalCellContentAlignment";
const RANGE: &str = "placeholder min max";
const CHART: &str = "title showTitle data color colorSet maxWidth showLegend xAxisTitle yAxisTitle";

/// What every kind of a family has: the members that are checked, and the names of the others.
pub(super) fn shared_by(family: Family) -> (&'static [Member], &'static [&'static str]) {
    const OF_INPUTS: &[Member] =
        &[Member::needed("id", Text), Member::optional("valueChangedAction", One(Slot::Action))];
    const OF_ACTIONS: &[Member] = &[
        Member::optional("title", Text),
        Member::optional("iconUrl", Address(Picture)),
        Member::optional("themedIconUrls", List(Slot::Implied("ThemedUrl"))),
        Member::optional("menuActions", List(Slot::Action)),
    ];
    match family {
        Element => (&[], &[PLACE]),
        Input => (OF_INPUTS, &[PLACE, "label value isRequired errorMessage"]),
        Action => (OF_ACTIONS, &["id style mode tooltip isEnabled requires fallback"]),
        Run | Part => (&[], &[]),
    }
}

/// It stands in for a type that is unknown or bound, so that what lies inside is still checked.
pub(super) static UNKNOWN: ElementKind =
    ElementKind::new("element", Part, &[BODY, ITEMS, ACTIONS, SELECT, BACKGROUND, PAGES], &[]);

#[rustfmt::skip]
pub(super) static KINDS: &[ElementKind] = &[
    ElementKind::new("TextBlock", Element, &[TEXT], &[FONT, "wrap maxLines style labelFor"]),
    ElementKind::new("RichTextBlock", Element, &[Member::needed("inlines", List(Slot::Run))], &[]),
    ElementKind::new("Image", Element, &[PICTURE, THEMED, SELECT],
        &["altText backgroundColor style size width allowExpand fitMode"]),
    ElementKind::new("ImageSet", Element, &[Member::needed("images", List(Slot::Only("Image")))],
        &["imageSize"]),
    ElementKind::new("FactSet", Element, &[Member::needed("facts", List(Slot::Implied("Fact")))], &[]),
    ElementKind::new("Container", Element, &[ITEMS.unless(DECORATION), SELECT, BACKGROUND], &[BOX]),
    ElementKind::new("ColumnSet", Element, &[
        Member::needed("columns", List(Slot::Only("Column"))).unless(DECORATION), SELECT,
    ], &[BOX]),
    ElementKind::new("Table", Element, &[
        Member::needed("columns", FilledList(Slot::Implied("TableColumn"))),
        Member::needed("rows", List(Slot::Only("TableRow"))),
    ], &[BOX, CELLS, "firstRowAsHeader firstRowAsHeaders showGridLines gridStyle"]),
    ElementKind::new("ActionSet", Element, &[Member::needed("actions", List(Slot::Action))], &[]),
    ElementKind::new("Media", Element, &[
        Member::needed("sources", FilledList(Slot::Implied("MediaSource"))),
        Member::optional("captionSources", List(Slot::Implied("MediaSource"))),
        Member::optional("poster", Address(Picture)),
    ], &["altText"]),

    ElementKind::new("Input.Text", Input, &[Member::optional("inlineAction", One(Slot::Action))],
        &["placeholder maxLength isMultiline style regex"]),
    ElementKind::new("Input.Number", Input, &[], &[RANGE]),
    ElementKind::new("Input.Date", Input, &[], &[RANGE]),
    ElementKind::new("Input.Time", Input, &[], &[RANGE]),
    ElementKind::new("Input.Toggle", Input, &[Member::needed("title", Text).unless(&["label"])],
        &["valueOn valueOff wrap showTitle"]),
    ElementKind::new("Input.ChoiceSet", Input, &[
        Member::needed("choices", FilledList(Slot::Implied("Choice"))).unless(&["choices.data"]),
    ], &["style isMultiSelect placeholder wrap useMultipleColumns minColumnWidth"]),

    // Microsoft 365 hosts add these elements to the open schema.
    ElementKind::new("Input.Rating", Input, &[], &["max allowHalfSteps size color"]),
    ElementKind::new("Accordion", Element, &[Member::optional("items", List(Slot::Implied("Page"))), PAGES],
        &[]),
    ElementKind::new("Badge", Element, &[], &["text icon iconPosition appearance size shape style tooltip"]),
    ElementKind::new("Carousel", Element, &[Member::needed("pages", List(Slot::Implied("Page")))],
        &["bleed minHeight pageAnimation"]),
    ElementKind::new("Chart.Donut", Element, &[], &[CHART]),
    ElementKind::new("Chart.Gauge", Element, &[], &[CHART, "value segments min max"]),
    ElementKind::new("Chart.HorizontalBar", Element, &[], &[CHART]),
    ElementKind::new("Chart.HorizontalBar.Stacked", Element, &[], &[CHART]),
    ElementKind::new("Chart.Line", Element, &[], &[CHART]),
    ElementKind::new("Chart.Pie", Element, &[], &[CHART]),
    ElementKind::new("Chart.VerticalBar", Element, &[], &[CHART]),
    ElementKind::new("Chart.VerticalBar.Grouped", Element, &[], &[CHART]),
    ElementKind::new("CodeBlock", Element, &[Member::needed("codeSnippet", Text)],
        &["language startLineNumber"]),
    ElementKind::new("Component", Element, &[Member::needed("name", Text)], &["properties"]),
    ElementKind::new("CompoundButton", Element, &[SELECT], &["icon badge title description"]),
    ElementKind::new("Icon", Element, &[Member::needed("name", Text), SELECT], &["size style color"]),
    ElementKind::new("LoopComponent", Element, &[], &[]),
    ElementKind::new("ProgressBar", Element, &[], &["value max color"]),
    ElementKind::new("ProgressRing", Element, &[], &["label labelPosition size"]),
    ElementKind::new("Rating", Element, &[], &["value count max size color style"]),
    ElementKind::new("TabSet", Element, &[Member::optional("tabs", List(Slot::Implied("Page"))), PAGES],
        &[]),

    ElementKind::new("Action.OpenUrl", Action, &[Member::needed("url", Address(Link))], &[]),
    ElementKind::new("Action.Execute", Action, &[], &["verb data associatedInputs conditionallyEnabled"]),
    ElementKind::new("Action.ShowCard", Action,
        &[Member::needed("card", One(Slot::Implied("AdaptiveCard")))], &[]),
    ElementKind::new("Action.OpenUrlDialog", Action, &[Member::needed("url", Address(Dialog))],
        &["dialogTitle dialogHeight dialogWidth"]),
    ElementKind::new("Action.InsertImage", Action, &[PICTURE], &["altText insertPosition"]),
    ElementKind::new("Action.Popover", Action, &[Member::needed("content", One(Slot::Element))],
        &["displayArrow position maxPopoverWidth"]),
    ElementKind::new("Action.ResetInputs", Action, &[], &["targetInputIds"]),
    ElementKind::new("Action.RunCommands", Action, &[], &[]),
    ElementKind::new("Action.Submit", Action, &[], &["data associatedInputs conditionallyEnabled"])
        .lacking(Support::Submitting),
    ElementKind::new("Action.ToggleVisibility", Action, &[], &["targetElements"])
        .lacking(Support::Toggling),

    ElementKind::new("TextRun", Run, &[TEXT, SELECT], &[FONT, "italic strikethrough highlight underline"]),
    ElementKind::new("ImageRun", Run, &[PICTURE, THEMED, SELECT], &["size style"]),
    ElementKind::new("IconRun", Run, &[Member::needed("name", Text), SELECT], &["size style color"]),
    ElementKind::new("CitationRun", Run, &[], &[]),

    ElementKind::new("AdaptiveCard", Part, &[BODY, ACTIONS, SELECT, BACKGROUND],
        &[BOX, "version fallbackText refresh authentication metadata resources"]),
    ElementKind::new("Column", Part, &[ITEMS, SELECT, BACKGROUND], &[PLACE, BOX]),
    ElementKind::new("Page", Part, &[ITEMS, SELECT, BACKGROUND], &[PLACE, BOX]),
    ElementKind::new("TableColumn", Part, &[], &[CELLS, "width"]),
    ElementKind::new("TableRow", Part, &[Member::needed("cells", List(Slot::Only("TableCell")))],
        &[PLACE, BOX, CELLS]),
    ElementKind::new("TableCell", Part, &[ITEMS, SELECT, BACKGROUND], &[PLACE, BOX]),
    ElementKind::new("Fact", Part, &[Member::needed("title", Text), Member::needed("value", Text)], &[]),
    ElementKind::new("Choice", Part, &[Member::needed("title", Text), Member::needed("value", Text)], &[]),
    ElementKind::new("BackgroundImage", Part, &[PICTURE, THEMED],
        &["fillMode horizontalAlignment verticalAlignment"]),
    ElementKind::new("ThemedUrl", Part, &[PICTURE], &["theme"]),
    ElementKind::new("MediaSource", Part, &[Member::needed("url", Address(Media))], &["mimeType label"]),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_slot_names_a_kind_of_the_table() {
        for member in KINDS.iter().chain([&UNKNOWN]).flat_map(ElementKind::members) {
            if let List(slot) | FilledList(slot) | One(slot) = member.content {
                assert!(slot.kinds().next().is_some(), "{}", member.key);
            }
        }
    }
}
