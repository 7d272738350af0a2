//! The static cards. Each is compiled and linted once, however many functions share it.

use std::collections::HashMap;

use super::findings::{Findings, Subject};
use super::tool_replies::ToolReplies;
use super::unchecked;
use crate::card::Template;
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
        let mut uses = Vec::new();
        let mut indexes = HashMap::new();
        for tool in tools {
            let Some(template) = self.of(tool) else { continue };
            let domains = tool.plugin.and_then(|plugin| plugin.domains.as_ref());
            let key = (template.node.identity(), domains.map(Domains::identity));
            let index = *indexes.entry(key).or_insert(uses.len());
            if index == uses.len() {
                uses.push((template, domains, Vec::new()));
                notes.extend(unchecked::in_template(tool, template));
            }
            uses[index].2.push(Subject::tool(tool));
        }
        for (template, domains, users) in uses {
            findings.add(Stage::Template(template, domains), &users);
        }
    }
}
