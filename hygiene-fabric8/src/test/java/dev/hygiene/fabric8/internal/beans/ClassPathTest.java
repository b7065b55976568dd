package dev.hygiene.fabric8.internal.beans;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.core.internal.schema.JsonNames;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.dto.CodeDefault;
import dev.hygiene.fabric8.dto.DefaultOmittingSerializer;
import dev.hygiene.fabric8.dto.Defaults;
import dev.hygiene.fabric8.internal.hash.RestartTrees;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Behaviour that depends on the Jackson version, or on which optional jars are present. */
class ClassPathTest {
  private static final boolean JACKSON_2 =
      Arrays.stream(KubernetesSerialization.class.getDeclaredFields())
          .anyMatch(field -> field.getType().getName().startsWith("com.fasterxml."));
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  // jackson-databind's annotations are in a different package in each major version, so these
  // classes are compiled when the test runs.
  private static final String SOURCE =
      """
      import DATABIND.PropertyNamingStrategies;
      import DATABIND.annotation.*;
      import dev.hygiene.fabric8.dto.CodeDefault;

      @JsonDeserialize(builder = Built.Builder.class)
      final class Built {
        private final int port;
        @CodeDefault("a") private final String host;
        private Built(Builder builder) { port = builder.port; host = builder.host; }
        public int getPort() { return port; }
        public String getHost() { return host; }

        @JsonPOJOBuilder(withPrefix = "", buildMethodName = "done")
        static final class Builder {
          private int port = 80;
          private String host;
          public Builder port(int value) { port = value; return this; }
          public Builder host(String value) { host = value; return this; }
          public Built done() { return new Built(this); }
        }
      }

      @JsonNaming(PropertyNamingStrategies.KebabCaseStrategy.class)
      record Kebab(@CodeDefault("1") Integer maxSize, Integer minSize) {}

      record Custom(@JsonSerialize(using = DATABIND.ser.std.ToStringSerializer.class) Integer size) {}
      """;

  private static URLClassLoader compiled;
  private final DefaultOmittingSerializer serializer = DefaultOmittingSerializer.create();

  @BeforeAll
  static void compile(@TempDir Path folder) throws IOException {
    String databind = JACKSON_2 ? "com.fasterxml.jackson.databind" : "tools.jackson.databind";
    Path source =
        Files.writeString(folder.resolve("Built.java"), SOURCE.replace("DATABIND", databind));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-cp", CLASS_PATH, source.toString()))
        .isZero();
    compiled =
        new URLClassLoader(
            new URL[] {folder.toUri().toURL()}, ClassPathTest.class.getClassLoader());
  }

  @AfterAll
  static void close() throws IOException {
    compiled.close();
  }

  private Object read(String type, String document) throws ClassNotFoundException {
    return serializer.read(document, compiled.loadClass(type));
  }

  @Test
  void theInitialisersOfABuilderAreTheDefaults() throws Exception {
    assertThat(serializer.toJson(read("Built", "{port: 80, host: a}"))).isEqualTo("{}");
    assertThat(serializer.toJson(read("Built", "{port: 0}"))).isEqualTo("{\"port\":0}");
    assertThat(Defaults.fill(read("Built", "{port: 1}")))
        .extracting("port", "host")
        .containsExactly(1, "a");
    assertThat(RestartTrees.of(read("Built", "{}"), (model, tree) -> tree).format1())
        .isEqualTo(Map.of());
  }

  @Test
  void theSerializerHonoursDatabindAnnotationsAndTheHashRefusesThem() throws Exception {
    Object kebab = read("Kebab", "{max-size: 1, min-size: 1}");
    Object custom = read("Custom", "{size: 1}");

    assertThat(serializer.toTree(kebab)).isEqualTo(Map.of("min-size", 1));
    assertThat(serializer.toTree(custom)).isEqualTo(Map.of("size", "1"));
    assertThatThrownBy(() -> RestartTrees.of(kebab, (model, tree) -> tree))
        .hasMessageContainingAll("Kebab", "@JsonNaming", "Use @JsonProperty");
    assertThatThrownBy(() -> RestartTrees.of(custom, (model, tree) -> tree))
        .hasMessageContainingAll("Custom.size", "@JsonSerialize");
  }

  static class UnusualGetters {
    public int getURL() {
      return 1;
    }

    public int getxCoord() {
      return 1;
    }

    public int getYCoord() {
      return 1;
    }

    public int getC1X() {
      return 1;
    }

    public int get_id() {
      return 1;
    }

    public int get2fa() {
      return 1;
    }

    public int getD_E() {
      return 1;
    }

    public boolean isOK() {
      return true;
    }

    public boolean issued() {
      return true;
    }
  }

  @Test
  void jsonNamesPredictsWhatThisJacksonWrites() {
    List<String> predicted =
        Arrays.stream(UnusualGetters.class.getDeclaredMethods())
            .map(getter -> JsonNames.of(getter.getName()))
            .map(names -> JACKSON_2 ? names.jackson2() : names.jackson3())
            .filter(Objects::nonNull)
            .toList();

    assertThat(
            Trees.map(
                    new KubernetesSerialization().convertValue(new UnusualGetters(), Object.class))
                .keySet())
        .containsExactlyInAnyOrderElementsOf(predicted);
  }

  /** Run in a class loader that lacks fabric8's generator annotations. */
  public static final class WithoutGenerator implements Supplier<String> {
    record Spec(@CodeDefault("1") Integer ours, String name) {}

    @Override
    public String get() {
      Spec spec = Defaults.fill(new Spec(null, "a"));
      return spec.ours()
          + DefaultOmittingSerializer.create().toJson(spec)
          + RestartTrees.of(spec, (model, tree) -> tree).format1()
          + DeclaredShapes.of(Spec.class).field("ours").defaults();
    }
  }

  @Test
  void worksWithoutTheGeneratorAnnotations() throws Exception {
    List<URL> jars = new ArrayList<>();
    for (String entry : CLASS_PATH.split(File.pathSeparator, -1)) {
      if (!entry.contains("generator-annotations")) {
        jars.add(Path.of(entry).toUri().toURL());
      }
    }
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    try (var loader =
        new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Thread.currentThread().setContextClassLoader(loader);
      assertThatThrownBy(() -> loader.loadClass("io.fabric8.generator.annotation.Default"))
          .isInstanceOf(ClassNotFoundException.class);
      var probe =
          (Supplier<?>)
              loader.loadClass(WithoutGenerator.class.getName()).getConstructor().newInstance();

      assertThat(probe.get()).isEqualTo("1{\"name\":\"a\"}{name=a}[]");
    } finally {
      Thread.currentThread().setContextClassLoader(context);
    }
  }
}
