package dev.hygiene.fabric8.internal.hash;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.restart.NoRestart;
import dev.hygiene.fabric8.dto.CodeDefault;
import dev.hygiene.fabric8.dto.DefaultOmittingSerializer;
import dev.hygiene.fabric8.dto.Defaults;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The rules of docs/internals/dto-trees.md. Hashes are stored, so changing a tree restarts users'
 * pods.
 */
class RestartTreesTest {
  private static Object tree(Object value) {
    return RestartTrees.of(value, (model, tree) -> tree).format1();
  }

  private static void assertTree(Object value, String expected) {
    assertThat(tree(value)).isEqualTo(Json.read(expected.replace('\'', '"')));
  }

  record Old(String image) {}

  record New(
      String image,
      Boolean unset,
      @CodeDefault("3") Integer ours,
      @Required @Default("x") String crd,
      int zero) {}

  @Test
  void aClassThatGainsUnsetOrDefaultedFieldsHasTheSameTree() {
    assertThat(tree(new New("a", null, 3, "x", 0))).isEqualTo(tree(new Old("a")));
    assertTree(
        new New("", false, 0, "", 1), "{'image':'','unset':false,'ours':0,'crd':'','zero':1}");
  }

  @JsonInclude(JsonInclude.Include.ALWAYS)
  record Explicit(String image, String tag) {}

  @Test
  void aNullPropertyIsLeftOutEvenIfJacksonWritesIt() {
    assertTree(new Explicit("a", null), "{'image':'a'}");
    assertThat(DefaultOmittingSerializer.create().toTree(new Explicit("a", null)))
        .isEqualTo(Map.of("image", "a"));
  }

  record RejectsNull(String name, int port) {
    RejectsNull {
      requireNonNull(name);
    }
  }

  @Test
  void aPrimitivesZeroIsItsDefaultEvenWithoutAFreshInstance() {
    assertTree(new RejectsNull("a", 0), "{'name':'a'}");
  }

  record Broker(
      @NoRestart Integer replicas,
      @NoRestart(keys = "log.*") Map<String, Object> config,
      @NoRestart(keys = "x-*") @JsonAnyGetter @JsonAnySetter Map<String, Object> unknownFields) {}

  @Test
  void noRestartLeavesOutPropertiesAndKeys() {
    assertTree(
        new Broker(3, Map.of("log.level", "a", "logs", 1), Map.of("x-a", 1, "b", Map.of())),
        "{'config':{'logs':1},'b':{}}");
    assertTree(new Broker(null, Map.of("log.level", "a"), null), "{}");
  }

  record Sets(Set<Object> any, LinkedHashSet<String> ordered) {}

  @Test
  void setsAreSortedUnlessDeclaredAsOrdered() {
    Set<Object> any =
        new LinkedHashSet<>(
            List.of(new Old("b"), List.of(1), "b", "B", 10, 9.5, true, new Old("a")));
    assertTree(
        new Sets(any, new LinkedHashSet<>(List.of("b", "a"))),
        "{'any':[true,9.5,10,'B','b',[1],{'image':'a'},{'image':'b'}],'ordered':['b','a']}");
  }

  enum Level {
    @JsonProperty("low")
    LOW
  }

  @Test
  void scalarsAreTheSameOnEveryJdk() {
    assertTree(
        List.of(
            Double.parseDouble("2e23"),
            0.1f,
            1.0,
            new BigDecimal("1.50"),
            Double.NaN,
            new byte[] {1},
            Duration.ofSeconds(90),
            Map.of(Level.LOW, Level.LOW)),
        "[2e23,0.1,1,1.5,'NaN','AQ==','PT1M30S',{'low':'low'}]");
  }

  interface Auth {}

  record Anonymous() implements Auth {}

  record Mutual() implements Auth {}

  static class Constant {
    public final String version = "v1";

    public String getType() {
      return "constant";
    }
  }

  sealed interface Cache {}

  record Off() implements Cache {}

  record Senamed(Auth auth) {}

  @Test
  void differentClassesWithoutSettablePropertiesHaveDifferentTrees() {
    assertTree(new Senamed(new Anonymous()), "{'auth':{'@Anonymous':{}}}");
    assertTree(new Senamed(new Mutual()), "{'auth':{'@Mutual':{}}}");
    assertTree(new Off(), "{'@Off':{}}");
    assertTree(new Constant(), "{'version':'v1','type':'constant'}");
  }

