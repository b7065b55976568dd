package dev.hygiene.test.rules;

import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * Writes and compiles a small Java program, for tests that depend on file names, line numbers or
 * compiler options.
 */
final class Sources {
  private static final List<String> IMPORTS =
      List.of(
          "com.fasterxml.jackson.annotation.*",
          "io.fabric8.kubernetes.api.model.*",
          "io.fabric8.kubernetes.client.*",
          "io.fabric8.kubernetes.model.annotation.Group",
          "io.fabric8.kubernetes.model.annotation.Version",
          "io.javaoperatorsdk.operator.api.reconciler.*",
          "io.javaoperatorsdk.operator.api.reconciler.Context",
          "io.javaoperatorsdk.operator.api.reconciler.dependent.*",
          "io.javaoperatorsdk.operator.processing.dependent.kubernetes.*",
          "java.util.*");

  private final Path directory;
  private final List<String> files = new ArrayList<>();

  Sources(Path directory) {
    this.directory = directory;
  }

  /**
   * Adds the source file of a class. The package and imports are put on the code's first line, so
   * that line numbers stay as written.
   */
  Sources add(String className, String code) throws IOException {
    Path file = directory.resolve(className.replace('.', '/') + ".java");
    String head = "package " + className.substring(0, className.lastIndexOf('.')) + ";";
    Files.createDirectories(file.getParent());
    Files.writeString(file, head + "import " + String.join(";import ", IMPORTS) + ";" + code);
    files.add(file.toString());
    return this;
  }

  Sources compile(String... options) {
    List<String> arguments = Stream.of(options).collect(toCollection(ArrayList::new));
    arguments.addAll(List.of("-proc:none", "-cp", System.getProperty("java.class.path")));
    arguments.addAll(files);
    var errors = new ByteArrayOutputStream();
    int exit =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, arguments.toArray(String[]::new));
    assertThat(exit).as("%s", errors).isZero();
    return this;
  }

  List<String> messages(ArchRule rule) throws IOException {
    return with(classes -> rule.evaluate(classes).getFailureReport().getDetails());
  }

  /**
   * Runs the action on ArchUnit's import of the package {@code acme}. The program's other packages
   * are only on the class path.
   */
  <T> T with(Function<JavaClasses, T> action) throws IOException {
    Thread thread = Thread.currentThread();
    ClassLoader original = thread.getContextClassLoader();
    try (var loader = new URLClassLoader(new URL[] {directory.toUri().toURL()}, original)) {
      thread.setContextClassLoader(loader);
      return action.apply(new ClassFileImporter().importPath(directory.resolve("acme")));
    } finally {
      thread.setContextClassLoader(original);
    }
  }
}
