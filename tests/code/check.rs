use rstest::rstest;

use crate::common::Sandbox;

#[rstest]
#[case("a.py", "def f():\nreturn 1\n", 2)]
#[case("a.py", "x = 1\n    y = 2\n", 2)]
#[case("a.py", "  x = 1\n", 1)]
#[case("a.py", "if x:\n        a()\n    b()\n", 3)]
#[case("a.py", "if x:\n\ta()\n        b()\n", 3)]
#[case("a.py", "class A:\n    # nothing\n", 1)]
#[case("a.py", "def f(:\n    pass\n", 1)]
#[case("a.py", "print 'hello'\n", 1)]
#[case("a.py", "try:\n    a\nb = 1\n", 3)]
#[case("a.py", "x = 1 +\n2\n", 1)]
#[case("a.py", "x = 1\nf(a=1, 2)\n", 2)]
#[case("a.py", "x = 1\ny = f(g(1,\n  2)\n\ndef h():\n    return [1]\n", 2)]
#[case("a.js", "let a;\nconst b;\n", 2)]
#[case("a.ts", "interface A {\n  a: 1, b: 2\n  name string;\n}\n", 3)]
#[case("a.ts", "const f = ({\n  a = 1,\n  b = ,\n}: A) => a;\n", 3)]
#[case("a.ts", "let a;\nfunction f() {\n  g();\n\n", 2)]
#[case("a.ts", "\u{feff}let a;\r\nlet = = 1;\r\n", 2)]
#[case("a.rb", "def f\nend\nend\n", 3)]
#[case("a.jl", "function f()\nend\nend\n", 3)]
#[case("a.sh", "if a; then b; fi\nfi\n", 2)]
#[case("a.tsx", "const a = <a></b>;\n", 1)]
#[case("a.rs", "fn f() {\n    let x = 1\n    g();\n}\n", 2)]
#[case("a.ts", "function f( {\n", 1)]
#[case("a.go", "package a\nfunc f() { x := }\n", 2)]
#[case("a.c", "int f(void) {\n\tint x = MAX_SIZE\n\treturn x;\n}\n", 2)]
#[case("a.c", "int f(void) {\n\tg(1, 2)\n\treturn 0;\n}\n", 2)]
#[case("a.c", "int f(void) {\n\tASSERT(g(1);\n}\n", 2)]
#[case("a.c", "#define A 1\nint f(void) {\n\treturn A_B_C;\n", 3)]
#[case("a.cpp", "class A {\n  int x\n};\n", 2)]
#[case("A.java", "class A {\n  int x = 1\n}\n", 2)]
#[case("a.kt", "fun f( {\n}\n", 1)]
#[case("a.swift", "func f( {\n}\n", 1)]
fn an_error_is_reported_on_its_line(#[case] name: &str, #[case] text: &str, #[case] line: u32) {
    let sandbox = Sandbox::new().with(name, text);
    sandbox.grove(&format!("check {name}")).exits(1).says(&format!(" {line}:"));
    assert_eq!(sandbox.grove(&format!("check {name} --json")).exits(1).json()[0]["line"], line);
}

