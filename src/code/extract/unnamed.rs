//! Routes and functions without names, as they wait for the end of the walk.

use crate::code::source::{MAX_EXCERPT, excerpt};
use crate::code::{Call, Kind, Span};

/// A definition whose name is not written as one, such as `GET /orders` or `it "saves"`.
#[derive(Clone)]
pub struct UnnamedDefinition<'a> {
    pub name: &'a str,
    pub kind: Kind,
    /// What gives it its name stands here. It is the caller of what follows.
    pub byte: u32,
    pub span: Span,
    /// What follows the name in its signature: the parameters, or a route's handler.
    pub detail: &'a str,
    /// A route's call of its handler.
    pub link: Option<Call<'a>>,
    /// These two become those of its `RouteSite`.
    pub origin: u32,
    pub key: &'a str,
}

/// A function in a local variable or in an entry, which may turn out to be worth a name.
pub struct HeldFunction<'a> {
    pub function: UnnamedDefinition<'a>,
    /// The code in which the variable must be called, if a call may have made anything of it.
    pub called_within: Option<Span>,
}

impl<'a> UnnamedDefinition<'a> {
    pub fn new(name: &'a str, kind: Kind, byte: usize, span: Span) -> Self {
        let byte = byte as u32;
        Self { name, kind, byte, span, detail: "", link: None, origin: byte, key: "" }
    }

    pub fn signature(&self) -> String {
        let detail = &self.detail[..self.detail.floor_char_boundary(MAX_EXCERPT * 8)];
        let detail = Vec::from_iter(detail.split_whitespace()).join(" ");
        let detail = detail.replace("( ", "(").replace(", )", ")").replace(" )", ")");
        let joint = if self.kind == Kind::Route { " => " } else { " " };
        match detail.trim_end_matches(['{', ' ']) {
            "" | "do" => excerpt(self.name).into_owned(),
            detail => excerpt(&[self.name, joint, detail].concat()).into_owned(),
        }
    }
}
