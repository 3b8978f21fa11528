//! Which tools the model may use, as `allowed_tools` and `steering` decide. A tool that is not
//! offered is also refused, since a model can call any name.

use serde_json::Value;

use super::reply::RequestedCall;
use super::{VisibleProject, search};
use crate::code::tools::{self, TOOLS};
use crate::config::explore::{AllowedTool, ExploreSettings, Steering};
use crate::error::{Error, Result};
use crate::explore::provider::chat::ToolSpec;

#[derive(Clone, Copy)]
pub enum ModelTool {
    Structural(&'static tools::Tool),
    /// Under the name that the settings give it.
    TextSearch(&'static str),
    FileSearch,
}

impl ModelTool {
    fn name(self) -> &'static str {
        match self {
            Self::Structural(tool) => tool.name,
            Self::TextSearch(name) => name,
            Self::FileSearch => "find",
        }
    }

    fn spec(self) -> ToolSpec {
        let (description, parameters) = match self {
            Self::Structural(tool) => (tool.description, Value::Object((tool.schema)())),
            Self::TextSearch(_) => search::text_spec(),
            Self::FileSearch => search::files_spec(),
        };
        ToolSpec { name: self.name(), description, parameters }
    }

    pub(super) fn run(
        self,
        view: &VisibleProject,
        arguments: Value,
        max_bytes: usize,
    ) -> Result<String> {
        match self {
            Self::Structural(tool) => {
                (tool.call)(&view.project, mended(arguments, tool, view), max_bytes)
            }
            Self::TextSearch(_) => search::text(view, arguments, max_bytes),
            Self::FileSearch => search::files(view, arguments, max_bytes),
        }
    }
}

/// Small models put numbers and booleans in quotes. And with no folder given, the whole project
/// is searched, as by every other step of a call.
fn mended(mut arguments: Value, tool: &tools::Tool, view: &VisibleProject) -> Value {
    let schema = Value::Object((tool.schema)());
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        match arguments.get(name) {
            Some(Value::String(text)) if property["type"] != "string" => {
                arguments[name] = text.parse().unwrap_or_default();
            }
            None | Some(Value::Null) if name == "dir" => {
                arguments[name] = view.project.root().to_string_lossy().into();
            }
            _ => {}
        }
    }
    arguments
}

pub struct Toolbox {
    allowed: Vec<ModelTool>,
    withholds_text_search: bool,
    run: Vec<RequestedCall>,
}

impl Toolbox {
    pub fn new(settings: &ExploreSettings) -> Self {
        let allows = |tool| settings.allowed_tools.contains(&tool);
        let mut allowed = Vec::new();
        if allows(AllowedTool::Grove) {
            // `check` finds syntax errors, not places.
            allowed.extend(
                TOOLS.iter().filter(|tool| tool.name != "check").map(ModelTool::Structural),
            );
        }
        if allows(AllowedTool::Grep) || allows(AllowedTool::Rg) {
            allowed.push(ModelTool::TextSearch(if allows(AllowedTool::Grep) {
                "grep"
            } else {
                "rg"
            }));
        }
        if allows(AllowedTool::Find) {
            allowed.push(ModelTool::FileSearch);
        }
        // Without structural tools, there would be no way to earn text search.
        let withholds_text_search =
            settings.steering == Steering::Strict && allows(AllowedTool::Grove);
        Self { allowed, withholds_text_search, run: Vec::new() }
    }

    pub fn offered(&self) -> Vec<ToolSpec> {
        self.available().map(ModelTool::spec).collect()
    }

    /// The tool for a call, which then counts as tried.
    pub fn take(&mut self, call: &RequestedCall) -> Result<ModelTool> {
        let is_called = |tool: &ModelTool| match tool {
            ModelTool::TextSearch(_) => matches!(&*call.name, "grep" | "rg"),
            tool => tool.name() == call.name,
        };
        let Some(tool) = self.available().find(is_called) else {
            let names: Vec<&str> = self.available().map(ModelTool::name).collect();
            let when = if self.allowed.iter().any(is_called) {
                " until you have tried a structural tool"
            } else {
                ""
            };
            return Err(Error::new(format!("`{}` is not available{when}", call.name))
                .hint(format!("use one of {}", names.join(", "))));
        };
        self.withholds_text_search &= !matches!(tool, ModelTool::Structural(_));
        self.run.push(call.clone());
        Ok(tool)
    }

    /// Small models get stuck on one call.
    pub fn has_run(&self, call: &RequestedCall) -> bool {
        self.run.contains(call)
    }

    fn available(&self) -> impl Iterator<Item = ModelTool> {
        let is_withheld = |tool: &ModelTool| {
            self.withholds_text_search && matches!(tool, ModelTool::TextSearch(_))
        };
        self.allowed.iter().copied().filter(move |tool| !is_withheld(tool))
    }
}
