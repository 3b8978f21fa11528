//! Flask and FastAPI, and those with the same decorators, such as Quart and Sanic.

use super::rules::*;

const PATH: &str = "0|path|rule";
const PREFIX: &str = "url_prefix|prefix";

pub static FLASK: Framework = Framework::new(
    "python",
    &[],
    &[
        router(&["Flask", "FastAPI", "Quart", "Sanic", "Blueprint", "APIRouter"], PREFIX),
        endpoint(&["get", "post", "put", "patch", "delete", "head", "options", "websocket"])
            .annotation()
            .path(PATH)
            .default_verb("GET"),
        endpoint(&["route", "api_route"])
            .annotation()
            .path(PATH)
            .verbs("methods")
            .default_verb("GET"),
        endpoint(&["add_url_rule"])
            .path(PATH)
            .handler("view_func|2")
            .verbs("methods")
            .default_verb("GET"),
        endpoint(&["add_api_route"])
            .path(PATH)
            .handler("endpoint|1")
            .verbs("methods")
            .default_verb("GET"),
        endpoint(&["add_resource"]).path("1").handler("0"),
        mount(&["register_blueprint", "include_router"], PREFIX, "0|router"),
        mount(&["mount"], "0", "1|app"),
    ],
);
