//! Routes that an object describes: tRPC's `openapi`, ts-rest's contracts, Hono's `createRoute`,
//! and the `route({…})` of Fastify and hapi.

use super::rules::*;

const DESCRIBED: RouteRule = endpoint(&[]).record().path("path|url").verbs("method");

pub static CONTRACTS: Framework = Framework::new(
    "javascript",
    &["method", ".meta(", ".router(", ".openapi("],
    &[
        RouteRule { names: &["openapi"], ..DESCRIBED },
        DESCRIBED.needs("handler|responses"),
        implementation(&["meta", "router", "openapi"]),
    ],
);
