//! Laravel.

use super::rules::*;

static ACTIONS: [ResourceAction; 7] = [
    action("create", &["GET"], "/create"),
    action("edit", &["GET"], "/@/edit"),
    action("index", &["GET"], ""),
    action("store", &["POST"], ""),
    action("show", &["GET"], "/@"),
    action("update", &["PUT", "PATCH"], "/@"),
    action("destroy", &["DELETE"], "/@"),
];

static WITH_FORMS: Resources = Resources { actions: &ACTIONS, item: "{@}", outer_item: "{@}" };
static WITHOUT_FORMS: Resources = Resources { actions: ACTIONS.split_at(2).1, ..WITH_FORMS };

pub static LARAVEL: Framework = Framework {
    routers: &["route", "router"],
    action_mark: Some('@'),
    ..Framework::new(
        "php",
        &["Route::", "$router->"],
        &[
            endpoint(&["get", "post", "put", "patch", "delete", "options", "any"]).relative(),
            endpoint(&["match"]).verbs("0").path("1").relative(),
            endpoint(&["view"]).handler("").default_verb("GET").relative(),
            endpoint(&["redirect", "permanentRedirect"]).handler("").relative(),
            group(&["prefix"], "0"),
            group(&["controller"], "").controller("0"),
            group(&["group"], "prefix").controller("controller"),
            resources(&["resource"], &WITH_FORMS).controller("1"),
            resources(&["apiResource"], &WITHOUT_FORMS).controller("1"),
        ],
    )
};