#[rstest]
#[case("a.py", "")]
#[case("a.py", "x = [\n1,\n        2]\ny = 1 + \\\n  2\nif x: pass\n")]
#[case("a.py", "def f():\n    '''a\nb'''\n# aside\n\n    return {1:\n  2}\n")]
#[case("a.py", "def f():\n\tif x:\n\t\tpass\n\x0c\nmatch x:\n  case 1:\n    pass\n")]
#[case("a.py", "def f():\n    return (a.\nb)\n")]
#[case("a.py", "print >> log, 'a'\n")]
#[case(
    "a.c",
    "#ifdef __cplusplus\nextern \"C\" {\n#endif\nZ_API int f(void);\n#ifdef __cplusplus\n}\n#endif\n"
)]
#[case("a.c", "int a[] = {\n#ifdef B\n\t1,\n#endif\n};\nstatic DEFINE_WORK(a, b);\n")]
#[case("a.c", "#define F(x) do { /* a */ \\\n\tg(x); \\\n} while (0)\n")]
#[case(
    "a.kt",
    "class A { fun f() = 1 }\nclass B\ninternal constructor(val x: Int)\nfun g() {\n  final = true\n}\n"
)]
#[case("a.c", "#define A 1 /* a */ \n#define B \nint f(void) {\n\tguard(a)\n\t\tg(a, b);\n}\n")]
#[case(
    "a.cpp",
    "namespace std _LIB_VISIBILITY(default) {\nLIB_BEGIN_NAMESPACE_V1\nint a = X_OVERRIDE;\n}\n"
)]
#[case("a.cs", "class A {\n  int F() =>\n#if B\n    1;\n#else\n    2;\n#endif\n}\n")]
#[case("a.go", "package a\nvar b = new(1 + 2)\n")]
#[case("a.py", "def f[T: int = str, U = list[T]](x): pass\n")]
#[case("a.rs", "unsafe extern \"C\" {\n    pub type A;\n    pub safe fn b();\n}\n")]
#[case("a.ts", "export type * from 'a';\ninterface A<in out T> { abstract?: import('b').B<T> }\n")]
#[case("a.tsx", "const a = <a href='?a=1&b=2'>x & y</a>;\n")]
#[case("a.cpp", "void f(A a = {}, B b = {});\n")]
#[case("a.kt", "val s = $$\"a\"\nval t = when (x) {\n  is A if x > 1 -> 1\n  else -> 2\n}\n")]
#[case("a.swift", "let a = b as? Int ?? 0\n")]
#[case("a.sh", "exec 3<>f\na=$(( 10#$b ))\n")]
#[case("A.java", "class A { boolean b = o instanceof a.b.R(int x); }\n")]
#[case(
    "a.kt",
    "class A {\n  @Test fun f() {\n    g()\n  }\n\n  @Test fun h() {\n    g()\n  }\n\n  @JvmField var a = 0\n\n  @JvmField var b = 0\n}\n"
)]
#[case("a.swift", "let done = Result.success(())\n")]
#[case("a.sh", "a=${1//&/\\&amp;}\nb=\"${a:$i:1}\"\n")]
#[case("a.js", "\u{feff}#!/usr/bin/env node\nif (a) return;\nwith (b) {}\n")]
#[case("a.js", "await (a);\nfor await (const b of c) {}\n")]
#[case("a.d.ts", "export const a: number;\n")]
#[case("a.cppm", "export module m;\nimport std;\nexport int f() { return 1; }\n")]
#[case("a.cu", "__global__ void k() {}\nvoid f() { k<<<1, 1>>>(); }\n")]
#[case("a.h", "class A {\n  Q_OBJECT\nsignals:\n  void b();\npublic slots:\n  void c();\n};\n")]
#[case("A.java", "class A extends B { A(int x) { check(x); super(x); } }\n")]
#[case("a.kt", "context(a: A)\nfun f() {}\nclass B {\n  val c: C\n    field = D()\n}\n")]
fn valid_code_passes(#[case] name: &str, #[case] text: &str) {
    Sandbox::new().with(name, text).ok(&format!("check {name}")).says("no syntax errors");
}

#[rstest]
#[case("a.js", "f(", ")")]
#[case("a.js", "!", "")]
#[case("a.js", "a => ", "")]
#[case("a.js", "[')]', ", "]")]
#[case("a.ts", "a ? b : ", "")]
#[case("a.py", "-", "")]
#[case("a.py", "lambda: ", "")]
#[case("a.py", "a + ", "")]
fn deep_nesting_is_checked(#[case] name: &str, #[case] open: &str, #[case] close: &str) {
    let text = format!("{}\n1{}\n", open.repeat(7_000), format!("{close}\n").repeat(7_000));
    let text = text.replacen('\n', "", 1);
    Sandbox::new().with(name, text).ok(&format!("check {name}")).says("no syntax errors");
}

#[rstest]
fn a_closer_that_is_no_code_hides_no_depth(
    #[values("(a=/*)*/\n", "(a=')'+\n", "(a=/[)]/+\n")] level: &str,
) {
    let sandbox = Sandbox::new().with("a.js", level.repeat(3_000));
    sandbox.grove("check a.js").exits(1).says("too deeply nested for the strict parser");
}

#[test]
fn python_limits_the_depth_of_brackets() {
    let sandbox = Sandbox::new().with("a.py", "(\n".repeat(2_000_000));
    sandbox.grove("check a.py").exits(1).says("201:1 error: too many nested brackets");
}

#[test]
fn a_valid_file_that_the_grammar_misreads_is_not_called_broken() {
    let valid = "import defer * as a from 'a';\nexport function f() {}\n";
    let sandbox = Sandbox::new().with("a.ts", valid).with("b.ts", "function f( {\n");
    sandbox.ok("outline a.ts").says("a.ts is valid, but has syntax that grove cannot read");
    sandbox.ok("outline b.ts").says("b.ts has a syntax error");
}
