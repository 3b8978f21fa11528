// Prints the calls of a TypeScript project as its compiler resolves them, in the format of ../calls.py.
//
//     npm install --prefix DIR typescript@5
//     NODE_PATH=DIR/node_modules node typescript_calls.js CORPUS > TRUTH
//
// The options are those of CORPUS/tsconfig.json. Without one, bare imports start at CORPUS/src.

const path = require("path");
const ts = require("typescript");

const corpus = path.resolve(process.argv[2]);
const files = new Set(ts.sys.readDirectory(corpus, [".ts", ".tsx"], ["**/node_modules"]));
const program = ts.createProgram([...files], compilerOptions());
const checker = program.getTypeChecker();

/** @returns {ts.CompilerOptions} */
function compilerOptions() {
  const defaults = { target: "esnext", moduleResolution: "node", baseUrl: "src", strict: true, esModuleInterop: true };
  const config = ts.readConfigFile(path.join(corpus, "tsconfig.json"), ts.sys.readFile);
  return ts.parseJsonConfigFileContent(config.error ? { compilerOptions: defaults } : config.config, ts.sys, corpus).options;
}

/** @param {ts.Node} name */
function position(name) {
  const source = name.getSourceFile();
  const start = name.getStart();
  const { line, character } = source.getLineAndCharacterOfPosition(start);
  const col = Buffer.byteLength(source.text.slice(start - character, start)) + 1;
  return { file: path.relative(corpus, source.fileName), line: line + 1, col };
}

/** @param {ts.NamedDeclaration} declaration */
function place(declaration) {
  const { file, line } = position(declaration.name);
  return { file, line };
}

/** @param {ts.Node} node */
function isInCorpus(node) {
  return files.has(node.getSourceFile().fileName);
}

/** @param {ts.NamedDeclaration} declaration */
function externalName(declaration) {
  return [declaration.parent.name?.getText(), declaration.name.getText()].filter(Boolean).join(".");
}

/**
 * A variable or a property is a function too if it is declared with a function as its value.
 * @param {ts.Node} node
 */
function isNamedFunction(node) {
  if (!node.name || !ts.isMemberName(node.name)) return false;
  if (ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node) || ts.isMethodSignature(node)) return true;
  const holdsValue = ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node) || ts.isPropertyAssignment(node);
  return holdsValue && node.initializer !== undefined && ts.isFunctionLike(node.initializer);
}

/**
 * Lists the members of this name in all that a class or an interface extends or implements.
 * @param {ts.Declaration} owner
 * @param {string} name
 * @returns {ts.NamedDeclaration[]}
 */
function inheritedMembers(owner, name) {
  const members = new Set();
  const ancestors = new Set([owner]);
  for (const ancestor of ancestors) {
    for (const written of (ancestor.heritageClauses ?? []).flatMap((clause) => clause.types)) {
      const base = checker.getTypeAtLocation(written);
      for (const member of base.getProperty(name)?.declarations ?? []) members.add(member);
      for (const declaration of base.getSymbol()?.declarations ?? []) ancestors.add(declaration);
    }
  }
  return [...members].filter((member) => member.name);
}

/** @param {ts.NamedDeclaration} declaration */
function definitionRow(declaration) {
  const name = declaration.name.text;
  const owner = declaration.parent;
  const row = { def: place(declaration), name };
  if (!ts.isClassLike(owner) && !ts.isInterfaceDeclaration(owner)) return row;
  const overrides = inheritedMembers(owner, name).map((member) => (isInCorpus(member) ? place(member) : externalName(member)));
  return { ...row, parent: owner.name?.text, overrides };
}

/**
 * Finds the declaration of the called name, and among overloads the one that the arguments choose.
 * @param {ts.CallExpression} call
 * @param {ts.MemberName} name
 * @returns {ts.NamedDeclaration | undefined}
 */
function callee(call, name) {
  let symbol = checker.getSymbolAtLocation(name);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  const declarations = symbol?.declarations ?? [];
  const chosen = checker.getResolvedSignature(call)?.declaration;
  return declarations.includes(chosen) ? chosen : declarations[0];
}

/** @param {ts.CallExpression} call */
function callRow(call) {
  const name = ts.isPropertyAccessExpression(call.expression) ? call.expression.name : call.expression;
  const target = ts.isMemberName(name) ? callee(call, name) : undefined;
  if (!target?.name) return undefined;
  const site = { ...position(name), name: name.text };
  if (!isInCorpus(target)) return { ...site, target: "external", symbol: externalName(target) };
  return isNamedFunction(target) ? { ...site, target: place(target) } : undefined;
}

/** @param {ts.Node} node */
function visit(node) {
  const row = ts.isCallExpression(node) ? callRow(node) : isNamedFunction(node) && definitionRow(node);
  if (row) console.log(JSON.stringify(row));
  ts.forEachChild(node, visit);
}

program.getSourceFiles().filter(isInCorpus).forEach(visit);
