//! Whole questions in one call: depth, implementations, related code and the tests to run.

use rstest::rstest;

use crate::common::Sandbox;

fn shop() -> Sandbox {
    let store =
        "def write(row): pass\ndef save(order):\n    write(order)\n    write(order.lines)\n";
    let views = "from store import save\ndef checkout(order):\n    save(order)\n    order.notify()\n\
        def retry(order):\n    checkout(order)\n    save(order)\n    retry(order)\ndef main():\n    retry(1)\n";
    Sandbox::new()
        .with("store.py", store)
        .with("views.py", views)
        .with("other.py", "def save(): pass\ndef idle():\n    save()\n")
        .with("tests/test_a_other.py", "from other import idle\ndef test_idle():\n    idle()\n")
        .with("tests/test_far.py", "from views import main\ndef test_main():\n    main()\n")
        .with("tests/test_near.py", "from store import write\ndef test_write():\n    write(1)\n")
}

#[test]
fn a_tree_has_each_function_once_at_its_least_depth() {
    let sandbox = shop();
    let question = "callers write --depth 3";
    let (callers, depths) =
        (sandbox.column(question, "in_function"), sandbox.column(question, "depth"));
    let mut found: Vec<_> =
        callers.iter().zip(&depths).map(|(caller, depth)| format!("{caller} {depth}")).collect();
    found.sort();
    assert_eq!(found, ["checkout 2", "main 3", "retry 2", "save 1", "test_write 1"]);
    insta::assert_snapshot!(sandbox.ok(question).says("[checkout] <- retry").stdout);
}

#[test]
fn a_wide_tree_keeps_its_nearest_rows_and_says_how_to_go_on() {
    let mut code = String::from("def leaf(): pass\ndef near(): leaf()\n");
    code.extend((0..3000).map(|number| format!("def far{number}(): near()\n")));
    code += "def last(): leaf()\n";
    let sandbox = Sandbox::new().with("a.py", code);
    sandbox
        .ok("callers leaf --depth 2 --limit 20")
        .says("[last]")
        .says("cut at depth 2")
        .says("To go on");
    assert_eq!(sandbox.rows("callers leaf --depth 2").len(), 3002);
}

#[rstest]
#[case("callers", "<NAME>")]
#[case("callers save --depth 0", "starts at 1")]
#[case("callers save --depth 2 --all", "one of them")]
#[case("callers save --since HEAD", "takes no name")]
#[case("source nothing", "nothing")]
#[case("definition nothing --implementations", "nothing")]
fn a_question_without_an_answer_says_why(#[case] question: &str, #[case] cause: &str) {
    assert!(
        !shop()
            .command(crate::common::GROVE)
            .args(question.split(' '))
            .output()
            .unwrap()
            .status
            .success()
    );
    shop().grove(question).says(cause);
}

#[test]
fn source_takes_several_names_and_no_file() {
    let run = shop().ok("source write checkout missing");
    run.says("def write(row)").says("order.notify()").says("missing").never_says("def retry");
}

#[test]
fn related_code_is_what_a_function_calls_and_what_calls_it() {
    let sandbox = shop();
    let found = sandbox.ok("source checkout --related --json").json();
    assert_eq!(found["calls"][0]["id"], "python:store.py#save@2");
    assert_eq!(found["unresolved_calls"][0], "notify");
    assert_eq!(found["callers"][0]["id"], "python:views.py#retry@5");
    insta::assert_snapshot!(sandbox.ok("source checkout --related").stdout);
}

#[test]
fn the_nearest_test_file_comes_first() {
    assert_eq!(
        shop().column("callers write --tests", "file"),
        ["tests/test_near.py", "tests/test_far.py"]
    );
}

#[rstest]
#[case::python(
    "a.py",
    "class Shape:\n  def area(self): pass\nclass Box(Shape): pass\nclass Cube(Box):\n  def area(self): pass\n\
        class Field:\n  def area(self): pass\n",
    ["3", "4"],
    "5"
)]
#[case::typescript(
    "a.ts",
    "interface Shape { area(): number }\ninterface Box extends Shape {}\nclass Cube implements Box {\n  area() { return 1 }\n}\n\
        class Field { size() {} }\n",
    ["2", "3"],
    "4"
)]
#[case::java(
    "A.java",
    "interface Shape { int area(); }\nabstract class Box implements Shape {}\nclass Cube extends Box {\n  public int area() { return 1; }\n\
        int area(int scale) { return 1; }\n}\nclass Field { int area() { return 1; } }\n",
    ["2", "3"],
    "4"
)]
#[case::go(
    "a.go",
    "package a\ntype Shape interface { area() int }\ntype Cube struct{}\nfunc (Cube) area() int { return 1 }\n\
        type Box struct{ Cube }\ntype Field struct{}\nfunc (Field) area(scale int) int { return 1 }\ntype Sizes []int\n",
    ["3", "5"],
    "4"
)]
#[case::rust(
    "lib.rs",
    "trait Shape { fn area(&self); }\ntrait Solid: Shape {}\nstruct Cube;\nimpl Shape for Cube {\n  fn area(&self) {}\n}\n\
        struct Field;\nimpl Field { fn area(&self) {} }\n",
    ["2", "3"],
    "5"
)]
fn implementations_include_indirect_ones_and_no_namesake(
    #[case] path: &str,
    #[case] code: &str,
    #[case] subtypes: [&str; 2],
    #[case] method: &str,
) {
    let sandbox = Sandbox::new().with(path, code);
    assert_eq!(sandbox.column("definition Shape --implementations", "line"), subtypes);
    assert_eq!(sandbox.column("definition Shape.area --implementations", "line"), [method]);
}

