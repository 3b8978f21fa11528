//! The folders in which agents look for rules and skills.

/// A folder of rule files, and how they say when they apply.
#[derive(Debug, PartialEq, Eq)]
pub struct RuleFolder {
    pub path: &'static str,
    /// What the name of a rule's file ends with.
    pub ending: &'static str,
    pub form: RuleForm,
}

/// The front matter of a rule file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RuleForm {
    /// A list under `paths`. A team's sources have this form too.
    Paths,
    /// Globs joined by commas under `applyTo`.
    ApplyTo,
    /// Globs joined by commas under `globs`, or `alwaysApply`.
    Mdc,
    /// `inclusion`, with a list under `fileMatchPattern`.
    Inclusion,
    /// `trigger`, with a list under `globs`.
    Trigger,
    /// There is none, and every rule is always on.
    Plain,
}

const fn rules(path: &'static str, ending: &'static str, form: RuleForm) -> RuleFolder {
    RuleFolder { path, ending, form }
}

pub const CLAUDE_RULES: RuleFolder = rules(".claude/rules", ".md", RuleForm::Paths);
pub const QWEN_RULES: RuleFolder = rules(".qwen/rules", ".md", RuleForm::Paths);
pub const GITHUB_RULES: RuleFolder =
    rules(".github/instructions", ".instructions.md", RuleForm::ApplyTo);
pub const CURSOR_RULES: RuleFolder = rules(".cursor/rules", ".mdc", RuleForm::Mdc);
pub const DEVIN_RULES: RuleFolder = rules(".devin/rules", ".md", RuleForm::Trigger);
pub const WINDSURF_RULES: RuleFolder = rules(".windsurf/rules", ".md", RuleForm::Trigger);
pub const KIRO_RULES: RuleFolder = rules(".kiro/steering", ".md", RuleForm::Inclusion);
pub const JUNIE_RULES: RuleFolder = rules(".junie/rules", ".md", RuleForm::Plain);
pub const ROO_RULES: RuleFolder = rules(".roo/rules", ".md", RuleForm::Plain);

pub const SHARED_SKILLS: &str = ".agents/skills";
pub const CLAUDE_SKILLS: &str = ".claude/skills";
pub const CODEX_SKILLS: &str = ".codex/skills";
pub const GITHUB_SKILLS: &str = ".github/skills";
pub const SKILL_MD: &str = "SKILL.md";
