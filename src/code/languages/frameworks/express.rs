//! Express, and the routers in its style: Hono, Fastify, Koa's, Elysia, Polka and Restify.

use super::rules::*;

const ROUTERS: &[&str] =
    &["express", "Router", "KoaRouter", "Hono", "OpenAPIHono", "fastify", "Fastify", "Elysia"];

pub static EXPRESS: Framework = Framework {
    routers: &["app", "router", "route", "routes", "server", "fastify"],
    requests: &["req", "request", "ctx", "c", "context"],
    ..Framework::new(
        "javascript",
        &[],
        &[
            router(ROUTERS, "prefix"),
            // Koa's router takes a name before the path.
            endpoint(&["get", "post", "put", "patch", "delete"]).path("1").needs("2"),
            endpoint(&["get", "post", "put", "patch", "delete", "head", "options", "all"]),
            endpoint(&["del"]).default_verb("DELETE"),
            endpoint(&["on"]).verbs("0").path("1").needs("2"),
            mount(&["use", "route"], "0", "$").needs("1"),
            mount(&["use"], "", "0"),
            mount(&["register"], "prefix", "0"),
            group(&["route"], "0").whole_path(),
            group(&["basePath", "group"], "0"),
        ],
    )
};
