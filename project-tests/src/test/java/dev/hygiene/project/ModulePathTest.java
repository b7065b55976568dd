package dev.hygiene.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.hygiene.core.metadata.MetadataFilter;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.module.ModuleDescriptor.Exports;
import java.lang.module.ModuleFinder;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The module descriptor of hygiene-core. CI also runs the guide's operator on the module path. */
class ModulePathTest {
  private static final String MODULE_PATH =
      Stream.of(MetadataFilter.class, Caffeine.class, Nullable.class)
          .map(type -> locationOf(type).toString())
          .collect(joining(File.pathSeparator));

  @TempDir Path folder;

  @Test
  void everyModuleGetsThePackagesOfThePublicTypesAndNoOthers() throws IOException {
    Set<String> api =
        Files.readAllLines(Repository.ROOT.resolve("hygiene-core/public-types.txt")).stream()
            .map(type -> type.substring(0, type.lastIndexOf('.')))
            .collect(toSet());

    assertThat(exports().filter(export -> !export.isQualified()).map(Exports::source))
        .containsExactlyInAnyOrderElementsOf(api);
  }

  // These modules are compiled on the class path, where javac does not look at exports.
  @ParameterizedTest
  @ValueSource(strings = {"dev.hygiene.fabric8", "dev.hygiene.josdk", "dev.hygiene.test"})
  void ourOwnModulesGetTheInternalPackagesThatTheyUse(String module) {
    Set<String> used =
        new ClassFileImporter()
            .importPackages(module).stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .map(dependency -> dependency.getTargetClass().getPackageName())
                .filter(name -> name.startsWith("dev.hygiene.core.internal"))
                .collect(toSet());

    assertThat(exports().filter(export -> export.targets().contains(module)).map(Exports::source))
        .as("what hygiene-core's module-info.java exports to %s", module)
        .containsExactlyInAnyOrderElementsOf(used);
  }

  @Test
  void aUsersModuleRunsOnTheApi() throws Exception {
    // The answer comes from a table that the module loads as a resource.
    assertThat(
            compileModuleThatPrints(
                "dev.hygiene.core.metadata.MetadataFilter.gitOps().isStampLabel(\"helm.sh/chart\")"))
        .isEmpty();

    Process user =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--module-path=" + MODULE_PATH + File.pathSeparator + folder.resolve("classes"),
                "--module=user/user.Main")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();

    assertThat(user.getInputStream()).asString(UTF_8).isEqualTo("true");
    assertThat(user.waitFor()).isZero();
  }

  @Test
  void aUsersModuleDoesNotCompileAgainstAnInternalPackage() throws IOException {
    assertThat(compileModuleThatPrints("dev.hygiene.core.internal.tree.Table.class"))
        .contains("not.exported.to.module: dev.hygiene.core.internal.tree, dev.hygiene.core, user");
  }

  /** Returns the compiler's messages, in their untranslated form. */
  private String compileModuleThatPrints(String expression) throws IOException {
    Path descriptor =
        Files.writeString(
            folder.resolve("module-info.java"), "module user { requires dev.hygiene.core; }");
    Path main =
        Files.writeString(
            folder.resolve("Main.java"),
            """
            package user;
            class Main {
              public static void main(String[] args) { System.out.print(%s); }
            }
            """
                .formatted(expression));
    StringWriter messages = new StringWriter();
    PrintWriter out = new PrintWriter(messages);
    ToolProvider.findFirst("javac")
        .orElseThrow()
        .run(
            out,
            out,
            "-XDrawDiagnostics",
            "--module-path=" + MODULE_PATH,
            // Without this option javac takes this JVM's class path, which also holds hygiene-core.
            "--class-path=" + folder,
            "-d",
            folder.resolve("classes").toString(),
            descriptor.toString(),
            main.toString());
    return messages.toString();
  }

  private static Stream<Exports> exports() {
    return ModuleFinder.of(locationOf(MetadataFilter.class))
        .find("dev.hygiene.core")
        .orElseThrow()
        .descriptor()
        .exports()
        .stream();
  }

  private static Path locationOf(Class<?> type) {
    return Path.of(URI.create(Jars.of(type).toString()));
  }
}
