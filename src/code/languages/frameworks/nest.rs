//! NestJS.

use super::rules::*;

pub static NEST: Framework = Framework::new(
    "javascript",
    &["@Controller"],
    &[
        group(&["Controller"], "path|0").annotation(),
        endpoint(&["Get", "Post", "Put", "Patch", "Delete", "Head", "Options", "All"])
            .annotation()
            .relative(),
    ],
);
