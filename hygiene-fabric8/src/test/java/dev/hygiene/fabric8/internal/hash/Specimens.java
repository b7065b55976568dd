package dev.hygiene.fabric8.internal.hash;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeInfo.As;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.hygiene.core.restart.NoRestart;
import dev.hygiene.fabric8.dto.CodeDefault;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.beans.ConstructorProperties;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Sample values that together use every rule of docs/internals/dto-trees.md. */
public final class Specimens {
  private Specimens() {}

  enum Mode {
    SLOW,
    @JsonProperty("fast")
    FAST
  }

  record Port(String name, @Default("80") Integer number, @CodeDefault("true") Boolean tls) {}

  record Declared(
      @CodeDefault("on") String text,
      @Default("") String empty,
      @CodeDefault("fast") Mode mode,
      @CodeDefault("[a, b]") List<String> zones,
      @CodeDefault("{name: a}") Port port,
      @CodeDefault("[b, a]") Set<String> set,
      @CodeDefault("1.50") Double ratio) {}

  record Yaml(
      @CodeDefault("[on, No, ~, 0644, 0o17, -0x1F, 0b11, 1_000, _1, .5, 1e3, 1e999, 'y', !!str 1]")
          List<Object> scalars,
      @CodeDefault("{a: &a {x: 1, z: 1}, b: {z: 2, <<: *a}, c: {<<: [*a]}, '<<': 3}")
          Map<String, Object> merged,
      @Default("a: on\nb: 0644") Map<String, Object> block) {}

  static class Legacy {
    public boolean flag;
    public int port = 8080;
    public String host = "localhost";
    public List<String> hosts = new ArrayList<>(List.of("a"));
    public Port nested = new Port("a", null, null);
    @JsonIgnore public String ignored = "x";
  }

  interface Timed {
    @CodeDefault("30")
    Integer getTimeout();
  }

  static class Accessors implements Timed {
    @CodeDefault("1")
    private Integer onField = 1;

    @CodeDefault("2")
    private Integer renamed = 2;

    private Integer hidden = 3;
    public final String constant = "c";
    public final List<String> finalList = List.of("a");

    @Override
    public Integer getTimeout() {
      return 30;
    }

    public Integer getOnField() {
      return onField;
    }

    @JsonProperty("renamed")
    public Integer getOther() {
      return renamed;
    }

    public Integer getOnSetter() {
      return hidden;
    }

    @CodeDefault("3")
    public void setOnSetter(Integer value) {
      hidden = value;
    }

    public boolean isDerived() {
      return hidden > 0;
    }
  }

  static class Created {
    public final int size;

    private Created(int size) {
      this.size = size;
    }

    @JsonCreator
    static Created of(@JsonProperty("size") Integer size) {
      return new Created(size == null ? 7 : size);
    }
  }

  static class Listed {
    public final String name;
    public final int count;

    @ConstructorProperties({"name", "count"})
    Listed(String name, int count) {
      this.name = name.strip();
      this.count = count;
    }
  }

  @JsonInclude(value = Include.NON_EMPTY, content = Include.NON_EMPTY)
  record Trimmed(
      @CodeDefault("a") String text,
      List<String> list,
      Map<String, String> map,
      @JsonInclude(Include.NON_DEFAULT) @CodeDefault("1") Integer number) {}

  record Formatted(@JsonFormat(shape = JsonFormat.Shape.STRING) @CodeDefault("1") Integer size) {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
  interface Storage {}

  @JsonTypeName("disk")
  record Disk(@CodeDefault("1") Integer size) implements Storage {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = As.EXISTING_PROPERTY, property = "type")
  static class Existing {
    public String type = "existing";
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = As.WRAPPER_OBJECT)
  @JsonTypeName("object")
  record InObject(@CodeDefault("1") Integer size, String name) {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = As.WRAPPER_ARRAY)
  @JsonTypeName("array")
  record InArray(@CodeDefault("1") Integer size, String name) {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
  @JsonTypeName("unnamed")
  record DefaultName() {}

  interface Auth {}

  @JsonTypeName("token")
  record Token(String secret, String logLevel) implements Auth {}

  static class External {
    public String kind = "token";

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = As.EXTERNAL_PROPERTY, property = "kind")
    public Auth auth;
  }

  sealed interface Cache {}

  record Off() implements Cache {}

  record Holder<T>(T any, Storage storage, List<Auth> auths) {}

  record Flat(
      String image,
      @JsonUnwrapped @NoRestart(keys = "t*") Port port,
      @JsonUnwrapped @NoRestart Token token) {}

  record Open(String image, @JsonAnyGetter @JsonAnySetter Map<String, Object> unknownFields) {}