#[test]
fn a_chain_leads_from_one_function_to_another() {
    let sandbox = shop();
    assert_eq!(
        sandbox.column("callers write --from main", "in_function"),
        ["main", "retry", "save"]
    );
    sandbox.ok("callers write --from main --depth 2").says("no chain of calls from main");
    sandbox.ok("callers write --from idle").says("Resolved calls reach write from views.py#main@9");
}

#[test]
fn a_chain_takes_the_possible_call_whose_arguments_fit() {
    let code = "class Mail:\n    def send(self, to, text): pass\n\
        def log(socket): socket.send(1)\ndef tell(channel): channel.send(1, 2)\n\
        def main(it):\n    log(it)\n    tell(it)\n";
    let sandbox = Sandbox::new().with("a.py", code);
    assert_eq!(sandbox.column("callers Mail.send --from main", "in_function"), ["main", "tell"]);
    assert_eq!(
        sandbox.column("callers Mail.send --from main", "certainty"),
        ["resolved", "possible"]
    );
}

#[test]
fn definitions_name_what_they_call() {
    let run = shop().ok("definition checkout retry --calls");
    run.says("views.py#checkout@2\n calls save:3\n unresolved: order.notify:4")
        .says("calls checkout:6, save:7");
}

#[test]
fn a_request_stands_for_its_handler() {
    let code = "from flask import Flask\napp = Flask(__name__)\ndef pay(): pass\n\
        @app.post('/orders/<id>')\ndef order(id):\n    pay()\n";
    let sandbox = Sandbox::new().with("app.py", code);
    sandbox.ok("definition /orders/7").says("calls pay");
    sandbox.ok("source /orders/7").says("def order(id)");
    assert_eq!(sandbox.column("callers pay --from /orders/7", "line"), ["6"]);
}

