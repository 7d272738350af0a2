//! A template with its strings parsed, once for all items.

use std::ops::Range;

use super::expression::{Access, AccessStep, Expression, Part};
use super::outline::Outline;
use super::{CardFault, FaultKind, functions, parser};
use crate::diagnostic::spelling::nearest;
use crate::json::Node;
use crate::manifest::is_card;
use crate::source::{Limit, Refusal, placeholder};

pub struct Template<'a> {
    pub node: Node<'a>,
    pub(super) root: TemplatePart<'a>,
    /// What is wrong whatever the data.
    pub faults: Vec<CardFault<'a>>,
    pub outline: Outline<'a>,
    /// Each name that a path in a binding starts with, at its place.
    pub names: Vec<(String, Node<'a>, Range<usize>)>,
    has_syntax_fault: bool,
}

pub(super) enum TemplatePart<'a> {
    Literal(Node<'a>),
    Text(Node<'a>, Vec<Part>),
    List(Vec<Self>),
    Object(Box<Object<'a>>),
}

pub(super) struct Object<'a> {
    pub data: Option<TemplatePart<'a>>,
    pub condition: Option<TemplatePart<'a>>,
    pub members: Vec<(&'a str, TemplatePart<'a>)>,
}

impl<'a> Template<'a> {
    pub fn compile(node: Node<'a>) -> Result<Self, Refusal> {
        let mut template = Self {
            node,
            root: TemplatePart::Literal(node),
            faults: Vec::new(),
            outline: Outline::of(node),
            names: Vec::new(),
            has_syntax_fault: false,
        };
        template.root = template.piece(node)?;
        Ok(template)
    }

    /// Whether it shows something, and the same for every item, as a generator's sample does.
    pub fn is_constant(&self) -> bool {
        let has_a_binding = self.node.value.to_string().replace("${{", "").contains("${");
        self.is_valid()
            && self.node.value["body"].is_array()
            && !has_a_binding
            && !self.outline.is_blank
    }

    /// Whether the engine would take it at all.
    pub fn is_valid(&self) -> bool {
        is_card(self.node) && !self.has_syntax_fault
    }

    fn piece(&mut self, node: Node<'a>) -> Result<TemplatePart<'a>, Refusal> {
        if let Some(text) = node.as_str().filter(|text| text.contains("${")) {
            self.text(node, text)
        } else if node.value.is_array() {
            node.elements()
                .map(|element| self.piece(element))
                .collect::<Result<_, _>>()
                .map(TemplatePart::List)
        } else if node.value.is_object() {
            self.object(node)
        } else {
            Ok(TemplatePart::Literal(node))
        }
    }

    fn object(&mut self, node: Node<'a>) -> Result<TemplatePart<'a>, Refusal> {
        let mut object = Object { data: None, condition: None, members: Vec::new() };
        for (key, member) in node.members() {
            let faults_before = self.faults.len();
            let piece = self.piece(member)?;
            match key {
                "$data" => object.data = Some(piece),
                "$when" => {
                    let is_unknown = member.as_str().is_some_and(placeholder::is_in);
                    if piece.sole_binding().is_none()
                        && !is_unknown
                        && self.faults.len() == faults_before
                    {
                        let whole = 0..member.as_str().map_or(0, str::len);
                        self.faults.push(CardFault::new(
                            member,
                            whole,
                            FaultKind::ConstantCondition,
                        ));
                    }
                    object.condition = (!is_unknown).then_some(piece);
                }
                _ => object.members.push((key, piece)),
            }
        }
        Ok(TemplatePart::Object(Box::new(object)))
    }

    fn text(&mut self, node: Node<'a>, text: &str) -> Result<TemplatePart<'a>, Refusal> {
        match parser::parse(text) {
            Ok(parsed) => {
                // A placeholder inside `${…}` is filled in first, and what that leaves is unknown.
                if let Some(range) = parsed.strays.first()
                    && !placeholder::is_in(text)
                {
                    self.faults.push(CardFault::new(node, range.clone(), FaultKind::Stray));
                }
                for expression in parsed.parts.iter().filter_map(Part::expression) {
                    self.survey(node, expression);
                }
                Ok(TemplatePart::Text(node, parsed.parts))
            }
            Err(parser::ExpressionError::Syntax(range, message)) => {
                // If a placeholder is its only `${`, the engine never takes it for a template.
                if placeholder::fill(text, |_| "").contains("${") {
                    self.faults.push(CardFault::new(node, range, FaultKind::Syntax(message)));
                    self.has_syntax_fault = true;
                }
                Ok(TemplatePart::Literal(node))
            }
            Err(parser::ExpressionError::TooDeep(offset)) => {
                Err(Limit::ExpressionNesting.passed_at(node.span_within(offset..offset)))
            }
        }
    }

    fn survey(&mut self, node: Node<'a>, expression: &Expression) {
        if let Expression::Access(access @ Access { base: None, .. }) = expression {
            let mut names = access.steps.iter().filter_map(AccessStep::name);
            let field = names.find(|name| !matches!(*name, "$root" | "$data"));
            self.names.push((field.unwrap_or("$root").to_owned(), node, access.range.clone()));
        }
        if let Expression::Call(call) = expression
            && !functions::is_evaluated(&call.name)
        {
            let is_real = functions::all_names().any(|name| name == call.name);
            let kind = if is_real {
                FaultKind::NotEvaluated
            } else {
                FaultKind::UnknownFunction(nearest(&call.name, functions::all_names()))
            };
            self.faults.push(CardFault::new(node, call.range.clone(), kind));
        }
        expression.children().into_iter().for_each(|child| self.survey(node, child));
    }
}

impl<'a> TemplatePart<'a> {
    /// The string, expression and range, if this is one `${…}` and nothing else.
    pub fn sole_binding(&self) -> Option<(Node<'a>, &Expression, &Range<usize>)> {
        match self {
            Self::Text(node, parts) => match &parts[..] {
                [Part::Binding(expression, range)] => Some((*node, expression, range)),
                _ => None,
            },
            _ => None,
        }
    }
}
