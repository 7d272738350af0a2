//! Which of today's citations is which approved one. A reply has no id that a reader sees.

use std::collections::HashMap;
use std::hash::Hash;

use super::Appearance;

/// One of today's items.
pub struct Current {
    pub appearance: Appearance,
    /// Without a link, inference gives no citation. The item still shows which record has lost its link.
    pub is_cited: bool,
}

pub struct Pairing {
    /// Each has the index of an approved citation, and that of one of today's.
    pub pairs: Vec<(usize, usize)>,
    pub gone: Vec<usize>,
    pub new: Vec<usize>,
}

impl Pairing {
    /// Each pass takes linear time, and a missing value pairs nothing.
    pub fn of(approved: &[Appearance], current: &[Current]) -> Self {
        let mut pairing = Self {
            pairs: Vec::new(),
            gone: (0..approved.len()).collect(),
            new: (0..current.len()).collect(),
        };
        let sides = (approved, current);
        pairing.pass(sides, Sharing::Allowed, Some);
        pairing.pass(sides, Sharing::Allowed, |it| it.link.as_ref().zip(it.title.as_ref()));
        pairing.pass(sides, Sharing::Refused, |it| it.title.as_ref());
        pairing.pass(sides, Sharing::Refused, |it| it.link.as_ref());
        pairing.pairs.sort_unstable();
        pairing
    }

    fn pass<'a, Key: Eq + Hash>(
        &mut self,
        (approved, current): (&'a [Appearance], &'a [Current]),
        sharing: Sharing,
        key: impl Fn(&'a Appearance) -> Option<Key>,
    ) {
        let mut groups: HashMap<Key, (Vec<usize>, Vec<usize>)> = HashMap::new();
        let (mut gone, mut new) = (Vec::new(), Vec::new());
        for &index in &self.gone {
            match key(&approved[index]) {
                Some(key) => groups.entry(key).or_default().0.push(index),
                None => gone.push(index),
            }
        }
        for &index in &self.new {
            match key(&current[index].appearance).and_then(|key| groups.get_mut(&key)) {
                Some((_, todays)) => todays.push(index),
                None => new.push(index),
            }
        }
        for (olds, mut todays) in groups.into_values() {
            let is_unique = olds.len() == 1 && todays.len() == 1;
            let paired = if is_unique || sharing == Sharing::Allowed {
                olds.len().min(todays.len())
            } else {
                0
            };
            // The order of the reply must not decide which two are compared.
            if paired > 0 {
                todays.sort_by_key(|index| &current[*index].appearance);
            }
            self.pairs.extend(olds.iter().copied().zip(todays.iter().copied()).take(paired));
            gone.extend(&olds[paired..]);
            new.extend(&todays[paired..]);
        }
        gone.sort_unstable();
        (self.gone, self.new) = (gone, new);
    }
}

/// Whether a key that several citations of one side have still pairs them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sharing {
    Allowed,
    Refused,
}
