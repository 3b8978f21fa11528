//! Django, and the routers of its REST framework. A view decides which verbs it takes.

use super::rules::*;

const PATTERNS: &[&str] = &["path", "re_path", "url"];

static VIEW_SET: Resources = Resources {
    actions: &[action("", &["ANY"], "/"), action("", &["ANY"], "/@/")],
    item: "<pk>",
    outer_item: "<pk>",
};

pub static DJANGO: Framework = Framework {
    routers: &["", "urls", "router"],
    ..Framework::new(
        "python",
        &["urlpatterns", "django.urls", "django.conf.urls", "rest_framework"],
        &[
            mount(PATTERNS, "0|route", "1|view").through("include"),
            endpoint(PATTERNS).path("0|route").handler("1|view").relative(),
            router(&["DefaultRouter", "SimpleRouter"], ""),
            resources(&["register"], &VIEW_SET).controller("1|viewset"),
        ],
    )
};