  record Sized(@CodeDefault("1") Quantity cpu, ResourceRequirements resources) {}

  @Test
  void theModelFunctionRewritesEachOutermostModelAndItsDefault() {
    var resources = new ResourceRequirementsBuilder().addToLimits("cpu", new Quantity("2")).build();
    Object tree =
        RestartTrees.of(
                new Sized(new Quantity("1000m"), resources),
                (model, its) ->
                    model instanceof Quantity quantity
                        ? quantity.getNumericalAmount()
                        : List.of(its))
            .format1();

    assertThat(tree).isEqualTo(Map.of("resources", List.of(Map.of("limits", Map.of("cpu", "2")))));
  }

  static class Acronym {
    public String getURL() {
      return null;
    }
  }

  static class Lowercase extends Constant {
    public int getxCoord() {
      return 1;
    }
  }

  record Maybe(Optional<String> name) {}

  record Prefixed(@JsonUnwrapped(prefix = "a") Old inner) {}

  static class Hidden {
    String password = "hunter2";
  }

  static class Throwing {
    public String getName() {
      throw new IllegalStateException("hunter2");
    }
  }

  static Stream<Arguments> refused() {
    return Stream.of(
        Arguments.of(
            new Acronym(),
            "Acronym.getURL(): its property is \"url\" on fabric8 7 and \"URL\" on fabric8 8"),
        Arguments.of(new Lowercase(), "Put @JsonProperty(\"xCoord\") on the getter"),
        Arguments.of(new Maybe(Optional.empty()), "Maybe.name: fabric8 7 cannot write an Optional"),
        Arguments.of(Optional.of("hunter2"), "Use a nullable type"),
        Arguments.of(new Prefixed(null), "Prefixed.inner: fabric8 8 cannot write @JsonUnwrapped"),
        Arguments.of(new Hidden(), "Hidden: Jackson sees none of its fields"),
        Arguments.of(new Throwing(), "Throwing.name: its getter threw IllegalStateException"));
  }

  @ParameterizedTest
  @MethodSource("refused")
  void refusesAValueWithoutAStableTreeAndQuotesNoSecret(Object value, String message) {
    assertThatThrownBy(() -> tree(Map.of("hunter2", value)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  static class ExplicitlyNamed {
    @CodeDefault("a")
    private String url;

    @JsonProperty("url")
    public String getURL() {
      return url;
    }
  }

  record Components(int URL, int getxCoord) {}

  @Test
  void anExplicitNameOrARecordComponentIsNotRefused() {
    ExplicitlyNamed named = new ExplicitlyNamed();
    named.url = "a";
    assertTree(named, "{}");
    named.url = "b";
    assertTree(named, "{'url':'b'}");
    assertTree(new Components(1, 2), "{'URL':1,'getxCoord':2}");
  }

  static class MutableDefault {
    public StringBuilder text = new StringBuilder("a");
  }

  @Test
  void changingAFilledInDefaultDoesNotChangeTheDefaultThatTheHashUses() {
    MutableDefault unset = new MutableDefault();
    unset.text = null;
    MutableDefault filled = Defaults.fill(unset);
    filled.text.append("b");

    assertTree(filled, "{'text':'ab'}");
    assertTree(new MutableDefault(), "{}");
  }

  record Link(Link next) {}

  private static Link chain(int depth) {
    Link link = null;
    for (int i = 0; i < depth; i++) {
      link = new Link(link);
    }
    return link;
  }

  @Test
  void nestingIsLimitedTo500() {
    assertThat(Json.write(tree(chain(500)))).hasSize(499 * "{\"next\":}".length() + 2);
    assertThat(Json.write(DefaultOmittingSerializer.create().toTree(Defaults.fill(chain(500)))))
        .isEqualTo(Json.write(tree(chain(500))));
    for (int depth : new int[] {501, 100_000}) {
      assertThatThrownBy(() -> tree(chain(depth)))
          .hasMessageContainingAll("Link.next", "more than 500 deep");
    }
  }
}
