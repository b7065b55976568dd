package dev.hygiene.test.rules;

import static dev.hygiene.test.HygieneRules.all;
import static dev.hygiene.test.HygieneRules.harmfulOnly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.tngtech.archunit.lang.ArchRule;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HarmfulFindingsTest {
  private static final List<String> IN_A_NEW_INSTANCE = List.of("Tunnel.spec", "Spec.port");
  private static final List<String> EVERY_FINDING = List.of("Tunnel.spec", "Spec.port", "Extra.on");
  private static final String CLEANUP =
      "public DeleteControl cleanup(Tunnel t, Context<Tunnel> c) { return null; }";

  private Sources program;

  @BeforeEach
  void writeTheApi(@TempDir Path directory) throws IOException {
    program =
        new Sources(directory)
            .add(
                "acme.Tunnel",
                """
                @Group("acme.dev") @Version("v1")
                public class Tunnel extends CustomResource<Spec, Void> {
                  public Extra extra;
                  protected Spec initSpec() { return new Spec(); }
                }
                """)
            .add("acme.Spec", "public class Spec { public Integer port = 80; }")
            .add("acme.Extra", "public record Extra(boolean on) {}")
            // Stand-ins for modules that this one does not depend on.
            .add(
                "dev.hygiene.josdk.JosdkHygiene",
                """
                public class JosdkHygiene {
                  public static <T> T eventSources(EventSourceContext<?> context, Object kinds) { return null; }
                  public static <T> T eventSource(EventSourceContext<?> context) { return null; }
                }
                """)
            .add(
                "dev.hygiene.fabric8.Hygiene",
                """
                public interface Hygiene {
                  <T extends HasMetadata> T apply(T desired);
                  <T extends HasMetadata> T applyIfAbsent(T desired, Object hash);
                  <T extends HasMetadata> T applyIfUnchanged(T desired, T live, Object hash);
                  Object applyChildren(HasMetadata owner, List<? extends HasMetadata> children);
                  <T extends HasMetadata> T applyStatus(T live, Object status);
                }
                """)
            .add(
                "library.Helper",
                "public class Helper { public static void save(HasMetadata o) {} }");
  }

  @Test
  void findingsAreHarmlessInAnOperatorThatWritesOnlyStatusAndChildren() throws IOException {
    reconciler(
        """
        client.resource(tunnel).updateStatus();
        client.resource(tunnel).subresource("status").patch();
        client.resource(new Secret()).create();
        client.configMaps().withName("a").edit(map -> map);
        hygiene.apply(new Secret());
        hygiene.applyIfAbsent(new Secret(), null);
        hygiene.applyChildren(tunnel, List.of(new Secret()));
        hygiene.applyStatus(tunnel, null);
        UpdateControl.patchStatus(tunnel);
        ErrorStatusUpdateControl.patchStatus(tunnel);
        """);
    program.add(
        "acme.Child", "class Child extends CRUDKubernetesDependentResource<Secret, Tunnel> {}");

    assertThat(harmful()).isEmpty();
    assertThat(places(all())).containsExactlyInAnyOrderElementsOf(EVERY_FINDING);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UpdateControl.patchResource(tunnel);",
        "Optional.of(tunnel).map(UpdateControl::patchResourceAndStatus);",
        "client.resource(tunnel).fieldManager(\"ours\").serverSideApply();",
        "client.resources(Tunnel.class).withName(\"a\").edit(same -> same);",
        "client.resource(any).patch();",
        "client.resource(any == null ? new Secret() : any).patch();",
        "client.resource(List.of(new Secret(), any).get(1)).patch();",
        "Map<Secret, HasMetadata> map = null; client.resource(map.get(null)).patch();",
        "var r = client.resource(tunnel); (any == null ? r : r.subresource(\"status\")).patch();",
        "client.resource(new GenericKubernetesResource()).create();",
        "PrimaryUpdateAndCacheUtils.addFinalizerWithSSA(context, tunnel, \"ours\");",
        "hygiene.apply(tunnel);",
        "hygiene.applyIfAbsent(tunnel, null);",
        "hygiene.applyIfUnchanged(tunnel, tunnel, null);",
        "hygiene.applyChildren(new Secret(), List.of(tunnel));",
        "hygiene.applyChildren(tunnel, List.of(new Tunnel()));",
        "library.Helper.save(tunnel);"
      })
  void whateverMayWriteTheResourceMakesItsFindingsHarmful(String write) throws IOException {
    reconciler(write);

    assertThat(harmful()).containsAll(EVERY_FINDING);
  }

  @Test
  void aDependentResourceWritesItsKind() throws IOException {
    reconciler("");
    program.add(
        "acme.Child",
        """
        abstract class Parent<R extends HasMetadata> extends CRUDKubernetesDependentResource<R, Secret> {}
        class Child extends Parent<Tunnel> {}
        """);

    assertThat(harmful()).containsAll(EVERY_FINDING);
  }

  @Test
  void everyFindingIsHarmfulIfNoControllerOfItsKindIsImported() throws IOException {
    assertThat(harmful()).containsAll(EVERY_FINDING);

    program.add(
        "acme.Main",
        "class Main { Main(KubernetesClient c) { c.resources(Tunnel.class).inform(); } }");
    assertThat(harmful()).isEmpty();
  }

  @Test
  void aDependentResourceThatWasNotImportedMakesEveryFindingHarmful() throws IOException {
    reconciler("");
    program
        .add(
            "library.Child",
            "public class Child extends CRUDKubernetesDependentResource<Secret, Secret> {}")
        .add(
            "acme.Flow",
            "@Workflow(dependents = @Dependent(type = library.Child.class)) class Flow {}");

    assertThat(harmful()).containsAll(EVERY_FINDING);
  }

  @Test
  void aTypeSharedByTwoKindsIsHarmfulIfEitherIsWritten() throws IOException {
    program.add("acme.Other", "class Other extends CustomResource<Extra, Void> {}");
    reconciler("client.resource(new Other()).create();");

    assertThat(harmful()).containsExactly("Extra.on");
  }

  @Test
  void onlyNullsInStatusAndUnstableNamesAreHarmfulWithoutAWrite() throws IOException {
    program.add(
        "acme.Other",
        """
        class Other extends CustomResource<OtherSpec, State> {
          Other(KubernetesClient c) { c.resources(Other.class).inform(); }
        }
        record State(@JsonInclude String phase, Extra alsoInASpec) {}
        class OtherSpec {
          @JsonInclude public String size;
          @JsonInclude(JsonInclude.Include.NON_NULL) public String getURL() { return null; }
        }
        """);
    reconciler("");

    assertThat(harmful()).containsExactlyInAnyOrder("State.phase", "OtherSpec.getURL()");
    assertThat(places(all())).contains("OtherSpec.size");
  }

  @Test
  void aFinalizerMakesTheValuesOfANewInstanceHarmful() throws IOException {
    reconciler("", ", Cleaner<Tunnel>", CLEANUP);

    assertThat(harmful()).containsExactlyInAnyOrderElementsOf(IN_A_NEW_INSTANCE);
  }

  @Test
  void aDependentThatDeletesNeedsAFinalizerToo() throws IOException {
    reconciler("");
    program.add(
        "acme.Child", "class Child extends CRUDNoGCKubernetesDependentResource<Secret, Tunnel> {}");

    assertThat(harmful()).containsExactlyInAnyOrderElementsOf(IN_A_NEW_INSTANCE);
  }

  @Test
  void theHygieneEventSourceMakesAFinalizerHarmlessUnlessASubclassDropsIt() throws IOException {
    reconciler(
        "",
        ", Cleaner<Tunnel>",
        CLEANUP
            + """
            public List prepareEventSources(EventSourceContext<Tunnel> context) {
              return Collections.singletonList(dev.hygiene.josdk.JosdkHygiene.eventSource(context));
            }
            """);
    program.add("acme.InheritingOperator", "class InheritingOperator extends Operator {}");
    assertThat(harmful()).isEmpty();

    program.add(
        "acme.OverridingOperator",
        """
        class OverridingOperator extends Operator {
          public List prepareEventSources(EventSourceContext<Tunnel> context) { return List.of(); }
        }
        """);
    assertThat(harmful()).containsExactlyInAnyOrderElementsOf(IN_A_NEW_INSTANCE);
  }

  @Test
  void theEventSourcesOfApplyChildrenMakeAFinalizerHarmlessToo() throws IOException {
    reconciler(
        "",
        ", Cleaner<Tunnel>",
        CLEANUP
            + """
        public List prepareEventSources(EventSourceContext<Tunnel> context) {
          return dev.hygiene.josdk.JosdkHygiene.eventSources(context, List.of());
        }
        """);
    assertThat(harmful()).isEmpty();
  }

  @Test
  void anEventSourceFromAHelperThatSeveralControllersShareCountsToo() throws IOException {
    program.add(
        "acme.Setup",
        """
        class Setup {
          static List of(EventSourceContext<?> context) {
            return dev.hygiene.josdk.JosdkHygiene.eventSources(context, null);
          }
        }
        """);
    reconciler(
        "",
        ", Cleaner<Tunnel>",
        CLEANUP
            + "public List prepareEventSources(EventSourceContext<Tunnel> c) { return Setup.of(c); }");
    assertThat(harmful()).isEmpty();
  }

  @Test
  void theReportPrefersAWriteOfTheSameKindToOneOfAnUnknownKind() throws IOException {
    reconciler("client.resource(any).create(); client.resource(tunnel).patch();");

    Throwable failure =
        program.compile().with(classes -> catchThrowable(() -> all().check(classes)));

    assertThat(failure).hasMessageContaining("calls patch()").hasMessageNotContaining("create()");
  }

  @Test
  void theReportSaysWhichFindingsAreHarmfulAndWhy() throws IOException {
    program.add("acme.Other", "class Other extends CustomResource<Extra, Void> {}");
    reconciler("client.resource(new Other()).create();");

    Throwable failure =
        program
            .compile()
            .with(classes -> catchThrowable(() -> all().as("ours").because("so").check(classes)));

    assertThat(failure.getMessage().replaceAll("(?m)^(  \\S+) .*", "$1"))
        .endsWith(
            """
            Rule 'ours, because so' was violated (3 times): 1 harmful, 2 harmless

            Harmful: acme.Operator.reconcile() calls create() (Operator.java:4), which may write the kind Other.
              acme.Extra.on

            Harmless for now: no imported code writes these parts of the kind Tunnel.
              acme.Spec.port
              acme.Tunnel.spec\
            """);
  }

  private void reconciler(String body) throws IOException {
    reconciler(body, "", "");
  }

  private void reconciler(String body, String interfaces, String members) throws IOException {
    program.add(
        "acme.Operator",
        """
        class Operator implements Reconciler<Tunnel> %s {
          KubernetesClient client; dev.hygiene.fabric8.Hygiene hygiene; HasMetadata any;
          public UpdateControl<Tunnel> reconcile(Tunnel tunnel, Context<Tunnel> context) {
            %s
            return null;
          }
          %s
        }
        """
            .formatted(interfaces, body, members));
  }

  private List<String> harmful() throws IOException {
    program.compile();
    return places(harmfulOnly());
  }

  private List<String> places(ArchRule rule) throws IOException {
    return program.messages(rule).stream()
        .map(message -> message.substring("acme.".length(), message.indexOf(' ')))
        .toList();
  }
}