#[test]
fn implementations_are_found_by_type_argument_and_for_a_library_type() {
    let code = "import { Job } from 'queue';\ninterface Handler<T> {}\n\
        class OnPaid implements Handler<Paid> {}\nclass OnSent implements Handler<Sent> {}\n\
        class Refund extends OnPaid {}\nclass Nightly extends Job {}\nclass Backup extends Nightly {}\n";
    let sandbox = Sandbox::new()
        .with("a.ts", code)
        .with("package.json", r#"{"dependencies": {"queue": "1"}}"#);
    let names =
        |base: &str| sandbox.column(&format!("definition {base} --implementations"), "name");
    assert_eq!(names("Handler<Paid>"), ["OnPaid", "Refund"]);
    assert_eq!(names("Handler"), ["OnPaid", "OnSent", "Refund"]);
    assert_eq!(names("Job"), ["Nightly", "Backup"]);
}

#[test]
fn a_short_id_is_taken_wherever_an_id_is() {
    let code = "namespace Shop.Carts;\ninterface ICart {}\nclass Cart : ICart { void M() { new Cart(); } }\n";
    let sandbox = Sandbox::new().with("Cart.cs", code);
    sandbox.ok("definition Cart --calls").says("Cart.cs#Cart@3");
    sandbox.ok("source Cart.cs#Cart@3").says("class Cart");
    assert_eq!(sandbox.column("callers Cart.cs#Cart@3", "line"), ["3"]);
}

#[test]
fn the_log_tells_what_was_parsed_and_only_on_request() {
    let stderr = |level: &str| {
        let sandbox = shop();
        let mut command = sandbox.command(crate::common::GROVE);
        let output = command.args(["callers", "write"]).env("GROVE_LOG", level).output().unwrap();
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(stderr("debug").contains(r#"parsed file="store.py""#));
    assert_eq!(stderr(""), "");
}

#[test]
fn the_log_names_a_manifest_that_does_not_parse() {
    let sandbox = Sandbox::new()
        .with("package.json", "{ \"name\": ")
        .with("cart.js", "export function total() {}\n")
        .with("shop.js", "import { total } from 'cart';\ntotal();\n");
    let mut command = sandbox.command(crate::common::GROVE);
    let output = command.args(["callers", "total"]).env("GROVE_LOG", "info").output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(log.contains("does not parse") && log.contains("package.json"), "{log}");
}

#[test]
fn a_rename_takes_the_calls_of_overrides_along() {
    let code = "class Repo:\n    def get(self): pass\nclass Redis(Repo):\n    def get(self): pass\n    def put(self): self.get()\n";
    let sandbox = Sandbox::new().with("a.py", code);
    assert_eq!(
        sandbox.column("callers Repo.get --all", "role"),
        ["definition", "definition", "call"]
    );
    sandbox.ok("callers Redis.get --all").says("overrides a.py#Repo.get@2");
    sandbox.grove("callers Repo.put --all").says("defines no put").says("it has get");
    assert_eq!(sandbox.column("definition Repo.put --implementations", "line"), ["5"]);
}

#[test]
fn what_only_may_implement_something_is_named() {
    let code = "interface H<T> { handle(it: T): void }\nclass Paid {}\nclass Sent {}\ntype Settled = Paid;\n\
        class Any<T> implements H<T> { handle(it: T) {} }\nclass OnSent extends Any<Sent> {}\n\
        class OnPaid extends Any<Settled> {}\nconst literal = { handle(it) {} };\n\
        class Alike { handle(it) {} }\nclass Mixed extends unknown(OnPaid) {}\n";
    let sandbox = Sandbox::new().with("a.ts", code);
    assert_eq!(sandbox.column("definition H<Paid> --implementations", "name"), ["OnPaid"]);
    sandbox
        .ok("definition H<Paid> --implementations")
        .says("#Any@5")
        .says("#Alike@9")
        .says("#Mixed@10");
    sandbox.ok("definition H.handle --implementations").says("handle@8");
    sandbox.ok("callers H.handle --all").never_says("other");
}

#[test]
fn a_chain_passes_through_callbacks_and_other_folders() {
    let sandbox = Sandbox::new().with("lib/a.py", "def end(): pass\ndef hook(): end()\n").with(
        "b.py",
        "from lib.a import hook\ndef top(): later(hook)\ndef idle():\n    hook = 3\n",
    );
    assert_eq!(
        sandbox.column("callers end --from top -d lib", "certainty"),
        ["possible", "resolved"]
    );
    sandbox.ok("callers end --from idle").says("no chain");
    sandbox.ok("callers end --from top --depth 1").says("stopped at depth 1");
}

#[test]
fn a_rename_lists_its_own_places_and_where_unknown_receivers_come_from() {
    let code = "class A:\n    def stop(self): pass\nclass B:\n    def stop(self): pass\n\
        def run():\n    it = load('x')\n    it.stop()\n    B().stop()\n";
    let sandbox = Sandbox::new().with("a.py", code).with("README.md", "stop\n");
    assert_eq!(sandbox.column("callers A.stop --rename", "line"), ["2", "7"]);
    sandbox
        .ok("callers A.stop --rename")
        .says("change:\n a.py 2:9 (definition)\npossible:\n a.py 7:8 on it <- 6 it = load('x')")
        .says("2 that bind elsewhere, 1 plain word in text");
}

#[test]
fn a_chain_crosses_an_event_and_ends_in_a_library() {
    let sandbox = Sandbox::new()
        .with("client.js", "function pause() { socket.emit('pauseJob'); }\n")
        .with("server.js", "socket.on('pauseJob', () => {\n  timer.suspend();\n});\n");
    assert_eq!(sandbox.column("callers suspend --from pause", "file"), ["client.js", "server.js"]);
}

#[test]
fn source_takes_a_line_and_numbers_its_own() {
    let sandbox = Sandbox::new().with("a.py", "x = 1\n@cached\ndef f():\n    return x\n");
    sandbox.ok("source a.py:4 -n").says("2 @cached\n3 def f():\n4     return x");
    sandbox.grove("source a.py:9").says("lies in no definition");
}

#[test]
fn a_message_leads_to_the_method_that_handles_its_class() {
    let sandbox = Sandbox::new().with(
        "Shop.cs",
        "using MediatR;\nclass Pay {}\nclass Ship {}\n\
         class Api { void Post(IMediator bus) { bus.Send(new Pay()); } }\n\
         class Payer { public void Handle(Pay pay) { Charge(); } void Charge() {} }\n\
         class Shipper { public void Handle(Ship ship) { Pack(); } void Pack() {} }\n",
    );
    sandbox.ok("definition Post --calls").says("(possible): Shop.cs#Payer.Handle@5\n");
    sandbox.ok("callers Charge --from Post").says("Api::Post").says("Payer::Handle");
    assert!(sandbox.column("callers Pack --from Post", "file").is_empty());
}

#[test]
fn a_keyword_is_no_use_of_the_method_that_is_spelt_like_it() {
    let sandbox = Sandbox::new()
        .with("a.js", "export class A { static delete() {} }\nA.delete();\n")
        .with("b.js", "delete cache.key;\nunknown.delete();\n");
    let roles = sandbox.column("callers A.delete --rename", "role");
    assert_eq!(roles, ["definition", "call", "call"]);
}

#[test]
fn a_checklist_gives_calls_that_lack_the_arguments_by_their_lines() {
    let code = "class Hook:\n    def read(self, table): pass\n\
        def f(a):\n    a.read()\n    a.read(1)\n    a.read(*a)\n";
    let sandbox = Sandbox::new().with("a.py", code);
    let run = sandbox.ok("callers Hook.read --rename");
    run.says("5:7, 6:7 on a").says("arguments:\n a.py:4 on a\n");
}

#[rstest]
#[case(
    "const make = procedure.mutation(() => store());\nexport const tokenRouter = router({ create: make });"
)]
#[case("export const tokenRouter = router({ create: procedure.mutation(() => store()) });")]
fn a_chain_crosses_from_a_trpc_client_to_its_procedure(#[case] router: &str) {
    let sandbox = Sandbox::new().with("router.ts", format!("function store() {{}}\n{router}\n")).with(
        "client.ts",
        "function mint() { trpc.token.create.mutate(); }\nfunction join() { trpc.user.create.mutate(); }\n",
    );
    assert_eq!(sandbox.column("callers store --from mint", "file"), ["client.ts", "router.ts"]);
    assert!(sandbox.column("callers store --from join", "file").is_empty());
}

#[rstest]
#[case("a.js", "function save() {}\nmodule.exports = { save };\n", "save")]
#[case("a.ts", "function save() {}\nfunction make() { return use({ save }); }\n", "save")]
#[case("a.c", "#define inline\nstatic inline int f(void) { return 1; }\n", "inline")]
fn a_checklist_has_shorthands_and_keywords_that_a_macro_redefines(
    #[case] file: &str,
    #[case] code: &str,
    #[case] name: &str,
) {
    let sandbox = Sandbox::new().with(file, code);
    assert_eq!(
        sandbox.column(&format!("callers {name} --rename"), "role"),
        ["definition", "reference"]
    );
}

#[test]
fn a_name_with_a_mark_is_another_name() {
    let sandbox =
        Sandbox::new().with("a.rb", "def save; end\ndef f(it)\n  it.save!\n  save\nend\n");
    assert_eq!(sandbox.column("callers save --all", "role"), ["definition", "other", "call"]);
}

#[test]
fn a_checklist_keeps_the_text_that_names_the_method_and_counts_plain_words() {
    let code = "class Box {\n  /** Call set(1) to set it. */\n  static set(it) {}\n}\nBox.set(1);\nday.$set(1);\n";
    let sandbox =
        Sandbox::new().with("a.js", code).with("README.md", "Use Box.set.\nAll is set.\n");
    let run = sandbox.ok("callers Box.set --rename");
    run.says("README.md 1:9")
        .says("a.js 2:12")
        .says("1 that bind elsewhere, 2 plain words")
        .never_says("possible");
}

#[test]
fn the_keys_of_nested_objects_and_a_variable_qualify_a_name() {
    let code = "class Client {\n  sso = {\n    enter: () => 1,\n    team: { enter: () => 2 },\n  };\n}\n\
        export const client = new Client();\n";
    let sandbox = Sandbox::new().with("a.ts", code);
    assert_eq!(sandbox.column("definition sso.enter", "line"), ["3"]);
    assert_eq!(sandbox.column("definition client.sso.enter", "line"), ["3"]);
    assert_eq!(sandbox.column("definition sso.team.enter", "line"), ["4"]);
}

#[test]
fn a_tree_of_calls_leads_through_an_interface_and_stops_at_its_depth() {
    let code = "interface Store { void put(); }\n\
        class Disk implements Store { public void put() { flush(); } void flush() { Os.sync(); } }\n\
        class Shop { void buy(Store store) { store.put(); } }\n";
    let sandbox = Sandbox::new().with("A.java", code);
    assert_eq!(sandbox.column("definition Shop --depth 2", "name"), ["buy", "put"]);
    assert_eq!(sandbox.column("definition buy --depth 9", "depth"), ["1", "2", "3"]);
    sandbox.ok("definition buy --depth 3").says("#Disk.put@2\n calls flush:2");
}

#[test]
fn a_wide_tree_of_calls_says_how_to_go_on() {
    let mut code = String::from_iter((0..40).map(|number| format!("def f{number}(): print(1)\n")));
    code += "def main():\n";
    code.extend((0..40).map(|number| format!("    f{number}()\n")));
    Sandbox::new().with("a.py", code).ok("definition main --depth 2").says("ask for f30, f31");
}

#[test]
fn an_unknown_receiver_suggests_the_class_that_it_is_named_after() {
    let code = "class User\n  def ban; end\nend\nclass Post\n  def ban; end\nend\n\
        def act\n  @user.ban\nend\ndef other\n  @it.ban\nend\n";
    let sandbox = Sandbox::new().with("a.rb", code);
    sandbox.ok("definition act --calls").says("possible: User.ban:8");
    sandbox.ok("definition other --calls").says("unresolved: it.ban:11");
}

#[test]
fn go_types_implement_the_standard_interfaces() {
    let code = "package a\ntype Id int\nfunc (Id) String() string { return \"\" }\n\
        type Pad int\nfunc (Pad) String(width int) string { return \"\" }\n";
    let sandbox = Sandbox::new().with("a.go", code);
    assert_eq!(sandbox.column("definition fmt.Stringer --implementations", "name"), ["Id"]);
    assert_eq!(sandbox.column("definition Stringer.String --implementations", "line"), ["3"]);
}

#[test]
fn implementations_stand_under_their_folder_with_their_type_arguments() {
    let sandbox = Sandbox::new()
        .with("src/OnPaid.cs", "class OnPaid : IHandler<Paid> {}\n")
        .with("src/Rest.cs", "class OnSent : IHandler<List<Sent>> {}\n");
    let run = sandbox.ok("definition IHandler --implementations");
    run.says("src/\n OnPaid.cs:1 <Paid>\n Rest.cs#OnSent@1 <List<Sent>>\n");
}

#[rstest]
#[case::channel("a channel", &[(
    "a.go",
    "package a\ntype Job struct{}\ntype Pool struct { queue chan Job }\nfunc end() {}\n\
     func (p *Pool) start(job Job) { p.queue <- job }\nfunc work(jobs <-chan Job) { for range jobs { end() } }\n\
     func idle(done chan bool) { done <- true }\n",
)])]
#[case::grpc("gRPC", &[
    ("a.proto", "syntax = \"proto3\";\nservice Cart { rpc Fill(A) returns (B); }\n"),
    ("Server.cs", "class Server : Cart.CartBase { public override void Fill() { end(); } void end() {} }\n"),
    ("Web.cs", "class Web { void start(Cart.CartClient it) { it.FillAsync(); } void idle() {} }\n"),
])]
#[case::job("a job's name", &[
    ("job.ts", "const ID = 'mail.send';\nfunction end() {}\nexport const JOB = { id: ID, handler: () => { end(); } };\n"),
    ("web.ts", "function start() { jobs.run('mail.send'); }\nfunction idle() { jobs.run('mail.read'); }\n"),
])]
fn a_chain_crosses_a_hand_off(#[case] via: &str, #[case] files: &[(&str, &str)]) {
    let sandbox = files.iter().fold(Sandbox::new(), |it, (path, code)| it.with(path, *code));
    sandbox.ok("callers end --from start").says(&format!("(possible, via {via})"));
    sandbox.ok("callers end --from idle").says("no chain");
}

