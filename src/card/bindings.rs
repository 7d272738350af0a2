//! A template's bindings, held against the schema of an item.

use std::ops::Range;

use serde_json::Value;

use super::expression::{Access, AccessStep, Expression, Part};
use super::functions;
use super::similar_fields::MissingField;
use super::template::{Template, TemplatePart};
use crate::json::Node;
use crate::schema::Shape;

/// A binding that the schema contradicts, and that nothing guards.
pub struct Absent<'t, 'a> {
    pub string: Node<'t>,
    pub range: Range<usize>,
    /// The name that `parent` lacks.
    pub name: String,
    pub parent: Shape<'a>,
    access: &'t Access,
    /// The index of the step that `parent` lacks.
    position: usize,
    scope: SchemaScope<'a>,
}

impl<'t, 'a> Absent<'t, 'a> {
    /// The whole path, as the card has it.
    pub fn path(&self) -> &'t str {
        &self.string.as_str().unwrap_or_default()[self.range.clone()]
    }

    /// The paths of the schema that may have been meant.
    pub fn meant(&self, item: &Shape<'a>) -> Vec<String> {
        let data = match &self.scope {
            SchemaScope::Item => None,
            SchemaScope::Other(shape) => Some(shape.clone()),
        };
        let (holder, steps) = (self.parent.clone(), &self.access.steps);
        MissingField { item: item.clone(), data, holder, steps, position: self.position }.meant()
    }
}

/// Where a path leaves the schema.
struct MissingStep<'a> {
    name: String,
    parent: Shape<'a>,
    position: usize,
}

/// The first binding of each absent name, up to `most` names. The item need not have the
/// `citation_fields`.
pub fn absent<'t, 'a>(
    template: &'t Template<'t>,
    item: &Shape<'a>,
    citation_fields: &[&str],
    most: usize,
) -> Vec<Absent<'t, 'a>> {
    let mut checker = Checker { item, citation_fields, most, absent: Vec::new() };
    checker.piece(&template.root, &SchemaScope::Item);
    checker.absent
}

#[derive(Clone)]
enum SchemaScope<'a> {
    Item,
    Other(Shape<'a>),
}

struct Checker<'c, 't, 'a> {
    item: &'c Shape<'a>,
    citation_fields: &'c [&'c str],
    most: usize,
    absent: Vec<Absent<'t, 'a>>,
}

impl<'t, 'a> Checker<'_, 't, 'a> {
    fn piece(&mut self, piece: &'t TemplatePart<'t>, scope: &SchemaScope<'a>) {
        if self.absent.len() >= self.most {
            return;
        }
        let object = match piece {
            TemplatePart::Literal(_) => return,
            TemplatePart::List(pieces) => {
                return pieces.iter().for_each(|piece| self.piece(piece, scope));
            }
            TemplatePart::Text(string, parts) => {
                return parts
                    .iter()
                    .filter_map(Part::expression)
                    .for_each(|expression| self.expression(*string, expression, scope));
            }
            TemplatePart::Object(object) => object,
        };
        let inner = match object.data.as_ref().map(TemplatePart::sole_binding) {
            None => scope.clone(),
            Some(Some((_, Expression::Access(access), _))) => match self.follow(access, scope) {
                Ok(SchemaScope::Other(shape)) => SchemaScope::Other(shape.items()),
                followed => followed.unwrap_or(SchemaScope::Other(Shape::unknown())),
            },
            Some(_) => SchemaScope::Other(Shape::unknown()),
        };
        if let (Some(data), None) = (&object.data, &object.condition) {
            self.piece(data, scope);
        }
        let condition = object.condition.as_ref().and_then(TemplatePart::sole_binding);
        if !condition.is_some_and(|(_, condition, _)| self.tests_an_absent_field(condition, &inner))
        {
            object.members.iter().for_each(|(_, member)| self.piece(member, &inner));
        }
    }

    fn expression(
        &mut self,
        string: Node<'t>,
        expression: &'t Expression,
        scope: &SchemaScope<'a>,
    ) {
        let shown = match expression {
            Expression::Access(access) if access.base.is_none() => {
                if let Err(MissingStep { name, parent, position }) = self.follow(access, scope)
                    && self.absent.len() < self.most
                    && self
                        .absent
                        .iter()
                        .all(|earlier| earlier.name != name || earlier.parent != parent)
                {
                    let (range, scope) = (access.range.clone(), scope.clone());
                    self.absent.push(Absent {
                        string,
                        range,
                        name,
                        parent,
                        access,
                        position,
                        scope,
                    });
                }
                return;
            }
            Expression::Call(call)
                if call.name == "if" && self.tests_an_absent_field(&call.arguments[0], scope) =>
            {
                return;
            }
            Expression::Call(call)
                if functions::is_test(&call.name) || !functions::is_evaluated(&call.name) =>
            {
                return;
            }
            Expression::Call(call) if functions::is_iteration(&call.name) => {
                vec![&call.arguments[0]]
            }
            Expression::Chain(_, rest) if functions::is_test(rest[0].0) => return,
            _ => expression.children(),
        };
        shown.into_iter().for_each(|child| self.expression(string, child, scope));
    }

    fn tests_an_absent_field(&self, condition: &Expression, scope: &SchemaScope<'a>) -> bool {
        matches!(condition, Expression::Access(access) if self.follow(access, scope).is_err())
            || condition
                .children()
                .into_iter()
                .any(|child| self.tests_an_absent_field(child, scope))
    }

    fn follow(
        &self,
        access: &Access,
        scope: &SchemaScope<'a>,
    ) -> Result<SchemaScope<'a>, MissingStep<'a>> {
        let unknown = SchemaScope::Other(Shape::unknown());
        let mut current = if access.base.is_some() { unknown.clone() } else { scope.clone() };
        for (position, step) in access.steps.iter().enumerate() {
            let parent = match &current {
                SchemaScope::Item => self.item,
                SchemaScope::Other(shape) => shape,
            };
            current = match step {
                AccessStep::Member(name) if position == 0 && name == "$root" => SchemaScope::Item,
                AccessStep::Member(name) if position == 0 && name == "$data" => continue,
                AccessStep::Member(name) if position == 0 && name.starts_with('$') => {
                    unknown.clone()
                }
                AccessStep::Member(name)
                | AccessStep::Index(Expression::Literal(Some(Value::String(name)))) => {
                    let child = parent.member_of_any_case(name);
                    let is_field = matches!(current, SchemaScope::Item)
                        && self
                            .citation_fields
                            .iter()
                            .any(|field| field.eq_ignore_ascii_case(name));
                    match (child.is_absent(), is_field) {
                        (true, false) => {
                            return Err(MissingStep {
                                name: name.clone(),
                                parent: parent.clone(),
                                position,
                            });
                        }
                        (true, true) => unknown.clone(),
                        (false, _) => SchemaScope::Other(child),
                    }
                }
                AccessStep::Index(_) if parent.is_list() => SchemaScope::Other(parent.elements()),
                AccessStep::Index(_) => unknown.clone(),
            };
        }
        Ok(current)
    }
}