  record Marked(
      @NoRestart Integer replicas,
      @NoRestart(keys = {"log*", "x"}) Map<String, Object> config,
      @NoRestart(keys = "log*") @CodeDefault("{a: 1, log: 1}") Map<String, Object> defaulted,
      @NoRestart(keys = "log*") Auth auth,
      @NoRestart(keys = "object") InObject wrapped,
      @NoRestart(keys = "image") Container model) {}

  record Text(@JsonValue String value) {}

  record AsMap(@JsonValue Map<String, Object> value) {}

  record Models(
      @CodeDefault("1") Quantity cpu, @CodeDefault("80") IntOrString port, List<Container> all) {}

  record Sets(Set<Object> any, LinkedHashSet<String> ordered, Set<Mode> modes, Object array) {}

  @Group("specimens.test")
  @Version("v1")
  static class Resource extends CustomResource<Port, Void> {
    private static final long serialVersionUID = 1;
  }

  // The serializer keeps the properties of the next four classes at their defaults, so that its
  // output can be read back. The hash leaves them out.
  record Mandatory(
      @Required @CodeDefault("a") String name,
      @JsonProperty(required = true) @CodeDefault("1") Integer size) {}

  record Reference(@CodeDefault("v1") String apiVersion, @CodeDefault("Service") String kind) {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.DEDUCTION)
  record Deduced(@CodeDefault("80") Integer number) {}

  record Derived(Integer port, Integer admin) {
    Derived {
      port = port == null ? 80 : port;
      admin = admin == null ? port + 1 : admin;
    }
  }

  record Documented(@JsonProperty(defaultValue = "1") @JsonAlias("old") Integer size) {}

  // JDK 17 prints the double 2e23 as 1.9999999999999998E23.
  @SuppressWarnings("ArrayRecordComponent")
  record Numbers(
      @CodeDefault("200000000000000000000000") Object large,
      @CodeDefault("0.1") Object small,
      @CodeDefault("1e3") Long whole,
      @CodeDefault("AQI=") byte[] bytes,
      Set<Object> set) {}

  record YamlText(
      @CodeDefault("['🙂', !!str 1, 1]") List<Object> afterSurrogatePair,
      @CodeDefault("[1, on]\n---\n") List<Object> emptySecondDocument,
      @CodeDefault("[a, 4294967296, 0xFFFFFFFFFFFFFFFF]") List<Object> large) {}

  static class Computed {
    public String name;
    private Integer length;

    public Integer getLength() {
      return length == null ? name.length() : length;
    }
  }

  static class WithSubtypeDefaults {
    public Auth auth = new Token("s", null);
    public Storage storage = new Disk(2);
    public Object any = new Off();
  }

  record Nested(@JsonUnwrapped @NoRestart(keys = "image") Flat flat, String other) {}

  record OpenMarked(@NoRestart @JsonAnyGetter Map<String, Object> unknownFields, String image) {}

  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  record AsArray(Port port) {}

  record Raw(@JsonRawValue String json) {}

  static class WithRawDefault {
    public Raw raw = new Raw("1");
  }

