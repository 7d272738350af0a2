//! The static cards. Each is compiled and linted once, however many functions share it.

use std::collections::HashMap;

use super::findings::{Findings, Subject};
use super::tool_replies::ToolReplies;
use super::unchecked;
use crate::card::Template;
use crate::diagnostic::grouped;
use crate::manifest::{Domains, Plugin};
use crate::rules::Stage;
use crate::source::Refusal;

pub struct Templates<'a>(HashMap<usize, Option<Template<'a>>>);

impl<'a> Templates<'a> {
    pub fn compile(plugins: &[Plugin<'a>], refusals: &mut Vec<Refusal>) -> Self {
        let mut templates = HashMap::new();
        let functions = plugins.iter().flat_map(|plugin| &plugin.functions);
        for card in functions.filter_map(|function| function.card) {
            templates.entry(card.identity()).or_insert_with(|| {
                Template::compile(card).map_err(|refusal| refusals.push(refusal)).ok()
            });
        }
        Self(templates)
    }

    pub fn of(&self, tool: &ToolReplies) -> Option<&Template<'a>> {
        self.0.get(&tool.function?.card?.identity())?.as_ref()
    }

    pub fn lint(&self, tools: &[ToolReplies], findings: &mut Findings, notes: &mut Vec<String>) {
        let uses = tools.iter().filter_map(|tool| {
            Some((tool, self.of(tool)?, tool.plugin.and_then(|plugin| plugin.domains.as_ref())))
        });
        // Whether a constant card is worth linting depends on its tool.
        for alike in grouped(
            uses.filter(|(_, template, _)| !template.is_constant()),
            |(_, template, domains)| (template.node.identity(), domains.map(Domains::identity)),
        ) {
            let (first, template, domains) = alike[0];
            let users: Vec<_> = alike.iter().map(|(tool, ..)| Subject::tool(tool)).collect();
            notes.extend(unchecked::in_template(first, template));
            findings.add(Stage::Template(template, domains), &users);
        }
    }
}