#[test]
fn a_chain_may_end_in_a_library_although_the_project_has_the_name_too() {
    let code = "import requests\nclass Form:\n    def post(self): pass\ndef main():\n    requests.post(1)\n";
    let sandbox = Sandbox::new().with("a.py", code);
    assert_eq!(sandbox.column("callers post --from main", "line"), ["5"]);
    sandbox.ok("callers post upload --from main").says("nothing defines or calls upload");
}

#[rstest]
#[case("A.cs", "class A {\n  /// Add one.\n  void Add() {}\n}\n")]
#[case("a.dart", "class A {\n  /** Add one. */\n  void Add() {}\n}\n")]
fn a_doc_comment_is_text(#[case] path: &str, #[case] code: &str) {
    let sandbox = Sandbox::new().with(path, code);
    assert_eq!(sandbox.column("callers A.Add --all", "role"), ["text", "definition"]);
}

#[test]
fn a_pattern_selects_the_files() {
    let sandbox = shop();
    assert_eq!(sandbox.column("callers write -d tests/*near*", "file"), ["tests/test_near.py"]);
    assert_eq!(sandbox.column("definition save -d {other,views}.py", "file"), ["other.py"]);
    sandbox.grove("callers write -d tests/{a").says("no valid pattern");
    sandbox.grove("callers write -d *near*").says("no source file matches");
}

