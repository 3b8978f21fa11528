//! Rails.

use super::rules::*;

static ACTIONS: [ResourceAction; 7] = [
    action("index", &["GET"], ""),
    action("create", &["POST"], ""),
    action("new", &["GET"], "/new"),
    action("edit", &["GET"], "/@/edit"),
    action("show", &["GET"], "/@"),
    action("update", &["PATCH", "PUT"], "/@"),
    action("destroy", &["DELETE"], "/@"),
];

static MANY: Resources = Resources { actions: &ACTIONS, item: ":id", outer_item: ":@_id" };
static ONE: Resources = Resources { actions: ACTIONS.split_at(1).1, item: "", outer_item: "" };

const HANDLER: &str = "to|=>value|action";

pub static RAILS: Framework = Framework {
    // Its calls have no receiver, and those of a test or a client must not pass for them.
    routers: &["routes"],
    action_mark: Some('#'),
    infers_controllers: true,
    ..Framework::new(
        "ruby",
        &[],
        &[
            group(&["draw", "append", "prepend", "member", "collection", "shallow"], ""),
            group(&["namespace"], "path|0").module("module|0"),
            group(&["scope"], "path|0").module("module").controller("controller"),
            group(&["controller"], "").controller("0"),
            group(&["concern"], "").alias("0"),
            mount(&["concerns"], "", "0"),
            resources(&["resources"], &MANY).module("module").controller("controller"),
            resources(&["resource"], &ONE).module("module").controller("controller"),
            endpoint(&["get", "post", "put", "patch", "delete", "options", "match"])
                .path("path|0|=>key")
                .verbs("via")
                .handler(HANDLER)
                .controller("controller")
                .relative(),
            endpoint(&["root"]).path("").handler("to|0").default_verb("GET"),
            endpoint(&["mount"]).path("at|=>value").handler("").relative(),
        ],
    )
};
