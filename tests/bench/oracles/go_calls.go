// Prints the calls of a Go module as go/types resolves them, in the format of ../calls.py.
//
//	go run go_calls.go CORPUS > TRUTH
//
// It reads the files that build on this platform, tests included. Other modules are not downloaded,
// so the calls that depend on their types are left out.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

type row map[string]any

type module struct {
	root, path string
	positions  *token.FileSet
	standard   types.Importer
	imported   map[string]*types.Package
	files      map[string]*ast.File
	info       *types.Info
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// Import gives a package of the module without its tests, or one of the standard library.
func (m *module) Import(path string) (*types.Package, error) {
	if m.imported[path] != nil {
		return m.imported[path], nil
	}
	if path == m.path || strings.HasPrefix(path, m.path+"/") {
		listing, err := build.ImportDir(filepath.Join(m.root, strings.TrimPrefix(path, m.path)), 0)
		if err != nil {
			return nil, err
		}
		m.imported[path] = m.check(path, listing.Dir, listing.GoFiles)
		return m.imported[path], nil
	}
	if host, _, _ := strings.Cut(path, "/"); strings.Contains(host, ".") {
		return nil, fmt.Errorf("%s is in another module", path)
	}
	return m.standard.Import(path)
}

// check types the files as one package. Each file is parsed once, so a position identifies a definition.
func (m *module) check(path, folder string, names []string) *types.Package {
	var files []*ast.File
	for _, name := range names {
		file := filepath.Join(folder, name)
		if m.files[file] == nil {
			m.files[file] = must(parser.ParseFile(m.positions, file, nil, 0))
		}
		files = append(files, m.files[file])
	}
	config := types.Config{Importer: m, Error: func(error) {}}
	checked, _ := config.Check(path, m.positions, files, m.info)
	return checked
}

// checkAll types each folder's package alone, with its tests, and then its external tests.
func (m *module) checkAll() (packages []*types.Package) {
	filepath.WalkDir(m.root, func(folder string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if entry.Name() == "testdata" || entry.Name() == "vendor" {
			return fs.SkipDir
		}
		if listing, err := build.ImportDir(folder, 0); err == nil {
			path := m.path + strings.TrimPrefix(folder, m.root)
			alone := must(m.Import(path))
			withTests := m.check(path, folder, slices.Concat(listing.GoFiles, listing.TestGoFiles))
			packages = append(packages, alone, withTests, m.check(path+"_test", folder, listing.XTestGoFiles))
		}
		return nil
	})
	return packages
}

func (m *module) contains(function *types.Func) bool {
	return m.files[m.positions.PositionFor(function.Pos(), false).Filename] != nil
}

func (m *module) place(at token.Pos) row {
	position := m.positions.PositionFor(at, false)
	return row{"file": must(filepath.Rel(m.root, position.Filename)), "line": position.Line}
}

// namedTypes lists the types that the packages, their imports and the language itself declare.
func namedTypes(packages []*types.Package) (named []types.Type) {
	scopes := map[*types.Scope]bool{types.Universe: true}
	for _, checked := range packages {
		for _, visible := range append([]*types.Package{checked}, checked.Imports()...) {
			scopes[visible.Scope()] = true
		}
	}
	for scope := range scopes {
		for _, name := range scope.Names() {
			if declared, isType := scope.Lookup(name).(*types.TypeName); isType {
				named = append(named, declared.Type())
			}
		}
	}
	return named
}

// overrides lists, by a method's position, the interface methods that it implements for any of the
// types, which may have it through an embedded field.
func (m *module) overrides(named []types.Type) map[token.Pos][]any {
	found := map[token.Pos][]any{}
	for _, candidate := range named {
		contract, isInterface := candidate.Underlying().(*types.Interface)
		if !isInterface {
			continue
		}
		for _, receiver := range named {
			if !types.IsInterface(receiver) {
				receiver = types.NewPointer(receiver)
			}
			if !types.Implements(receiver, contract) {
				continue
			}
			for required := range contract.Methods() {
				method, _, _ := types.LookupFieldOrMethod(receiver, false, required.Pkg(), required.Name())
				if method != nil && method.Pos() != required.Pos() {
					found[method.Pos()] = append(found[method.Pos()], m.placeOrSymbol(required))
				}
			}
		}
	}
	return found
}

func (m *module) placeOrSymbol(function *types.Func) any {
	if m.contains(function) {
		return m.place(function.Pos())
	}
	return function.FullName()
}

func (m *module) definitionRow(function *types.Func, overrides []any) row {
	definition := row{"def": m.place(function.Pos()), "name": function.Name()}
	if function.Signature().Recv() == nil {
		return definition
	}
	receiver := function.Signature().Recv().Type()
	if pointer, isPointer := receiver.(*types.Pointer); isPointer {
		receiver = pointer.Elem()
	}
	if owner, isNamed := types.Unalias(receiver).(*types.Named); isNamed {
		definition["parent"] = owner.Obj().Name()
		definition["overrides"] = append([]any{}, overrides...)
	}
	return definition
}

func calledName(callee ast.Expr) *ast.Ident {
	switch callee := ast.Unparen(callee).(type) {
	case *ast.Ident:
		return callee
	case *ast.SelectorExpr:
		return callee.Sel
	case *ast.IndexExpr:
		return calledName(callee.X)
	case *ast.IndexListExpr:
		return calledName(callee.X)
	}
	return nil
}

func (m *module) callRow(name *ast.Ident, function *types.Func) row {
	site := m.place(name.Pos())
	site["col"], site["name"] = m.positions.PositionFor(name.Pos(), false).Column, name.Name
	if m.contains(function) {
		site["target"] = m.place(function.Pos())
	} else {
		site["target"], site["symbol"] = "external", function.FullName()
	}
	return site
}

func main() {
	build.Default.CgoEnabled = false
	root, positions := must(filepath.Abs(os.Args[1])), token.NewFileSet()
	manifest := must(os.ReadFile(filepath.Join(root, "go.mod")))
	m := &module{
		root:      root,
		path:      string(regexp.MustCompile(`(?m)^module\s+(\S+)`).FindSubmatch(manifest)[1]),
		positions: positions,
		standard:  importer.ForCompiler(positions, "source", nil),
		imported:  map[string]*types.Package{},
		files:     map[string]*ast.File{},
		info:      &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}},
	}
	overrides, out := m.overrides(namedTypes(m.checkAll())), json.NewEncoder(os.Stdout)
	for _, file := range m.files {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.Ident:
				if function, isFunction := m.info.Defs[node].(*types.Func); isFunction {
					out.Encode(m.definitionRow(function, overrides[function.Pos()]))
				}
			case *ast.CallExpr:
				name := calledName(node.Fun)
				if function, isFunction := m.info.Uses[name].(*types.Func); isFunction {
					out.Encode(m.callRow(name, function))
				}
			}
		}
	}
}
