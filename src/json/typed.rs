//! Reads a node into a type with serde, and says where the node does not fit.

use std::fmt::{self, Display};

use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};
use serde::{Deserialize, forward_to_deserialize_any};
use serde_json::Value;

use super::{Node, kind_of};
use crate::diagnostic::Failure;
use crate::diagnostic::wording::{hint, quote};

impl<'a> Node<'a> {
    pub fn read<T: Deserialize<'a>>(self) -> Result<T, Failure> {
        T::deserialize(self).map_err(|mismatch| mismatch.at(self).0)
    }

    fn require(self, is_so: bool, wanted: impl Display) -> Result<(), Mismatch> {
        let message = || format!("this must be {wanted}, and is {}", kind_of(self.value));
        if is_so { Ok(()) } else { Err(de::Error::custom(message())) }
    }
}

/// It gets the place of the innermost node that it passes on its way out.
#[derive(Debug)]
pub struct Mismatch(Failure);

impl Mismatch {
    fn at(self, node: Node) -> Self {
        if self.0.location.is_some() { self } else { Self(Failure::in_source(node.span(), self.0)) }
    }
}

impl Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for Mismatch {}

impl de::Error for Mismatch {
    fn custom<T: Display>(message: T) -> Self {
        Self(Failure::new(message.to_string()))
    }

    fn missing_field(name: &'static str) -> Self {
        Self::custom(format!("this entry needs a `{name}`"))
    }

    fn unknown_variant(written: &str, names: &'static [&'static str]) -> Self {
        let hint = hint(written, names.iter().copied());
        Self::custom(format!("{} is not allowed here; {hint}", quote(written)))
    }
}

type Visited<'a, V> = Result<<V as Visitor<'a>>::Value, Mismatch>;

impl<'a> Deserializer<'a> for Node<'a> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Visited<'a, V> {
        match self.value {
            Value::Array(_) => visitor.visit_seq(Children(self.keys(), self.elements())),
            Value::Object(_) => visitor.visit_map(Children(self.keys(), self.children())),
            scalar => scalar.deserialize_any(visitor).map_err(de::Error::custom),
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Visited<'a, V> {
        visitor.visit_some(self)
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Visited<'a, V> {
        self.require(self.value.is_string(), "a string")?;
        self.deserialize_any(visitor)
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Visited<'a, V> {
        self.require(self.value.is_array(), "an array")?;
        self.deserialize_any(visitor)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Visited<'a, V> {
        self.require(self.value.is_object(), "an object")?;
        self.deserialize_any(visitor)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &str,
        keys: &[&str],
        visitor: V,
    ) -> Visited<'a, V> {
        self.require(self.value.is_object(), &visitor as &dyn de::Expected)?;
        if let Some((key, member)) = self.members().find(|(key, _)| !keys.contains(key)) {
            let hint = hint(key, keys.iter().copied());
            let message = format!("{} is not a key here; {hint}", quote(key));
            return Err(Mismatch(Failure::in_source(member.key_span(), message)));
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Visited<'a, V> {
        self.require(self.value.is_string(), "a string")?;
        visitor.visit_enum(self.as_str().unwrap_or_default().into_deserializer())
    }

    forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str bytes byte_buf unit unit_struct
        newtype_struct tuple tuple_struct identifier ignored_any
    }
}

/// The keys and the values of an object or an array.
struct Children<Keys, Values>(Keys, Values);

impl<'a, Keys, Values: Iterator<Item = Node<'a>>> de::SeqAccess<'a> for Children<Keys, Values> {
    type Error = Mismatch;

    fn next_element_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mismatch> {
        let read = |node: Node<'a>| seed.deserialize(node).map_err(|mismatch| mismatch.at(node));
        self.1.next().map(read).transpose()
    }
}

impl<'a, Keys, Values> de::MapAccess<'a> for Children<Keys, Values>
where
    Keys: Iterator<Item = &'a str>,
    Values: Iterator<Item = Node<'a>>,
{
    type Error = Mismatch;

    fn next_key_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mismatch> {
        self.0.next().map(|key| seed.deserialize(key.into_deserializer())).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Mismatch> {
        Ok(de::SeqAccess::next_element_seed(self, seed)?.expect("each key has a value"))
    }
}
