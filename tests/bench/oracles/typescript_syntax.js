// Prints, for each file named on stdin, a line of JSON with TypeScript's verdict on it and on a copy
// in which one token is changed. Usage: node typescript_syntax.js TYPESCRIPT FOLDER SEED
const fs = require("fs");
const path = require("path");
const [library, folder, seed] = process.argv.slice(2);
const ts = require(library);

let state = Number(seed);
const below = (limit) => (state = (state * 48271) % 2147483647) % limit;

function judge(file, text) {
  const source = ts.createSourceFile(file, text, ts.ScriptTarget.Latest);
  const first = source.parseDiagnostics.map((found) => found.start).sort((a, b) => a - b)[0];
  return { source, line: first === undefined ? null : source.getLineAndCharacterOfPosition(first).line + 1 };
}

// TypeScript leaves some rules of its grammar, such as that against `export export`, to a later pass.
function breaksGrammar(source) {
  const options = { noLib: true, noResolve: true, allowJs: true, checkJs: true, types: [], jsx: ts.JsxEmit.Preserve, target: ts.ScriptTarget.Latest, module: ts.ModuleKind.Preserve };
  const program = ts.createProgram([source.fileName], options);
  return [...program.getSyntacticDiagnostics(), ...program.getSemanticDiagnostics()].some((found) => found.code < 2000);
}

function tokens(source) {
  const found = [];
  const pending = [source];
  for (let node; (node = pending.pop()); ) {
    if (ts.isJSDoc(node)) continue;
    const children = node.getChildren(source);
    for (const child of children) pending.push(child);
    if (!children.length && node.getWidth(source) > 0) found.push([node.getStart(source), node.end]);
  }
  return found;
}

fs.readFileSync(0, "utf8").trim().split("\n").forEach((file, number) => {
  const text = fs.readFileSync(file, "utf8");
  const { source, line } = judge(file, text);
  console.log(JSON.stringify({ file, line, changed_line: null }));
  const all = line === null ? tokens(source) : [];
  if (!all.length) return;
  const [start, end] = all[below(all.length)];
  const [own, other] = [text.slice(start, end), text.slice(...all[below(all.length)])];
  const changed = `${text.slice(0, start)}${["", `${own} ${own}`, other][below(3)]}${text.slice(end)}`;
  const copy = path.join(folder, `${number}-${path.basename(file)}`);
  fs.writeFileSync(copy, changed);
  const changed_line = source.getLineAndCharacterOfPosition(start).line + 1;
  const after = judge(copy, changed);
  const breaks_grammar = after.line === null && breaksGrammar(after.source);
  console.log(JSON.stringify({ file: copy, line: after.line, changed_line, breaks_grammar }));
});
