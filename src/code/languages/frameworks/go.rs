//! Go's routers.

use super::rules::*;

const VERBS: &[&str] = &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "Any"];

/// The standard library's, with the methods of Gin and httprouter.
pub static NET_HTTP: Framework = Framework::new(
    "go",
    &["Handle", "GET(", "POST(", "PUT(", "PATCH(", "DELETE(", "HEAD(", "OPTIONS(", "Any("],
    &[
        router(&["NewServeMux", "NewRouter"], ""),
        mount(&["Handle"], "", "1").through("StripPrefix"),
        endpoint(&["Handle", "Handler", "HandlerFunc"]).verbs("0").path("1").needs("2"),
        endpoint(&["Handle", "HandleFunc"]).verbs(".Methods"),
        endpoint(VERBS),
    ],
);

pub static GROUPS: Framework =
    Framework::new("go", &[".Group("], &[group(&["Group"], "0"), handover()]);

/// Its middleware follows the handler.
pub static ECHO: Framework =
    Framework::new("go", &["labstack/echo"], &[endpoint(VERBS).handler("1")]);

/// Chi and Fiber. Their methods have names that many types have.
pub static CHI: Framework = Framework::new(
    "go",
    &["go-chi/chi", "gofiber/fiber"],
    &[
        endpoint(&["Get", "Post", "Put", "Patch", "Delete", "Head", "Options", "All"]),
        endpoint(&["Method", "MethodFunc", "Add"]).verbs("0").path("1").needs("2"),
        mount(&["Mount", "Route"], "0", "1"),
    ],
);

pub static GORILLA: Framework = Framework::new(
    "go",
    &["gorilla/mux"],
    &[
        group(&["PathPrefix", "Path"], "0"),
        endpoint(&["Handler", "HandlerFunc"]).path("").verbs(".Methods"),
        handover(),
    ],
);
