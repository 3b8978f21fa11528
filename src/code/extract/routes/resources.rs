//! The routes that a resource stands for, as `resources :orders` does for seven methods.

use super::reading::RouteReading;
use super::routers::Router;
use super::routing::WrittenPath;
use super::spelling::{plural, singular};
use crate::code::extract::lexical::is_word_char;
use crate::code::extract::nodes::text_of;
use crate::code::extract::walker::Walker;
use crate::code::languages::frameworks::rules::Resources;
use crate::code::languages::rules::CallPart;

impl<'a> Walker<'a> {
    pub(super) fn add_resources(
        &mut self,
        reading: &RouteReading<'_, 'a, '_>,
        resources: &Resources,
    ) -> Option<()> {
        let (framework, outer) = (reading.framework, self.router_for(reading));
        // `register` is too common a name to trust on any receiver.
        if !outer.is_certain && (framework.routers.is_empty() || !outer.is_plausible(framework)) {
            return None;
        }
        let count = if framework.infers_controllers { usize::MAX } else { 1 };
        for node in reading.arguments.positional.iter().take(count) {
            let Some(name) = self.literal(*node) else { break };
            if name.len() < 100 && name.chars().all(|c| is_word_char(c) || "./-{}".contains(c)) {
                let name = WrittenPath { text: name, byte: node.start_byte(), is_spelt: true };
                let inner = self.add_resource(reading, resources, outer, name);
                self.enter_group(reading, inner);
                for concern in self.options(reading, "concerns").unwrap_or_default() {
                    self.mount_alias(concern, &inner, name.byte);
                }
            }
        }
        Some(())
    }

    pub(super) fn is_shallow(&self, reading: &RouteReading) -> bool {
        let written = self.argument(reading, "shallow|.shallow");
        written.is_some_and(|node| text_of(node, self.text) != "false")
    }

    /// Returns the router for what is nested in the resource.
    fn add_resource(
        &mut self,
        reading: &RouteReading<'_, 'a, '_>,
        resources: &Resources,
        outer: Router<'a>,
        written: WrittenPath<'a>,
    ) -> Router<'a> {
        let parameter = self.option(reading, "param");
        let segment = |pattern: &str, name: &str| {
            let name = singular(name.rsplit('/').next().unwrap_or(name)).replace('-', "_");
            pattern.replace("id", parameter.unwrap_or("id")).replace('@', &name)
        };
        // Laravel nests by writing `photos.comments`.
        let (parents, name) = written.text.rsplit_once('.').unwrap_or(("", written.text));
        let mut prefix = outer.prefix;
        for parent in parents.split_terminator('.') {
            prefix =
                self.joined(self.joined(prefix, parent), &segment(resources.outer_item, parent));
        }
        let is_single = resources.item.is_empty();
        let is_shallow = outer.is_shallow || self.is_shallow(reading);
        let own_path = self.option(reading, "path").unwrap_or(name);
        let collection = self.joined(prefix, own_path);
        let item_base = if is_shallow && !is_single {
            self.joined(outer.shallow_prefix, own_path)
        } else {
            collection
        };
        let member = self.joined(item_base, &segment(resources.item, name));
        let controller = if is_single { self.composed.keep(plural(name)) } else { name };
        let prefix = self.joined(item_base, &segment(resources.outer_item, name));
        let inner = Router { prefix, member, collection, controller, is_shallow, ..outer };
        let inner = self.with_controller(inner, reading);
        let class = self.controller(inner.controller, &inner, reading.framework.infers_controllers);

        let only = self.options(reading, "only|.only");
        let except = self.options(reading, "except|.except").unwrap_or_default();
        let block = reading.arguments.positional.last();
        let end = match block {
            Some(block) if self.part(*block) == Some(CallPart::Lambda) => block.start_byte(),
            _ => reading.call.node.end_byte(),
        };
        let span = (self.own_start(&reading.call)..self.text[..end].trim_end().len()).into();
        let class_node = self.argument(reading, reading.rule.controller);
        let link_byte = class_node.map_or(written.byte, |node| node.start_byte());
        for action in resources.actions {
            if only.as_ref().is_some_and(|only| !only.contains(&action.name))
                || except.contains(&action.name)
            {
                continue;
            }
            let (base, rest) = action
                .path
                .strip_prefix("/@")
                .map_or((collection, action.path), |rest| (member, rest));
            let path = WrittenPath { text: &[base, rest].concat(), ..written };
            let handler = self.action(class, action.name, link_byte);
            self.add_routes(action.verbs, &Router { prefix: "", ..outer }, path, span, &handler);
        }
        inner
    }
}
