//! Numbers in text.

/// With thousands parted, for the locales whose marks are known here.
pub fn format(number: f64, decimals: usize, locale: &str) -> Option<String> {
    let (thousands, point) = match locale {
        "en-US" | "en-GB" | "en-CA" | "ja-JP" | "ko-KR" | "zh-CN" => (',', '.'),
        "de-DE" | "es-ES" | "it-IT" | "nl-NL" | "pt-BR" => ('.', ','),
        _ => return None,
    };
    let scale = 10_f64.powi(i32::try_from(decimals).ok().filter(|decimals| *decimals <= 20)?);
    // JavaScript rounds a half upward, also below zero.
    let rounded = (number * scale + 0.5).floor() / scale;
    let digits = format!("{:.decimals$}", rounded.abs());
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    // The engine writes a true minus sign.
    let mut text = String::from(if rounded < 0.0 { "\u{2212}" } else { "" });
    for (index, digit) in whole.char_indices() {
        if index > 0 && (whole.len() - index) % 3 == 0 {
            text.push(thousands);
        }
        text.push(digit);
    }
    Some(text + &fraction.replace('.', point.encode_utf8(&mut [0; 4])))
}

/// The number that `text` starts with, as `parseFloat` reads it.
pub fn leading(text: &str, allowed: &str) -> Option<f64> {
    const LONGEST: usize = 400;
    let text = text.trim_start();
    let length = text
        .bytes()
        .take(LONGEST)
        .take_while(|byte| byte.is_ascii_digit() || allowed.as_bytes().contains(byte))
        .count();
    (1..=length).rev().find_map(|end| text[..end].parse().ok())
}
