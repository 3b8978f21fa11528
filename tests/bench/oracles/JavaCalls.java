// Prints the calls of a Java source tree as javac resolves them, in the format of ../calls.py.
//
//     CLASSPATH=JARS java JavaCalls.java CORPUS > TRUTH
//
// It needs JDK 17 or later. JARS are the corpus's dependencies: a call that needs a missing one is left out.

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.tools.*;

public class JavaCalls extends TreePathScanner<Void, Void> {
    record Position(String file, long line, int col) {
        String place() {
            return "{\"file\":%s,\"line\":%d}".formatted(quote(file), line);
        }
    }

    record Call(Position position, ExecutableElement target) {}

    final Path corpus;
    final JavacTask task;
    final Trees trees;
    final Map<ExecutableElement, Position> definitions = new LinkedHashMap<>();
    final List<Call> calls = new ArrayList<>();
    CompilationUnitTree unit;
    String text;

    JavaCalls(Path corpus, JavacTask task) {
        this.corpus = corpus;
        this.task = task;
        this.trees = Trees.instance(task);
    }

    static String quote(Object value) {
        return '"' + value.toString().replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    static String externalName(ExecutableElement method) {
        return quote(method.getEnclosingElement() + "." + method.getSimpleName());
    }

    void read(CompilationUnitTree source) throws IOException {
        unit = source;
        text = source.getSourceFile().getCharContent(true).toString();
        scan(source, null);
    }

    int end(Tree tree) {
        return (int) trees.getSourcePositions().getEndPosition(unit, tree);
    }

    Position position(int offset) {
        String before = text.substring(text.lastIndexOf('\n', offset) + 1, offset);
        String file = corpus.relativize(Path.of(unit.getSourceFile().toUri())).toString();
        return new Position(file, unit.getLineMap().getLineNumber(offset), before.getBytes(StandardCharsets.UTF_8).length + 1);
    }

    /** The method that the current tree declares or calls. It is null for a constructor or an error. */
    ExecutableElement currentMethod() {
        Element element = trees.getElement(getCurrentPath());
        return element != null && element.getKind() == ElementKind.METHOD ? (ExecutableElement) element : null;
    }

    @Override
    public Void visitMethod(MethodTree tree, Void unused) {
        ExecutableElement method = currentMethod();
        if (method != null && end(tree.getReturnType()) >= 0) {
            // The API has no position for the name, which follows the return type.
            Matcher name = Pattern.compile(Pattern.quote(tree.getName().toString()) + "\\s*\\(").matcher(text);
            if (name.find(end(tree.getReturnType()))) {
                definitions.put(method, position(name.start()));
            }
        }
        return super.visitMethod(tree, unused);
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree tree, Void unused) {
        ExecutableElement method = currentMethod();
        int nameEnd = end(tree.getMethodSelect());
        if (method != null && nameEnd >= 0) {
            calls.add(new Call(position(nameEnd - method.getSimpleName().length()), method));
        }
        return super.visitMethodInvocation(tree, unused);
    }

    void addAncestors(TypeMirror type, Set<Element> found) {
        for (TypeMirror base : task.getTypes().directSupertypes(type)) {
            if (found.add(task.getTypes().asElement(base))) {
                addAncestors(base, found);
            }
        }
    }

    void printDefinition(ExecutableElement method, Position position) {
        TypeElement owner = (TypeElement) method.getEnclosingElement();
        Set<Element> ancestors = new LinkedHashSet<>();
        addAncestors(owner.asType(), ancestors);
        List<String> overrides = new ArrayList<>();
        for (Element ancestor : ancestors) {
            for (ExecutableElement other : ElementFilter.methodsIn(ancestor.getEnclosedElements())) {
                if (task.getElements().overrides(method, other, owner)) {
                    overrides.add(definitions.containsKey(other) ? definitions.get(other).place() : externalName(other));
                }
            }
        }
        String parent = owner.getSimpleName().isEmpty() ? "null" : quote(owner.getSimpleName());
        System.out.printf("{\"def\":%s,\"name\":%s,\"parent\":%s,\"overrides\":%s}%n", position.place(), quote(method.getSimpleName()), parent, overrides);
    }

    void printCall(Call call) {
        Position site = call.position(), definition = definitions.get(call.target());
        String target = definition != null ? definition.place() : "\"external\",\"symbol\":" + externalName(call.target());
        String name = quote(call.target().getSimpleName());
        System.out.printf("{\"file\":%s,\"line\":%d,\"col\":%d,\"name\":%s,\"target\":%s}%n", quote(site.file()), site.line(), site.col(), name, target);
    }

    static boolean isSource(Path file) {
        return file.toString().endsWith(".java") && !file.endsWith("module-info.java");
    }

    public static void main(String[] arguments) throws IOException {
        Path corpus = Path.of(arguments[0]).toRealPath();
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        var sources = files.getJavaFileObjectsFromPaths(Files.walk(corpus).filter(JavaCalls::isSource).sorted().toList());
        // The second option keeps javac typing the rest after an error.
        List<String> options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW");
        JavacTask task = (JavacTask) compiler.getTask(null, files, diagnostic -> {}, options, null, sources);
        var units = task.parse();
        task.analyze();
        JavaCalls oracle = new JavaCalls(corpus, task);
        for (CompilationUnitTree unit : units) {
            oracle.read(unit);
        }
        oracle.definitions.forEach(oracle::printDefinition);
        oracle.calls.forEach(oracle::printCall);
    }
}
