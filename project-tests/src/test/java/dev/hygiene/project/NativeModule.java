package dev.hygiene.project;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/**
 * A module that can end up in a native image: its code, and the metadata that it ships for GraalVM.
 * Each depends on those before it. A key that the records lack fails the reading.
 */
enum NativeModule {
  CORE,
  FABRIC8,
  JOSDK;

  record Condition(String typeReachable) {}

  record Member(String name, List<String> parameterTypes) {}

  /** An entry of reflect-config.json. */
  record Entry(
      Condition condition,
      String name,
      List<Member> methods,
      List<Member> fields,
      boolean allDeclaredConstructors,
      boolean allDeclaredFields,
      boolean allDeclaredMethods) {
    Entry {
      methods = requireNonNullElse(methods, List.of());
      fields = requireNonNullElse(fields, List.of());
    }

    boolean names(String member) {
      return Stream.concat(methods.stream(), fields.stream())
          .anyMatch(each -> each.name().equals(member));
    }
  }

  record Proxy(List<String> interfaces) {}

  record Include(String pattern) {}

  record Includes(List<Include> includes) {}

  record Resources(Includes resources) {}

  String artifact() {
    return "hygiene-" + name().toLowerCase(Locale.ROOT);
  }

  /** Where one of its files of metadata lies in the jar. */
  String path(String file) {
    return "META-INF/native-image/dev.hygiene/" + artifact() + "/" + file;
  }

  List<Entry> reflection() {
    return read("reflect-config.json", Entry[].class).map(List::of).orElse(List.of());
  }

  /** Its own entries, and those of the modules that it brings. */
  List<Entry> reflectionOnClassPath() {
    return Stream.of(values())
        .filter(module -> module.compareTo(this) <= 0)
        .flatMap(module -> module.reflection().stream())
        .toList();
  }

  List<Proxy> proxies() {
    return read("proxy-config.json", Proxy[].class).map(List::of).orElse(List.of());
  }

  List<String> resourcePatterns() {
    return read("resource-config.json", Resources.class).stream()
        .flatMap(config -> config.resources().includes().stream())
        .map(Include::pattern)
        .toList();
  }

  /** The files of its jar that are neither classes nor under META-INF. */
  List<String> resources() throws IOException {
    return files().stream()
        .map(file -> output().relativize(file).toString().replace('\\', '/'))
        .filter(name -> !name.endsWith(".class") && !name.startsWith("META-INF/"))
        .toList();
  }

  List<ClassNode> classes() throws IOException {
    List<ClassNode> classes = new ArrayList<>();
    for (Path file : files()) {
      if (file.toString().endsWith(".class")) {
        ClassNode type = new ClassNode();
        new ClassReader(Files.readAllBytes(file)).accept(type, ClassReader.SKIP_DEBUG);
        classes.add(type);
      }
    }
    return classes;
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(output())) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  private Path output() {
    return Repository.ROOT.resolve(artifact()).resolve("target/classes");
  }

  private <T> Optional<T> read(String file, Class<T> type) {
    try (InputStream json = ClassLoader.getSystemResourceAsStream(path(file))) {
      return json == null
          ? Optional.empty()
          : Optional.of(new ObjectMapper().readValue(json, type));
    } catch (IOException e) {
      throw new UncheckedIOException(path(file), e);
    }
  }
}
