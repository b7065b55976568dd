package dev.hygiene.fabric8.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.ObjectIdGenerators;
import dev.hygiene.core.internal.tree.FlatTree;
import dev.hygiene.fabric8.internal.hash.Specimens;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Reading an author's class by its getters gives what its serialization gives, or else nothing. */
class OwnClassesReadAsSerialisedTest {
  private final KubernetesSerialization serialization = new KubernetesSerialization();
  private final Layouts layouts = new Layouts(serialization);

  enum Mode {
    SLOW,
    @JsonProperty("fast")
    FAST
  }

  enum Protocol {
    NONE(""),
    TCP("tcp");

    private final String text;

    Protocol(String text) {
      this.text = text;
    }

    @JsonValue
    String text() {
      return text;
    }
  }

  record Port(
      @JsonProperty("class") String type,
      int number,
      Double weight,
      Mode mode,
      Protocol protocol) {}

  @JsonInclude(Include.NON_EMPTY)
  record Sparse(
      String text,
      int count,
      List<Port> ports,
      Set<String> zones,
      Map<String, String> labels,
      Protocol protocol) {}

  /** As fabric8's generator writes a class. */
  @JsonInclude(Include.NON_NULL)
  static class Generated {
    @JsonProperty("size")
    private Quantity size = new Quantity("1Gi");

    private final Map<String, Object> unknown = new HashMap<>();

    public Quantity getSize() {
      return size;
    }

    public String getDerived() {
      return "of " + size;
    }

    @JsonIgnore
    public String getHidden() {
      return "hidden";
    }

    @JsonAnyGetter
    public Map<String, Object> getUnknown() {
      return unknown;
    }
  }

  static List<Object> plain() {
    Generated extended = new Generated();
    extended.getUnknown().putAll(Map.of("future", List.of(1), "size", "replaced"));
    return List.of(
        new Port("a", 0, 1.5, Mode.FAST, Protocol.TCP),
        new Port(null, 1, null, Mode.SLOW, Protocol.NONE),
        new Sparse("", 0, List.of(), new HashSet<>(), Map.of(), null),
        new Sparse("", 0, List.of(), Set.of(), Map.of(), null),
        new Sparse(
            "a",
            1,
            List.of(new Port("", 0, null, null, null)),
            Set.of("z"),
            Map.of("k", ""),
            Protocol.TCP),
        new Generated(),
        extended);
  }

  @ParameterizedTest
  @MethodSource("plain")
  void aPlainClassIsRead(Object value) {
    assertThat(isReadAlike(value)).isTrue();
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
  interface Storage {}

  record Claim(String size) implements Storage {}

  record WithNull(@JsonInclude(Include.ALWAYS) String text) {}

  record WithoutZero(@JsonInclude(Include.NON_DEFAULT) int count) {}

  record WithoutBlanks(@JsonInclude(content = Include.NON_EMPTY) Map<String, String> labels) {}

  record AsText(@JsonFormat(shape = JsonFormat.Shape.STRING) int count) {}

  record Flat(@JsonUnwrapped AsText inner) {}

  record Filtered(@JsonIgnoreProperties("a") Map<String, String> labels) {}

  record Wrapper(@JsonValue String text) {}

  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  record Pair(int left, int right) {}

  @JsonIdentityInfo(generator = ObjectIdGenerators.IntSequenceGenerator.class)
  record Shared(String name) {}

  static class Throwing {
    public String getName() {
      throw new IllegalStateException();
    }
  }

  static List<Object> special() {
    return List.of(
        List.of(new Claim("1Gi")),
        new WithNull(null),
        new WithoutZero(0),
        new WithoutBlanks(Map.of("a", "")),
        new AsText(1),
        new Flat(new AsText(1)),
        new Filtered(Map.of("a", "b")),
        new Wrapper("a"),
        new Pair(1, 2),
        new Shared("a"),
        new Sparse(null, 0, null, null, null, Protocol.NONE),
        new Throwing());
  }

  @ParameterizedTest
  @MethodSource("special")
  void oneWithAFormatOfItsOwnIsDeclined(Object value) {
    assertThat(ModelReader.read(value, layouts, new FlatTree())).isFalse();
  }

  @Test
  void soItIsForEveryValueThatTheRestartHashIsTestedWith() {
    assertThat(Specimens.all().values().stream().filter(this::isReadAlike)).hasSizeGreaterThan(10);
  }

  /** False if the value is declined. */
  private boolean isReadAlike(Object value) {
    FlatTree tree = new FlatTree();
    boolean read = ModelReader.read(value, layouts, tree);
    if (read) {
      assertThat(tree.build())
          .as(value.getClass().getName())
          .isEqualTo(serialization.convertValue(value, Object.class));
    }
    return read;
  }
}
