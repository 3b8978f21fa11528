//! How each agent spells a server: its transports, and its references to variables.

/// One agent's spelling. `team::entry` reads these to write an entry, and to read one back.
#[derive(Debug, PartialEq, Eq)]
pub struct ServerDialect {
    /// The value of `type` in a stdio entry, if the agent wants one.
    pub stdio_type: Option<&'static str>,
    pub command: CommandForm,
    pub env_key: &'static str,
    pub has_cwd: bool,
    pub http: RemoteForm,
    pub sse: Option<RemoteForm>,
    /// Whether the agent skips a remote entry that has no `type`.
    pub requires_type: bool,
    pub headers_key: &'static str,
    pub variables: Variables,
    /// Where references work, unless that is in every field.
    pub expands_only_in: Option<&'static [FieldKind]>,
    /// A field in which references are documented, and also reported not to work.
    pub doubted_in: Option<FieldKind>,
    /// Variables that the agent keeps from a server: in every field, or in those of a remote one.
    pub withheld: &'static [&'static str],
    pub withheld_from_remote: &'static [&'static str],
    /// Whether it puts the project's root in the place of `${workspaceFolder}`.
    pub knows_workspace: bool,
    /// Whether `env` and `headers` are expanded a second time, in which a `$` needs a backslash.
    pub escapes_dollar: bool,
    /// Whether a URL must be valid before its references are expanded.
    pub parses_url_first: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CommandForm {
    WithArgs,
    /// `args` is there even when it is empty.
    AlwaysWithArgs,
    /// `command` is one list of the program and its arguments.
    List,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RemoteForm {
    /// The key and value that name the transport.
    pub tag: Option<(&'static str, &'static str)>,
    pub url_key: &'static str,
}

/// How an entry refers to a variable of the user's environment.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Variables {
    /// `${NAME}`
    Dollar,
    /// `${NAME}`, and also `$NAME`
    DollarOrBare,
    /// `${env:NAME}`
    DollarEnv,
    /// `{env:NAME}`
    Braces,
    /// Nothing is expanded, but keys of their own take the names of variables.
    ByName,
    /// Nothing is expanded, and a stdio server gets the whole environment.
    Inherited,
    None,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FieldKind {
    Command,
    Args,
    Cwd,
    Env,
    Url,
    Headers,
}

const fn typed(value: &'static str) -> RemoteForm {
    RemoteForm { tag: Some(("type", value)), url_key: "url" }
}

const UNTYPED: RemoteForm = RemoteForm { tag: None, url_key: "url" };
const ENV_AND_HEADERS: Option<&[FieldKind]> = Some(&[FieldKind::Env, FieldKind::Headers]);

/// The spelling of `.mcp.json`, from which the others depart.
pub const USUAL: ServerDialect = ServerDialect {
    stdio_type: None,
    command: CommandForm::WithArgs,
    env_key: "env",
    has_cwd: false,
    http: typed("http"),
    sse: Some(typed("sse")),
    requires_type: false,
    headers_key: "headers",
    variables: Variables::Dollar,
    expands_only_in: None,
    doubted_in: None,
    withheld: &[],
    withheld_from_remote: &[],
    knows_workspace: false,
    escapes_dollar: false,
    parses_url_first: false,
};

pub const CLAUDE_CODE: ServerDialect = ServerDialect {
    requires_type: true,
    withheld_from_remote: &["NPM_TOKEN", "ANTHROPIC_API_KEY", "AWS_SECRET_ACCESS_KEY"],
    ..USUAL
};

pub const CODEX: ServerDialect = ServerDialect {
    has_cwd: true,
    http: UNTYPED,
    sse: None,
    headers_key: "http_headers",
    variables: Variables::ByName,
    ..USUAL
};

pub const GEMINI: ServerDialect = ServerDialect {
    has_cwd: true,
    variables: Variables::DollarOrBare,
    escapes_dollar: true,
    ..USUAL
};

pub const OPENCODE: ServerDialect = ServerDialect {
    stdio_type: Some("local"),
    command: CommandForm::List,
    env_key: "environment",
    has_cwd: true,
    http: typed("remote"),
    sse: Some(typed("remote")),
    variables: Variables::Braces,
    ..USUAL
};

pub const COPILOT: ServerDialect = ServerDialect {
    has_cwd: true,
    variables: Variables::DollarOrBare,
    withheld: &["GITHUB_TOKEN", "OPENAI_API_KEY", "ANTHROPIC_API_KEY"],
    ..USUAL
};

pub const QWEN: ServerDialect = ServerDialect {
    has_cwd: true,
    http: RemoteForm { tag: None, url_key: "httpUrl" },
    sse: Some(UNTYPED),
    variables: Variables::DollarOrBare,
    ..USUAL
};

pub const VSCODE: ServerDialect = ServerDialect {
    stdio_type: Some("stdio"),
    has_cwd: true,
    variables: Variables::DollarEnv,
    doubted_in: Some(FieldKind::Headers),
    knows_workspace: true,
    ..USUAL
};

pub const ZED: ServerDialect = ServerDialect {
    command: CommandForm::AlwaysWithArgs,
    http: UNTYPED,
    sse: None,
    variables: Variables::Inherited,
    ..USUAL
};

pub const CURSOR: ServerDialect = ServerDialect {
    stdio_type: Some("stdio"),
    http: UNTYPED,
    sse: Some(UNTYPED),
    variables: Variables::DollarEnv,
    knows_workspace: true,
    ..USUAL
};

pub const WINDSURF: ServerDialect = ServerDialect {
    http: RemoteForm { tag: Some(("transport", "http")), url_key: "url" },
    sse: Some(RemoteForm { tag: Some(("transport", "sse")), url_key: "url" }),
    variables: Variables::DollarEnv,
    expands_only_in: ENV_AND_HEADERS,
    ..USUAL
};

pub const AMP: ServerDialect = ServerDialect {
    http: UNTYPED,
    sse: Some(UNTYPED),
    expands_only_in: Some(&[FieldKind::Env, FieldKind::Url, FieldKind::Headers]),
    doubted_in: Some(FieldKind::Env),
    ..USUAL
};

pub const KIRO: ServerDialect =
    ServerDialect { http: UNTYPED, sse: None, expands_only_in: ENV_AND_HEADERS, ..USUAL };

pub const JUNIE: ServerDialect =
    ServerDialect { http: UNTYPED, sse: None, variables: Variables::None, ..USUAL };

pub const ROO: ServerDialect = ServerDialect {
    has_cwd: true,
    http: typed("streamable-http"),
    requires_type: true,
    variables: Variables::DollarEnv,
    knows_workspace: true,
    parses_url_first: true,
    ..USUAL
};
