//! ASP.NET.

use super::rules::*;

const ACTIONS: &[&str] = &[
    "HttpGet",
    "HttpPost",
    "HttpPut",
    "HttpPatch",
    "HttpDelete",
    "HttpHead",
    "HttpOptions",
    "Route",
];

pub static CONTROLLERS: Framework = Framework::new(
    "csharp",
    &["Controller"],
    &[
        group(&["Route", "RoutePrefix"], "0|template").annotation(),
        endpoint(ACTIONS)
            .annotation()
            .path("0|template")
            .convention("Controller", "[controller]/[action]")
            .relative()
            .may_leave_prefix(),
    ],
);

pub static MINIMAL_APIS: Framework = Framework::new(
    "csharp",
    &[".Map"],
    &[
        group(&["MapGroup"], "0"),
        group(&["NewVersionedApi"], ""),
        endpoint(&["MapGet", "MapPost", "MapPut", "MapPatch", "MapDelete"]).relative(),
        endpoint(&["MapMethods"]).verbs("1").relative(),
        endpoint(&["Map"]),
        endpoint(&["MapHealthChecks", "MapHub", "MapForwarder"]).handler(""),
        handover(),
    ],
);