#[test]
fn a_static_method_is_unlikely_on_a_variable() {
    let code = "class Db { static close() {} }\nfunction f(socket, db) {\n  socket.close();\n  db.close();\n}\n";
    let run = Sandbox::new().with("a.js", code).ok("callers Db.close --rename");
    run.says("its class:\n a.js 4:6 on db").says("arguments:\n a.js:3 on socket\n");
}

#[test]
fn a_checklist_sorts_possible_calls_by_what_their_receivers_suggest() {
    let code = "class Tag { dump() {} }\nclass User { dump() {} }\nfunction f(user, it) {\n  user.dump();\n  it.dump();\n\
        \x20 const list = db.all(\n    'tags');\n  list.map((row) => row.dump());\n}\n";
    let run =
        Sandbox::new().with("a.js", code).with("a.sh", "pg dump\n").ok("callers Tag.dump --rename");
    run.says("its class:\n a.js 8:25 on row <- 6 const list = db.all('tags');\npossible:\n a.js 5:6 on it")
        .says("suggests User:\n a.js:4 on user\n")
        .never_says("a.sh");
}

#[test]
fn an_object_implements_the_type_that_it_is_checked_against() {
    let code = "type Job<T> = { id: T };\nconst a: Job<1> = { id: 1 };\n\
        const b = { id: 2 } as const satisfies Job<2>;\nconst all: Job<1>[] = [];\nconst c = { id: 3 };\n";
    let sandbox = Sandbox::new().with("a.ts", code);
    assert_eq!(sandbox.column("definition Job --implementations", "name"), ["a", "b"]);
}

