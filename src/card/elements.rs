//! The table of what a card is made of: each kind, what it needs, and where it has addresses.

use super::kind::Content::{Address, Background, FilledList, List, One, Text};
use super::kind::Family::{Action, Element, Input, Part, Run};
use super::kind::Purpose::{Dialog, Link, Media, Picture};
use super::kind::{Family, Kind, Member, Slot, Support};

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
pub(super) static UNKNOWN: Kind =
    Kind::new("element", Part, &[BODY, ITEMS, ACTIONS, SELECT, BACKGROUND, PAGES], &[]);

#[rustfmt::skip]
pub(super) static KINDS: &[Kind] = &[
    Kind::new("TextBlock", Element, &[TEXT], &[FONT, "wrap maxLines style labelFor"]),
    Kind::new("RichTextBlock", Element, &[Member::needed("inlines", List(Slot::Run))], &[]),
    Kind::new("Image", Element, &[PICTURE, THEMED, SELECT],
        &["altText backgroundColor style size width allowExpand fitMode"]),
    Kind::new("ImageSet", Element, &[Member::needed("images", List(Slot::Only("Image")))],
        &["imageSize"]),
    Kind::new("FactSet", Element, &[Member::needed("facts", List(Slot::Implied("Fact")))], &[]),
    Kind::new("Container", Element, &[ITEMS.unless(DECORATION), SELECT, BACKGROUND], &[BOX]),
    Kind::new("ColumnSet", Element, &[
        Member::needed("columns", List(Slot::Only("Column"))).unless(DECORATION), SELECT,
    ], &[BOX]),
    Kind::new("Table", Element, &[
        Member::needed("columns", FilledList(Slot::Implied("TableColumn"))),
        Member::needed("rows", List(Slot::Only("TableRow"))),
    ], &[BOX, CELLS, "firstRowAsHeader firstRowAsHeaders showGridLines gridStyle"]),
    Kind::new("ActionSet", Element, &[Member::needed("actions", List(Slot::Action))], &[]),
    Kind::new("Media", Element, &[
        Member::needed("sources", FilledList(Slot::Implied("MediaSource"))),
        Member::optional("captionSources", List(Slot::Implied("MediaSource"))),
        Member::optional("poster", Address(Picture)),
    ], &["altText"]),

    Kind::new("Input.Text", Input, &[Member::optional("inlineAction", One(Slot::Action))],
        &["placeholder maxLength isMultiline style regex"]),
    Kind::new("Input.Number", Input, &[], &[RANGE]),
    Kind::new("Input.Date", Input, &[], &[RANGE]),
    Kind::new("Input.Time", Input, &[], &[RANGE]),
    Kind::new("Input.Toggle", Input, &[Member::needed("title", Text).unless(&["label"])],
        &["valueOn valueOff wrap showTitle"]),
    Kind::new("Input.ChoiceSet", Input, &[
        Member::needed("choices", FilledList(Slot::Implied("Choice"))).unless(&["choices.data"]),
    ], &["style isMultiSelect placeholder wrap useMultipleColumns minColumnWidth"]),

    // Microsoft 365 hosts add these elements to the open schema.
    Kind::new("Input.Rating", Input, &[], &["max allowHalfSteps size color"]),
    Kind::new("Accordion", Element, &[Member::optional("items", List(Slot::Implied("Page"))), PAGES],
        &[]),
    Kind::new("Badge", Element, &[], &["text icon iconPosition appearance size shape style tooltip"]),
    Kind::new("Carousel", Element, &[Member::needed("pages", List(Slot::Implied("Page")))],
        &["bleed minHeight pageAnimation"]),
    Kind::new("Chart.Donut", Element, &[], &[CHART]),
    Kind::new("Chart.Gauge", Element, &[], &[CHART, "value segments min max"]),
    Kind::new("Chart.HorizontalBar", Element, &[], &[CHART]),
    Kind::new("Chart.HorizontalBar.Stacked", Element, &[], &[CHART]),
    Kind::new("Chart.Line", Element, &[], &[CHART]),
    Kind::new("Chart.Pie", Element, &[], &[CHART]),
    Kind::new("Chart.VerticalBar", Element, &[], &[CHART]),
    Kind::new("Chart.VerticalBar.Grouped", Element, &[], &[CHART]),
    Kind::new("CodeBlock", Element, &[Member::needed("codeSnippet", Text)],
        &["language startLineNumber"]),
    Kind::new("Component", Element, &[Member::needed("name", Text)], &["properties"]),
    Kind::new("CompoundButton", Element, &[SELECT], &["icon badge title description"]),
    Kind::new("Icon", Element, &[Member::needed("name", Text), SELECT], &["size style color"]),
    Kind::new("LoopComponent", Element, &[], &[]),
    Kind::new("ProgressBar", Element, &[], &["value max color"]),
    Kind::new("ProgressRing", Element, &[], &["label labelPosition size"]),
    Kind::new("Rating", Element, &[], &["value count max size color style"]),
    Kind::new("TabSet", Element, &[Member::optional("tabs", List(Slot::Implied("Page"))), PAGES],
        &[]),

    Kind::new("Action.OpenUrl", Action, &[Member::needed("url", Address(Link))], &[]),
    Kind::new("Action.Execute", Action, &[], &["verb data associatedInputs conditionallyEnabled"]),
    Kind::new("Action.ShowCard", Action,
        &[Member::needed("card", One(Slot::Implied("AdaptiveCard")))], &[]),
    Kind::new("Action.OpenUrlDialog", Action, &[Member::needed("url", Address(Dialog))],
        &["dialogTitle dialogHeight dialogWidth"]),
    Kind::new("Action.InsertImage", Action, &[PICTURE], &["altText insertPosition"]),
    Kind::new("Action.Popover", Action, &[Member::needed("content", One(Slot::Element))],
        &["displayArrow position maxPopoverWidth"]),
    Kind::new("Action.ResetInputs", Action, &[], &["targetInputIds"]),
    Kind::new("Action.RunCommands", Action, &[], &[]),
    Kind::new("Action.Submit", Action, &[], &["data associatedInputs conditionallyEnabled"])
        .lacking(Support::Submitting),
    Kind::new("Action.ToggleVisibility", Action, &[], &["targetElements"])
        .lacking(Support::Toggling),

    Kind::new("TextRun", Run, &[TEXT, SELECT], &[FONT, "italic strikethrough highlight underline"]),
    Kind::new("ImageRun", Run, &[PICTURE, THEMED, SELECT], &["size style"]),
    Kind::new("IconRun", Run, &[Member::needed("name", Text), SELECT], &["size style color"]),
    Kind::new("CitationRun", Run, &[], &[]),

    Kind::new("AdaptiveCard", Part, &[BODY, ACTIONS, SELECT, BACKGROUND],
        &[BOX, "version fallbackText refresh authentication metadata resources"]),
    Kind::new("Column", Part, &[ITEMS, SELECT, BACKGROUND], &[PLACE, BOX]),
    Kind::new("Page", Part, &[ITEMS, SELECT, BACKGROUND], &[PLACE, BOX]),
    Kind::new("TableColumn", Part, &[], &[CELLS, "width"]),
    Kind::new("TableRow", Part, &[Member::needed("cells", List(Slot::Only("TableCell")))],
        &[PLACE, BOX, CELLS]),
    Kind::new("TableCell", Part, &[ITEMS, SELECT, BACKGROUND], &[PLACE, BOX]),
    Kind::new("Fact", Part, &[Member::needed("title", Text), Member::needed("value", Text)], &[]),
    Kind::new("Choice", Part, &[Member::needed("title", Text), Member::needed("value", Text)], &[]),
    Kind::new("BackgroundImage", Part, &[PICTURE, THEMED],
        &["fillMode horizontalAlignment verticalAlignment"]),
    Kind::new("ThemedUrl", Part, &[PICTURE], &["theme"]),
    Kind::new("MediaSource", Part, &[Member::needed("url", Address(Media))], &["mimeType label"]),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_slot_names_a_kind_of_the_table() {
        for member in KINDS.iter().chain([&UNKNOWN]).flat_map(Kind::members) {
            if let List(slot) | FilledList(slot) | One(slot) = member.content {
                assert!(slot.kinds().next().is_some(), "{}", member.key);
            }
        }
    }
}
