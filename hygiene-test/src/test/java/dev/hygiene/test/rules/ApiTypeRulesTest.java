package dev.hygiene.test.rules;

import static dev.hygiene.test.HygieneRules.noInitialValues;
import static dev.hygiene.test.HygieneRules.noOptionalPrimitives;
import static dev.hygiene.test.HygieneRules.noSerializedNulls;
import static dev.hygiene.test.HygieneRules.noUnstableJsonNames;
import static dev.hygiene.test.rules.Verdicts.messages;
import static dev.hygiene.test.rules.Verdicts.places;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.hygiene.test.HygieneRules;
import dev.hygiene.test.rules.Verdicts.Resource;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ApiTypeRulesTest {
  private final KubernetesSerialization serialization = new KubernetesSerialization();

  record Primitive(boolean verify) {}

  record Boxed(
      Boolean verify,
      @Required int port,
      @JsonProperty(required = true) int id,
      @JsonIgnore int cached,
      PodTemplateSpec template) {}

  static class Rejected extends Resource<Primitive, Void> {}

  @Group("rules.hygiene.dev")
  @Version("v1")
  static class Accepted extends Resource<Boxed, Primitive> {}

  @Test
  void anOptionalPrimitiveIsRejectedButNotInStatusOrWhenRequired() {
    assertThat(messages(noOptionalPrimitives(), Rejected.class))
        .singleElement()
        .asString()
        .contains(
            "Primitive.verify",
            "can change the user's document",
            "boxed type",
            "(ApiTypeRulesTest.java:");
    assertThat(places(HygieneRules.all(), Accepted.class, Primitive.class)).isEmpty();
    assertThat(places(noOptionalPrimitives(), Accepted.class, Rejected.class))
        .containsExactly("Primitive.verify");
  }

  record InList(int a) {}

  record InArray(int b) {}

  record InBox(int c) {}

  record Box<T>(T content, Box<T> next) {}

  static class Parent<T> {
    public int d;
    public T inherited;
  }

  record InParent(int e) {}

  static class Child extends Parent<InParent> {
    private int internal;

    public boolean isComputed() {
      return internal++ > 0;
    }
  }

  @JsonSubTypes(@JsonSubTypes.Type(Listed.class))
  interface Storage {}

  record Listed(int f) implements Storage {}

  record Imported(int g) implements Storage {}

  sealed interface Choice permits Permitted {}

  record Permitted(int h) implements Choice {}

  record Scalar(@JsonValue int seconds) {}

  record Unrelated(int z) {}

  static class Deep extends Resource<Void, Void> {
    public Map<String, List<? extends InList>> lists;
    public InArray[][] arrays;
    public Box<InBox> box;
    public Child child;
    public Storage storage;
    public Choice choice;
    public Scalar scalar;
    public int topLevel;
  }

  @Test
  void typesAreFoundThroughGenericsArraysInheritanceAndSubtypes() {
    assertThat(places(noOptionalPrimitives(), Deep.class, Imported.class, Unrelated.class))
        .containsExactlyInAnyOrder(
            "InList.a",
            "InArray.b",
            "InBox.c",
            "Parent.d",
            "InParent.e",
            "Listed.f",
            "Imported.g",
            "Permitted.h",
            "Child.computed",
            "Deep.topLevel");
  }

  static class Initialised {
    public String address = "127.0.0.1";
    public List<String> hosts = new ArrayList<>();
    public Compact compact;
    private String protocol;

    public String getProtocol() {
      return protocol == null ? "http" : protocol;
    }

    public void setProtocol(String protocol) {
      this.protocol = protocol;
    }
  }

  record Compact(@Required String name, String kind, String path) {
    Compact {
      requireNonNull(name);
      kind = requireNonNullElse(kind, "Service");
    }
  }

  @Group("rules.hygiene.dev")
  @Version("v1")
  static class WithInitSpec extends Resource<Initialised, Void> {
    @Required public List<String> subjects = new ArrayList<>();

    @Override
    protected Initialised initSpec() {
      return new Initialised();
    }
  }

  @JsonTypeInfo(
      use = JsonTypeInfo.Id.NAME,
      include = JsonTypeInfo.As.EXISTING_PROPERTY,
      property = "type")
  static class Uninitialised {
    static final String CONSTANT = "x";
    public final String type = "plain";
    public String address;
    @Required public List<String> hosts = new ArrayList<>();
    @JsonIgnore public List<String> scratch = new ArrayList<>();
    @JsonAnyGetter @JsonAnySetter public Map<String, Object> unknown = new LinkedHashMap<>();
    public Open open;
  }

  record Open(String name, @JsonAnyGetter @JsonAnySetter Map<String, Object> unknownFields) {}

  @Group("rules.hygiene.dev")
  @Version("v1")
  static class WithInitStatus extends Resource<Uninitialised, Initialised> {
    public List<String> subjects;

    @Override
    protected Initialised initStatus() {
      return new Initialised();
    }
  }

  @Test
  void anInitialValueIsRejectedWhereverItIsSet() {
    assertThat(places(noInitialValues(), WithInitSpec.class))
        .containsExactlyInAnyOrder(
            "WithInitSpec.spec",
            "WithInitSpec.subjects",
            "Initialised.address",
            "Initialised.hosts",
            "Initialised.protocol",
            "Compact.kind");
    assertThat(places(HygieneRules.all(), WithInitStatus.class)).isEmpty();
  }

  @JsonInclude(content = JsonInclude.Include.NON_NULL)
  record Always(String written, @JsonInclude(JsonInclude.Include.NON_NULL) String omitted) {}

  record OneField(@JsonInclude(JsonInclude.Include.ALWAYS) String written, String omitted) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  record NonNull(String omitted) {}

  record Unannotated(String omitted) {}

  static class WritesNulls extends Resource<Always, OneField> {}

  static class OmitsNulls extends Resource<NonNull, Unannotated> {}

  @Test
  void nullsAreRejectedExactlyWhereFabric8WritesThem() {
    assertThat(places(noSerializedNulls(), WritesNulls.class))
        .containsExactlyInAnyOrder("Always.written", "OneField.written");
    assertThat(places(noSerializedNulls(), OmitsNulls.class)).isEmpty();

    var allNull =
        List.of(
            new Always(null, null),
            new OneField(null, null),
            new NonNull(null),
            new Unannotated(null));
    assertThat(serialization.asJson(allNull))
        .isEqualTo("[{\"written\":null},{\"written\":null},{},{}]");
  }

  static class Acronyms {
    public String getURL() {
      return null;
    }

    public String getxCoord() {
      return null;
    }
  }

  static class Named {
    @JsonProperty("yCoord")
    private String yCoord;

    @JsonProperty("url")
    public String getURL() {
      return null;
    }

    public String getyCoord() {
      return yCoord;
    }

    public String getBaseURL() {
      return null;
    }
  }

  record Components(String xCoord, Boolean disableDNSUpdates) {}

  static class Unstable extends Resource<Void, Acronyms> {}

  static class Stable extends Resource<Named, Components> {}

  @Test
  void aNameThatJackson3DerivesDifferentlyIsRejected() {
    assertThat(places(noUnstableJsonNames(), Unstable.class))
        .containsExactlyInAnyOrder("Acronyms.getURL()", "Acronyms.getxCoord()");
    assertThat(messages(noUnstableJsonNames(), Unstable.class).get(0))
        .contains("\"url\" on fabric8 7 and \"URL\" on fabric8 8");
    assertThat(places(noUnstableJsonNames(), Stable.class)).isEmpty();
  }
}
