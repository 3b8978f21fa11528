use super::rules::*;
use super::{Language, Scoping};
use crate::code::Kind::{self, *};

pub static HCL: Language = Language {
    scoping: Scoping { selves: &[], supers: &[], keeps_functions_apart: true, ..Scoping::PLAIN },
    is_data: true,
    ..Language::new(
        "hcl",
        &["tf", "hcl", "tofu", "nomad"],
        || tree_sitter_hcl::LANGUAGE.into(),
        &[RULES],
    )
};

const LAST_LABEL: &str = "*:block_start/<";

/// A block is named by its last label.
const fn labelled(kind: Kind) -> NodeRule {
    define("block", kind).name(LAST_LABEL).body("*:block_start").unless("^^:block_start|^=dynamic")
}

const RULES: &[NodeRule] = &[
    labelled(Variable).when("^=variable"),
    labelled(Constant).when("^=output"),
    // `resource "aws_s3_bucket" "logs"` is `aws_s3_bucket.logs`, as Terraform spells it.
    labelled(Struct).when("^^/>:string_lit,identifier").owner("^^"),
    labelled(Struct),
    // A value may be a secret, so it is no part of a signature.
    define("attribute", Variable)
        .name("^")
        .header("^")
        .when("../..:config_file|../..:block/^=locals"),
    call("function_call", "^").arguments("*:function_arguments/*"),
    comment("comment"),
    quoted("template_literal"),
    word("identifier"),
    word("template_literal").when("..:string_lit"),
    through("string_lit", "*:template_literal"),
];
