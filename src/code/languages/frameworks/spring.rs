//! Spring, in Java and Kotlin.

use super::rules::*;

const PATH: &str = "0|value|path";

pub static SPRING: Framework = Framework::new(
    "java",
    &["Mapping"],
    &[
        client(&["FeignClient"]),
        group(&["RequestMapping"], PATH).annotation(),
        endpoint(&["RequestMapping"]).annotation().path(PATH).verbs("method").relative(),
        endpoint(&["GetMapping", "PostMapping", "PutMapping", "PatchMapping", "DeleteMapping"])
            .annotation()
            .path(PATH)
            .relative(),
    ],
);