  /** The sample values by name. */
  public static Map<String, Object> all() {
    Port plain = new Port("a", 80, true);
    Container container =
        new ContainerBuilder()
            .withImage("i")
            .withStdin(false)
            .withNewResources()
            .addToLimits("cpu", new Quantity("1"))
            .endResources()
            .build();
    Legacy changed = new Legacy();
    changed.flag = true;
    changed.port = 0;
    changed.host = null;
    changed.hosts.clear();
    changed.nested = plain;
    External external = new External();
    external.auth = new Token("s", null);
    Resource resource = new Resource();
    resource.setSpec(plain);
    resource.getMetadata().setName("r");
    Map<String, Object> shared = Map.of("x", 1, "z", 1);

    Map<String, Object> all = new LinkedHashMap<>();
    all.put("text", "a");
    all.put(
        "scalars",
        List.of(
            0.1f,
            1e-7,
            -0.0,
            Double.parseDouble("2e23"),
            Float.NEGATIVE_INFINITY,
            new BigDecimal("10.00"),
            BigInteger.TWO.pow(70),
            (short) 1,
            'c',
            new char[] {'a'},
            new byte[] {1, 2},
            Duration.ofMinutes(1)));
    all.put("keys", Map.of(Mode.FAST, plain, 1, new Off()));
    all.put("nulls", Arrays.asList(null, Collections.singletonMap("a", null)));
    all.put(
        "at-declared-defaults",
        new Declared("on", "", Mode.FAST, List.of("a", "b"), plain, Set.of("a", "b"), 1.5));
    all.put(
        "off-declared-defaults",
        new Declared(
            "", "a", Mode.SLOW, List.of("b", "a"), new Port(null, 0, false), Set.of(), 0.0));
    all.put(
        "at-yaml-defaults",
        new Yaml(
            Arrays.asList(
                true, false, null, 420, 15, -31, 3, 1000, "_1", 0.5, 1000, "1e999", "y", "1"),
            Map.of("a", shared, "b", Map.of("x", 1, "z", 2), "c", shared, "<<", 3),
            Map.of("a", "on", "b", "0644")));
    all.put("off-yaml-defaults", new Yaml(List.of("on"), Map.of(), Map.of("a", true, "b", 420)));
    all.put("fresh-legacy", new Legacy());
    all.put("changed-legacy", changed);
    all.put("accessors", new Accessors());
    all.put("creators", List.of(Created.of(7), Created.of(0), new Listed("a", 0)));
    all.put("trimmed", new Trimmed("", List.of(), Map.of("a", ""), 0));
    all.put("formatted", List.of(new Formatted(1), new Formatted(2)));
    all.put("subtypes", List.of(new Disk(1), new Existing(), new DefaultName(), external));
    all.put("wrappers", List.of(new InObject(1, "a"), new InArray(1, "a")));
    all.put("holder", new Holder<>(new Disk(2), new Disk(1), List.of(new Token("s", null))));
    all.put("erased", new Holder<>(List.of(new Off(), new Token("s", null)), null, null));
    all.put("unwrapped", new Flat("i", new Port("a", 80, false), new Token("s", "l")));
    all.put("unknown-fields", new Open("i", Map.of("port", plain, "off", false)));
    all.put(
        "marked",
        new Marked(
            1,
            Map.of("log", 1, "x", 1, "y", Map.of("log", 1)),
            Map.of("log", 2),
            new Token("s", "l"),
            new InObject(2, "a"),
            container));
    all.put(
        "only-marked", new Marked(1, Map.of("log", 1), Map.of("a", 1, "log", 2), null, null, null));
    all.put("values", List.of(new Text("a"), new AsMap(Map.of("port", plain))));
    all.put("at-model-defaults", new Models(new Quantity("1"), new IntOrString(80), null));
    all.put("models", new Models(new Quantity("1000m"), new IntOrString("80"), List.of(container)));
    all.put(
        "sets",
        new Sets(
            new LinkedHashSet<>(
                Arrays.asList(
                    plain,
                    Map.of("a", 2),
                    Map.of("a", 1, "b", 1),
                    List.of(1, 2),
                    List.of(1),
                    new TreeSet<>(Set.of("b", "a")).descendingSet(),
                    "a",
                    "B",
                    10,
                    9.5f,
                    true,
                    false,
                    null)),
            new LinkedHashSet<>(List.of("b", "a")),
            EnumSet.allOf(Mode.class),
            new int[] {2, 1}));
    all.put("resource", resource);
    all.put(
        "kept-only-by-the-serializer",
        List.of(
            new Mandatory("a", 1),
            new Reference("v1", "Service"),
            new Deduced(80),
            new Derived(90, 81)));
    all.put("jackson-default-value", new Documented(1));
    all.put("top-level-ordered-set", new LinkedHashSet<>(List.of("b", "a")));
    all.put(
        "numbers-at-defaults",
        new Numbers(
            Double.parseDouble("2e23"),
            0.1f,
            1000L,
            new byte[] {1, 2},
            Set.of(Double.parseDouble("2e23"), new BigDecimal("1.99999999999999999e23"))));
    all.put(
        "at-yaml-text-defaults",
        new YamlText(
            List.of("🙂", "1", 1),
            List.of(1, true),
            List.of("a", 1L << 32, new BigInteger("18446744073709551615"))));
    Computed computed = new Computed();
    computed.name = "";
    all.put("getter-fails-on-fresh-instance", computed);
    WithSubtypeDefaults otherSubtypes = new WithSubtypeDefaults();
    otherSubtypes.storage = new Disk(1);
    otherSubtypes.any = Map.of();
    all.put("subtypes-as-defaults", List.of(new WithSubtypeDefaults(), otherSubtypes));
    all.put(
        "marks-on-inlined-properties",
        List.of(
            new Nested(new Flat("i", new Port("a", 1, false), new Token("s", "l")), "o"),
            new OpenMarked(Map.of("a", 1), "i")));
    WithRawDefault otherRaw = new WithRawDefault();
    otherRaw.raw = new Raw("2");
    all.put("raw-value-in-a-default", otherRaw);
    all.put("bean-as-array", new AsArray(plain));
    all.put("model-enum", List.of(DeletionPropagation.ORPHAN));
    return all;
  }
}