#[test]
fn an_object_implements_its_type_under_any_name() {
    let code = "import { Job as Task } from './a';\nimport * as all from './a';\n\
        const b: Task = { id: 1 };\nconst c: all.Job = { id: 2 };\nconst d: Task | all.Job = { id: 3 };\n";
    let sandbox = Sandbox::new().with("a.ts", "export interface Job { id: number }\n");
    let sandbox = sandbox.with("b.ts", code);
    assert_eq!(sandbox.column("definition Job --implementations", "name"), ["b", "c"]);
}

#[test]
fn a_tree_of_calls_goes_on_to_an_inherited_constructor() {
    let code = "def setup(): pass\nclass Base:\n    def __init__(self): setup()\n\
        class Sub(Base): pass\ndef main(): Sub()\n";
    Sandbox::new().with("a.py", code).ok("definition main --depth 2").says("calls setup:3");
}

#[rstest]
#[case("a.rs", "const MAX: u8 = 1;\nfn f() { println!(\"{MAX}\"); }\n", "MAX")]
#[case("a.kt", "val rate = 1\nfun f() = \"at $rate\"\n", "rate")]
#[case("a.py", "class Sub: pass\ndef f() -> \"Sub\": pass\n", "Sub")]
#[case("a.rs", "const PAD: usize = 1;\nfn f() { println!(\"{:PAD$}\", 1); }\n", "PAD")]
#[case("a.py", "class Sub: pass\ndef f(a: \"list[Sub]\", b: \"Sub | None\"): pass\n", "Sub")]
#[case("a.py", "class Sub: pass\ndef f(a: \"dict[str, Sub]\", b: \"Sub|None\"): pass\n", "Sub")]
#[case("a.py", "class Sub: pass\ndef f(a: \"Callable[[Sub], int]\"): pass\n", "Sub")]
fn a_rename_lists_code_in_a_string(#[case] path: &str, #[case] code: &str, #[case] name: &str) {
    let sandbox = Sandbox::new().with(path, code);
    sandbox.ok(&format!("callers {name} --rename")).says("2:").never_says("plain word");
}

#[test]
fn an_event_that_is_only_made_leads_to_its_handler() {
    let code = "class PaidEvent {}\nclass Order { void Pay() { events.Add(new PaidEvent()); } }\n\
        class Mailer { public void Handle(PaidEvent it) { Mail(); } void Mail() {} }\n";
    Sandbox::new().with("A.cs", code).ok("callers Mail --from Pay").says("via a message");
}

#[test]
fn a_chain_names_the_other_ways_and_gives_shared_steps_once() {
    let code = "def get(): pass\ndef put(): pass\ndef icon(): get()\n\
        def load():\n    get()\n    icon()\n    put()\ndef main(): load()\ndef idle(): get()\n";
    let run = Sandbox::new().with("a.py", code).ok("callers get put --from main");
    run.says("also: load:6 > a.py#icon@3 calls get:3\n").says("as above:\n a.py:7 [load] put()");
}

