//! Names as words, and lists of words. The lists that guess at a meaning stand in `suggest`.

/// Lowercase words with spaces between them.
#[derive(Clone, Copy)]
pub struct Vocabulary(pub &'static str);

impl Vocabulary {
    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.split(' ')
    }

    pub fn has(self, word: &str) -> bool {
        self.iter().any(|known| known == word)
    }

    pub fn has_in_any_case(self, word: &str) -> bool {
        self.iter().any(|known| known.eq_ignore_ascii_case(word))
    }

    pub fn has_a_word_of(self, name: &str) -> bool {
        words(name).iter().any(|word| self.has(word))
    }

    pub fn has_the_last_word_of(self, name: &str) -> bool {
        words(name).last().is_some_and(|last| self.has(last))
    }
}

/// The lowercase words of a name such as `consultantPhotoUrl` or `HTML_URL`.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for character in name.chars() {
        if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphabetic() { character } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
