//! `limits` and `checkAfterEdit`, as a project declares them. A key that is not declared has no effect.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

pub const KEY: &str = "limits";
pub const CHECK_AFTER_EDIT: &str = "checkAfterEdit";
/// As JSON.
pub const DEFAULT_MULTIPLIERS: &str =
    r#"{"planner": 10, "analyst": 5, "fullstack": 4, "security": 4, "docs": 1}"#;
/// The multiplier of a role that has none of its own.
pub const OTHER_ROLES_MULTIPLIER: u64 = 1;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Limits {
    pub rotation_threshold: Option<f64>,
    pub auto_rotation: Option<bool>,
    pub max_agents: Option<u64>,
    safety: Option<Safety>,
    #[serde(skip)]
    pub checks_after_edit: bool,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Safety {
    auto_rotate: Option<bool>,
    token_ceiling_per_agent: Option<u64>,
    role_multipliers: Option<BTreeMap<String, f64>>,
}

/// The keys that an agent may or may not honour.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LimitKey {
    RotationThreshold,
    AutoRotation,
    MaxAgents,
    TokenCeiling,
    RoleMultipliers,
    AutoRotate,
    CheckAfterEdit,
}

impl LimitKey {
    /// As `grove config` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::RotationThreshold => "limits.rotationThreshold",
            Self::AutoRotation => "limits.autoRotation",
            Self::MaxAgents => "limits.maxAgents",
            Self::TokenCeiling => "limits.safety.tokenCeilingPerAgent",
            Self::RoleMultipliers => "limits.safety.roleMultipliers",
            Self::AutoRotate => "limits.safety.autoRotate",
            Self::CheckAfterEdit => CHECK_AFTER_EDIT,
        }
    }
}

impl Limits {
    /// From a config's values, which have been checked.
    pub fn of(values: &Value) -> Self {
        let declared = Self::deserialize(&values[KEY]).unwrap_or_default();
        Self { checks_after_edit: values[CHECK_AFTER_EDIT] == true, ..declared }
    }

    /// The keys that ask something of an agent. A flag at its default asks nothing.
    pub fn requests(&self) -> Vec<LimitKey> {
        let safety = self.safety.clone().unwrap_or_default();
        let keys = [
            (LimitKey::RotationThreshold, self.rotation_threshold.is_some()),
            (LimitKey::AutoRotation, self.auto_rotation == Some(false)),
            (LimitKey::MaxAgents, self.max_agents.is_some()),
            (LimitKey::TokenCeiling, safety.token_ceiling_per_agent.is_some()),
            (LimitKey::RoleMultipliers, safety.role_multipliers.is_some()),
            (LimitKey::AutoRotate, safety.auto_rotate == Some(false)),
            (LimitKey::CheckAfterEdit, self.checks_after_edit),
        ];
        keys.into_iter().filter(|(_, is_asked)| *is_asked).map(|(key, _)| key).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.auto_rotation.is_none() && self.requests().is_empty()
    }

    /// The tokens that an agent of this role may use, if a ceiling is declared.
    pub fn ceiling_for(&self, role: Option<&str>) -> Option<u64> {
        let safety = self.safety.as_ref()?;
        let defaults: BTreeMap<String, f64> = serde_json::from_str(DEFAULT_MULTIPLIERS).ok()?;
        let factor = (safety.role_multipliers.iter().flatten().chain(&defaults))
            .find(|(name, _)| role.is_some_and(|role| role.eq_ignore_ascii_case(name)))
            .map_or(OTHER_ROLES_MULTIPLIER as f64, |(_, factor)| *factor);
        Some(scaled(safety.token_ceiling_per_agent?, factor))
    }

    /// Whether an agent past its ceiling is stopped, or only reported.
    pub fn stops_at_ceiling(&self) -> bool {
        self.safety.as_ref().and_then(|safety| safety.auto_rotate) != Some(false)
    }
}

/// A ceiling times a role's multiplier.
pub fn scaled(ceiling: u64, factor: f64) -> u64 {
    (ceiling as f64 * factor).round() as u64
}
