package dev.hygiene.fabric8.dto;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.dto.Models.Claim;
import dev.hygiene.fabric8.dto.Models.Cluster;
import dev.hygiene.fabric8.dto.Models.Jbod;
import dev.hygiene.fabric8.dto.Models.Legacy;
import dev.hygiene.fabric8.dto.Models.Listener;
import dev.hygiene.fabric8.dto.Models.Mode;
import io.fabric8.generator.annotation.Default;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class FillingDefaultsTest {
  private final DefaultOmittingSerializer serializer = DefaultOmittingSerializer.create();

  @Test
  void fillsAtAnyDepthAndLeavesTheOriginalAlone() {
    String document =
        "{listeners: [{tls: false}], byName: {a: {}}, storage: {type: jbod, volumes: [{type: claim}]}}";
    Cluster written = serializer.read(document, Cluster.class);
    Cluster effective = Defaults.fill(written);

    assertThat(effective.mode()).isEqualTo(Mode.SAFE);
    assertThat(effective.listeners()).containsExactly(new Listener(null, 9092, false));
    assertThat(effective.byName()).containsEntry("a", new Listener(null, 9092, true));
    assertThat(effective.storage())
        .isEqualTo(new Jbod(List.of(new Claim(null, new Quantity("10Gi"), null))));
    assertThat(effective.proxy().proxyPort).isEqualTo(8080);
    assertThat(effective.plain()).isNull();
    assertThat(written).isEqualTo(serializer.read(document, Cluster.class));
  }

  @Test
  void copiesShareNothingWithTheOriginalOrWithEachOther() {
    Cluster written = serializer.read("{config: {a: [1]}, storage: {type: claim}}", Cluster.class);
    Cluster first = Defaults.fill(written);
    first.zones().add("b");
    ((Claim) first.storage()).size().setAmount("1");
    first.proxy().hosts.add("c");
    Trees.list(first.config().get("a")).clear();

    Cluster second = Defaults.fill(written);
    assertThat(((Claim) second.storage()).size()).hasToString("10Gi");
    assertThat(second.zones()).containsExactly("a");
    assertThat(second.proxy().hosts).isEmpty();
    assertThat(second.config()).containsEntry("a", List.of(1));
  }

  @Test
  void aNullFieldIsFilledWithItsInitialiser() {
    Legacy legacy = new Legacy();
    legacy.proxyAddress = null;
    assertThat(Defaults.fill(legacy).proxyAddress).isEqualTo("127.0.0.1");
  }

  static class Base<T> {
    private T inner;
    private Integer timeout;

    public T getInner() {
      return inner;
    }

    public void setInner(T inner) {
      this.inner = inner;
    }

    @Default("30")
    public Integer getTimeout() {
      return timeout;
    }
  }

  static class Bean extends Base<Listener> {
    @JsonIgnore public Thread notJson;
    public Listener[] array;
    public TreeMap<String, Listener> sorted;
  }

  @Test
  void fillsInheritedAndGenericPropertiesAndKeepsIgnoredFields() {
    Listener empty = new Listener(null, null, null);
    Listener full = new Listener(null, 9092, true);
    Bean bean = new Bean();
    bean.setInner(empty);
    bean.notJson = Thread.currentThread();
    bean.array = new Listener[] {empty};
    bean.sorted = new TreeMap<>(Comparator.reverseOrder());
    bean.sorted.putAll(Map.of("a", empty, "b", empty));

    Bean filled = Defaults.fill(bean);
    assertThat(filled.getInner()).isEqualTo(full);
    assertThat(filled.getTimeout()).isEqualTo(30);
    assertThat(filled.notJson).isSameAs(bean.notJson);
    assertThat(filled.array).containsExactly(full);
    assertThat(filled.sorted.firstEntry()).isEqualTo(Map.entry("b", full));
    assertThat(bean.getTimeout()).isNull();
    assertThat(Defaults.fill(List.of(empty))).containsExactly(full);
  }

  static final class Immutable {
    private final String name;

    @CodeDefault("3")
    private final Integer replicas;

    @JsonCreator
    Immutable(@JsonProperty("name") String name, @JsonProperty("replicas") Integer replicas) {
      this.name = requireNonNull(name);
      this.replicas = replicas;
    }

    public String getName() {
      return name;
    }

    public Integer getReplicas() {
      return replicas;
    }
  }

  @Test
  void fillsAnImmutableClassWhoseConstructorRejectsNull() {
    Immutable filled = Defaults.fill(new Immutable("a", null));
    assertThat(filled.getName()).isEqualTo("a");
    assertThat(filled.getReplicas()).isEqualTo(3);
  }

  @Group("dto.test")
  @Version("v1")
  static class Broker extends CustomResource<Listener, Void> {}

  @Test
  void fillsAWholeResource() {
    Broker broker =
        serializer.read("{metadata: {name: a, labels: {b: c}}, spec: {}}", Broker.class);
    Broker filled = Defaults.fill(broker);

    assertThat(filled.getSpec().port()).isEqualTo(9092);
    assertThat(filled.getMetadata())
        .isEqualTo(broker.getMetadata())
        .isNotSameAs(broker.getMetadata());
  }

  record Text(
      @CodeDefault("a: 1.10") String ours,
      @Default("'1.10'") String quoted,
      @Default("") String empty) {}

  @Test
  void aCodeDefaultForTextIsTakenLiterallyAndACrdDefaultAsYaml() {
    assertThat(Defaults.fill(new Text(null, null, null)))
        .isEqualTo(new Text("a: 1.10", "1.10", ""));
  }

  record Word(@CodeDefault("many") Integer value) {}

  record Fraction(@CodeDefault("1.5") Long value) {}

  record Truth(@Default("5") Boolean value) {}

  record Constant(@CodeDefault("0") Mode value) {}

  record Misspelt(@CodeDefault("{prot: 1}") Listener value) {}

  record Primitive(@CodeDefault("5") int value) {}

  record Twice(@CodeDefault("5") @Default("5") Integer value) {}

  record Endless(@CodeDefault("{}") Endless value) {}

  static class Loop {
    public List<Object> value = new ArrayList<>();
  }

  static Stream<Arguments> refused() {
    Loop loop = new Loop();
    loop.value.add(Map.of("secret", loop));
    return Stream.of(
        Arguments.of(new Word(1), "does not fit the type Integer"),
        Arguments.of(new Fraction(null), "does not fit the type Long"),
        Arguments.of(new Truth(null), "@Default does not fit"),
        Arguments.of(new Constant(null), "does not fit the type Mode"),
        Arguments.of(new Misspelt(null), "does not fit the type Listener"),
        Arguments.of(new Primitive(0), "Use a boxed type"),
        Arguments.of(new Twice(null), "Keep one"),
        Arguments.of(loop, "Break the cycle"));
  }

  @ParameterizedTest
  @MethodSource("refused")
  void theErrorForBadInputNamesTheClassAndTheField(Object dto, String cause) {
    for (Runnable call :
        List.<Runnable>of(() -> Defaults.fill(dto), () -> serializer.toJson(dto))) {
      assertThatThrownBy(call::run)
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContainingAll(dto.getClass().getSimpleName() + ".value", cause)
          .hasMessageNotContaining("secret");
    }
  }

  @Test
  void aDefaultThatContainsItselfIsRefused() {
    assertThatThrownBy(() -> Defaults.fill(new Endless(null)))
        .hasMessageContainingAll("Endless.value", "a default contains itself");
  }
}
