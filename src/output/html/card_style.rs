//! How one element of a card looks. Classes come from our own lists and sizes are parsed numbers,
//! so no text of a card reaches a style.

use serde_json::Value;

const TONES: [&str; 6] = ["default", "emphasis", "accent", "good", "warning", "attention"];

pub struct Style {
    pub classes: String,
    pub sizes: String,
}

impl Style {
    pub fn named(classes: &str) -> Self {
        Self { classes: classes.to_owned(), sizes: String::new() }
    }

    pub fn of(element: &Value, classes: &str) -> Self {
        const CHOICES: [(&str, &[&str]); 8] = [
            ("size", &["small", "default", "medium", "large", "extralarge"]),
            ("weight", &["lighter", "default", "bolder"]),
            ("color", &["accent", "good", "warning", "attention"]),
            ("style", &["heading"]),
            ("fontType", &["monospace"]),
            ("spacing", &["none", "small", "medium", "large", "extralarge"]),
            ("horizontalAlignment", &["left", "center", "right"]),
            ("verticalContentAlignment", &["center", "bottom"]),
        ];
        const FLAGS: [&str; 8] = [
            "isSubtle",
            "separator",
            "wrap",
            "strikethrough",
            "underline",
            "highlight",
            "bleed",
            "rtl",
        ];
        let mut style = Self::named(classes);
        for (key, choices) in CHOICES {
            style
                .classes
                .extend(choice(&element[key], choices).map(|choice| format!(" {key}-{choice}")));
        }
        for flag in FLAGS.into_iter().filter(|flag| element[flag] == true) {
            style.classes += &format!(" {flag}");
        }
        style
            .sizes
            .extend(pixels(&element["minHeight"]).map(|height| format!("min-height:{height}px;")));
        style
    }

    pub fn of_a_picture(image: &Value, size: &Value) -> Self {
        let mut style = Self::named(choice(&image["style"], &["person"]).unwrap_or_default());
        for side in ["width", "height"] {
            style.sizes.extend(pixels(&image[side]).map(|length| format!("{side}:{length}px;")));
        }
        if style.sizes.is_empty() {
            let size = choice(size, &["small", "medium", "large", "stretch"]).unwrap_or("auto");
            style.classes += &format!(" size-{size}");
        }
        style
    }

    /// Also gives the tone that the holder's children lie on.
    pub fn with_tone<'t>(mut self, holder: &Value, around: &'t str) -> (Self, &'t str) {
        let own = choice(&holder["style"], &TONES).unwrap_or(around);
        if own != around || holder.get("backgroundImage").is_some() {
            self.classes += &format!(" toned tone-{own}");
        }
        (self, own)
    }

    /// `all_weights` is the sum over the columns of its set or table.
    pub fn with_width(mut self, width: &Value, all_weights: f64) -> Self {
        self.sizes += &if let Some(weight) = weight(width) {
            format!("flex:1 1 {:.2}%;", 100.0 * weight / all_weights)
        } else if let Some(pixels) = pixels(width) {
            format!("flex:0 0 auto;width:{pixels}px;")
        } else if width.is_null() || choice(width, &["stretch"]).is_some() {
            "flex:1 1 50px;".to_owned()
        } else {
            "flex:0 1 auto;".to_owned()
        };
        self
    }

    pub fn with_most_lines(mut self, text: &Value) -> Self {
        if let Some(lines @ 1..) = text["maxLines"].as_u64().filter(|_| text["wrap"] == true) {
            self.classes += " clamped";
            self.sizes += &format!("-webkit-line-clamp:{lines};");
        }
        self
    }
}

pub fn weight(width: &Value) -> Option<f64> {
    width
        .as_f64()
        .or_else(|| width.as_str()?.parse().ok())
        .filter(|weight| weight.is_finite() && *weight > 0.0)
}

fn pixels(length: &Value) -> Option<u16> {
    length.as_str()?.strip_suffix("px")?.parse().ok()
}

fn choice(value: &Value, choices: &[&'static str]) -> Option<&'static str> {
    choices
        .iter()
        .copied()
        .find(|choice| value.as_str().is_some_and(|it| it.eq_ignore_ascii_case(choice)))
}
