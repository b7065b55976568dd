package dev.hygiene.fabric8.internal.beans;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.hygiene.core.internal.schema.DefaultRule;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.fabric8.dto.CodeDefault;
import io.fabric8.generator.annotation.Default;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DeclaredShapesTest {
  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
  static class Polymorphic {
    public Quantity size;
  }

  static class Spec {
    @JsonProperty("max-size")
    public Quantity maxSize;

    @Default("3")
    public Integer replicas;

    @Default("")
    public String blank;

    @Default("many")
    public Integer broken;

    @CodeDefault("a")
    public String ours;

    public String initialised = "a";
    public List<Spec> children;
    public Map<String, Quantity> quotas;
    public Map<String, Object> config;
    public Container sidecar;
    public Polymorphic storage;
  }

  @Group("dto.test")
  @Version("v1")
  static class Thing extends CustomResource<Spec, Void> {}

  private final Shape spec = DeclaredShapes.of(Thing.class).field("spec").shape();

  @Test
  void quantitiesInACustomResourceAreComparedAsSent() {
    assertThat(
            List.of(
                spec.field("max-size"), spec.field("children").shape().item().field("max-size")))
        .containsOnly(Shape.Field.AS_SENT);
  }

  @Test
  void onlyDefaultsThatGoIntoTheCrdArePartOfTheShape() {
    assertThat(spec.field("replicas").defaults()).containsExactly(DefaultRule.always(3));
    for (String name : List.of("blank", "broken", "ours", "initialised")) {
      assertThat(spec.field(name).defaults()).as(name).isEmpty();
    }
    assertThat(spec.field("sidecar").shape().field("terminationMessagePath").defaults()).isEmpty();
  }

  @Test
  void zeroValuesAreKeptEvenInEmbeddedBuiltInTypes() {
    assertThat(spec.field("children").dropsZero()).isFalse();
    assertThat(spec.field("sidecar").shape().field("args").dropsZero()).isFalse();
  }

  static class Conflicting {
    @JsonProperty("a")
    public int one;

    @JsonProperty("a")
    public int other;
  }

  @Test
  void polymorphicFreeFormAndUnwritableTypesHaveAnUnknownShape() {
    assertThat(
            List.of(
                spec.field("storage").shape(),
                spec.field("config").shape(),
                spec.field("absent").shape(),
                DeclaredShapes.of(Conflicting.class)))
        .containsOnly(Shape.UNKNOWN);
  }
}