#[test]
fn a_checklist_says_how_to_rename_one_overload() {
    let code =
        "class A {\n void put(int a) {}\n void put(int a, int b) {}\n void f() { put(1); }\n}\n";
    let sandbox = Sandbox::new().with("A.java", code);
    let text = sandbox.ok("callers A.put --rename").stdout;
    let name = text.lines().find_map(|line| line.strip_suffix(" (int a)")).unwrap().trim();
    assert_eq!(sandbox.column(&format!("callers {name} --rename"), "line"), ["2", "4"]);
}

#[test]
fn each_method_of_a_class_that_is_as_near_has_its_chain() {
    let code =
        "def run(): pass\nclass Form:\n    def open(self): run()\n    def save(self): run()\n";
    let sandbox = Sandbox::new().with("a.py", code);
    sandbox.ok("callers run --from Form").says("way 2 to run:\n a.py:4");
    assert_eq!(sandbox.column("callers run --from Form", "line"), ["3"]);
}

#[test]
fn a_query_of_rails_ends_in_a_record_of_its_class() {
    let code = "class User < ActiveRecord::Base\n  def ban; end\nend\n\
        User.where(a: 1).order(:b).first.ban\nUser.first(3).ban\n";
    let certainties = Sandbox::new().with("a.rb", code).column("callers User.ban", "certainty");
    assert_eq!(certainties, ["resolved", "possible"]);
}

#[test]
fn a_qualified_end_in_a_library_is_the_call_that_is_spelt_so() {
    let code = "function token() { db.token.create(); }\n\
        function main() {\n db.user.create();\n token();\n}\n";
    let sandbox = Sandbox::new().with("a.js", code);
    assert_eq!(sandbox.column("callers token.create --from main", "line"), ["4", "1"]);
}

#[test]
fn an_unknown_name_does_not_cost_the_implementations_of_the_others() {
    let sandbox = Sandbox::new().with("a.py", "class Base: pass\nclass Leaf(Base): pass\n");
    sandbox.ok("definition Missing Base --implementations").says("Leaf").says("Missing");
}

#[test]
fn source_chooses_among_namesakes_by_folder() {
    let sandbox = Sandbox::new()
        .with("a/x.py", "def run(): return 1\n")
        .with("b/x.py", "def run(): return 2\n");
    sandbox.ok("source run -d b").says("return 2");
}

#[test]
fn a_method_may_be_written_as_rubys_documentation_does() {
    let code = "class Cart\n  def add; end\nend\nclass Bag\n  def add; end\nend\nCart.new.add\nBag.new.add\n";
    assert_eq!(Sandbox::new().with("a.rb", code).column("callers Cart#add", "line"), ["7"]);
}

#[test]
fn source_gives_a_range_of_lines_but_not_of_credentials() {
    let sandbox = Sandbox::new()
        .with("a.py", "import os\nx = 1\ny = 2\n")
        .with(".env.js", "KEY = 'hunter2'\n");
    assert_eq!(sandbox.ok("source a.py:2-9 -n").stdout, "a.py:2-3\n2 x = 1\n3 y = 2\n");
    sandbox.refuses("source a.py:7-9", 1).says("it has 3 lines");
    sandbox.refuses("source .env.js:1-1", 1).never_says("hunter2");
}

#[test]
fn a_checklist_follows_a_receiver_to_a_later_assignment_and_through_a_chain() {
    let code = "class Cart { show() {} }\nclass User { show() {} }\nfunction f() {\n let it;\n it = load('cart');\n \
        it.show();\n const list = all('user');\n list.reverse().map((row) => row.show());\n}\n";
    let run = Sandbox::new().with("a.js", code).ok("callers Cart.show --rename");
    run.says("its class:\n a.js 6:5 on it <- 5 it = load('cart');")
        .says("suggests User:\n a.js:8 on row");
}

#[test]
fn generic_call_signatures_need_no_semicolon() {
    let code = "export const make: {\n  (n: number): <A>(a: A) => Array<A>\n  /**\n   * Doc.\n   */\n  \
        <A>(\n    n: number\n  ): Array<A>\n} = dual()\nexport const map = () =>\n  <A>(a: A) => make(a)\n";
    let run = Sandbox::new().with("a.ts", code).ok("callers make");
    assert_eq!(run.says("11:16 [map]").stderr, "");
}

#[test]
fn a_chain_to_a_library_also_takes_the_way_across_a_job() {
    let code = "function enqueue(job) { fetch('/jobs'); }\nfunction main() { enqueue({ name: 'mail.send' }); }\n";
    let job = "export const JOB = { id: 'mail.send', handler() { fetch('/mail'); } };\n";
    let sandbox = Sandbox::new().with("a.js", code).with("jobs/mail.js", job).with("docs/x.js", "");
    sandbox
        .ok("callers fetch --from main")
        .says("fetch('/jobs')")
        .says("way 2")
        .says("fetch('/mail')");
    sandbox.ok("callers fetch --from main -d docs").says("neither defines nor calls fetch");
}

#[test]
fn a_chain_from_a_class_starts_where_that_is_entered() {
    let code = "def send(): pass\nclass Job:\n    def run(self): self.step()\n    def step(self): send()\n";
    assert_eq!(
        Sandbox::new().with("a.py", code).column("callers send --from Job", "line"),
        ["3", "4"]
    );
}

#[test]
fn a_receiver_of_a_librarys_class_is_unlikely() {
    let code = "from lib import Base, Http, make\nclass Hook(Base):\n    def run(self): pass\n\
        class User:\n    def client(self) -> Http: ...\n    def go(self):\n        api = Http()\n        api.run()\n        \
        self.client().run()\n        other = make()\n        other.run()\n";
    let run = Sandbox::new().with("a.py", code).ok("callers Hook.run --rename");
    run.says("possible:\n a.py 11:15 on other").says("arguments:\n a.py:9 on client\n");
}

#[test]
fn short_namesakes_are_all_shown_and_long_ones_named() {
    let long = "x = 1; ".repeat(40);
    let code = format!("class A:\n    def f(self): return 1\n    def g(self): {long}\n");
    let sandbox =
        Sandbox::new().with("a.py", &code).with("b.py", code.replace("return 1", "return 2"));
    sandbox.ok("source f").says("return 1").says("return 2").never_says("also");
    sandbox.ok("source g").says("also of this name: python:b.py#A.g@3");
}

#[test]
fn an_item_is_told_by_the_name_of_its_collection() {
    let code = "class Cart { stop() {} }\nclass Job { stop() {} }\nfunction f(s) {\n s.cartList[1].stop();\n s.jobs[2].stop();\n}\n";
    let run = Sandbox::new().with("a.js", code).ok("callers Cart.stop --rename");
    run.says("its class:\n a.js 4:16 on cartList[]").says("suggests Job:\n a.js:5 on jobs");
}

#[test]
fn a_tree_of_calls_goes_through_constructors_and_overrides() {
    let code = "def boot(): pass\ndef deep(): pass\nclass Base:\n    def __init__(self): boot()\n    def go(self): pass\n\
        class Kid(Base):\n    def go(self): deep()\ndef main(b: Base):\n    Base()\n    b.go()\n";
    let run = Sandbox::new().with("a.py", code).ok("definition main --depth 2");
    run.says("calls boot:4").says("#Kid.go@7 (possible)\n calls deep:7");
}

#[test]
fn an_override_is_renamed_with_its_base_and_its_siblings() {
    let code = "class A:\n    def go(self): pass\nclass B(A):\n    def go(self): super().go()\nclass C(A):\n    def go(self): pass\n";
    let lines = Sandbox::new().with("a.py", code).column("callers B.go --rename", "line");
    assert_eq!(lines, ["2", "4", "4", "6"]);
}

#[test]
fn an_object_of_a_librarys_type_implements_no_namesake() {
    let sandbox = Sandbox::new()
        .with("job.ts", "export interface Job { run(): void }\nconst own: Job=\n{ run() {} };\n")
        .with("other.ts", "import { Job } from 'queue';\nconst other: Job = { id: 1 };\n");
    assert_eq!(sandbox.column("definition Job --implementations", "name"), ["own"]);
}

#[test]
fn a_go_type_lacks_the_methods_of_the_one_that_it_is_made_from() {
    let code = "package a\ntype S interface { Put() }\ntype M struct{}\nfunc (m M) Put() {}\ntype Plain M\n";
    assert_eq!(
        Sandbox::new().with("a.go", code).column("definition S --implementations", "name"),
        ["M"]
    );
}

#[test]
fn a_receiver_takes_no_origin_from_another_function() {
    let code = "class Cart:\n    def add(self): pass\nclass Bag:\n    def add(self): pass\n\
        def f():\n    items = load('bag')\ndef g(items):\n    for it in items:\n        it.add()\n";
    Sandbox::new()
        .with("a.py", code)
        .ok("callers Cart.add --rename")
        .says("possible:")
        .never_says("Bag");
}

#[test]
fn the_name_of_a_file_is_pointed_out() {
    let sandbox = Sandbox::new().with("jobs/nightly.py", "def run(): pass\n");
    sandbox.refuses("callers run --from nightly", 1).says("jobs/nightly.py is a file");
}
