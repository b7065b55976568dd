package dev.hygiene.test.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.library.freeze.FreezingArchRule;
import dev.hygiene.test.HygieneRules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocatingFindingsTest {
  // The FreezingArchRule store that an earlier release (commit 91afb43) wrote for the program
  // below. Users have committed such stores, so these lines must keep matching.
  private static final String RELEASED_STORE =
      """
      acme.Base.port is an optional primitive, so an omitted field cannot be told from one that is spelled out, and writing the object back can change the user's document. Use the boxed type, or mark it @Required. (Base.java:0)
      acme.Operator.first() calls update() with a whole custom resource, which can add the class's defaults to the user's document and drop fields that it does not know. Patch only what is the operator's, as Hygiene.addFinalizer and Hygiene.applyStatus do. (Operator.java:4)
      acme.Operator.second() calls serverSideApply() under the field manager "fabric8", which all fabric8 programs share, so each one's apply removes the others' fields. Name your own with fieldManager(...), or use Hygiene.apply. (Operator.java:9)
      acme.Operator.second() calls update() with a whole custom resource, which can add the class's defaults to the user's document and drop fields that it does not know. Patch only what is the operator's, as Hygiene.addFinalizer and Hygiene.applyStatus do. (Operator.java:8)
      acme.Spec$Nested.bare is an optional primitive, so an omitted field cannot be told from one that is spelled out, and writing the object back can change the user's document. Use the boxed type, or mark it @Required. (Spec.java:0)
      acme.Spec$Nested.nulled is written as null when it is unset, which in a patch removes or resets the stored value. Use @JsonInclude(NON_NULL): its value is ALWAYS unless one is given. (Spec.java:0)
      acme.Spec$Route.path has a value in a new instance, so an omitted field cannot be told from one that is spelled out, and writing the object back can change the user's document. Leave it null, and give the default with @CodeDefault. (Spec.java:0)
      acme.Spec$Route.weight is an optional primitive, so an omitted field cannot be told from one that is spelled out, and writing the object back can change the user's document. Use the boxed type, or mark it @Required. (Spec.java:0)
      acme.Spec.bySetter has a value in a new instance, so an omitted field cannot be told from one that is spelled out, and writing the object back can change the user's document. Leave it null, and give the default with @CodeDefault. (Spec.java:0)
      acme.Spec.getURL() is "url" on fabric8 7 and "URL" on fabric8 8, so an upgrade loses the stored field and moves restart hashes. Put @JsonProperty with the CRD's name on the getter and the setter. (Spec.java:0)
      acme.Spec.inherited has a value in a new instance, so an omitted field cannot be told from one that is spelled out, and writing the object back can change the user's document. Leave it null, and give the default with @CodeDefault. (Spec.java:0)
      acme.Spec.initialised has a value in a new instance, so an omitted field cannot be told from one that is spelled out, and writing the object back can change the user's document. Leave it null, and give the default with @CodeDefault. (Spec.java:0)
      acme.Spec.lazy has a value in a new instance, so an omitted field cannot be told from one that is spelled out, and writing the object back can change the user's document. Leave it null, and give the default with @CodeDefault. (Spec.java:0)
      acme.Spec.mode has a value in a new instance, so an omitted field cannot be told from one that is spelled out, and writing the object back can change the user's document. Leave it null, and give the default with @CodeDefault. (Spec.java:0)
      acme.Spec.reassigned has a value in a new instance, so an omitted field cannot be told from one that is spelled out, and writing the object back can change the user's document. Leave it null, and give the default with @CodeDefault. (Spec.java:0)
      acme.Tunnel.spec has a value in a new instance, from an initialiser or initSpec(), so applying one, as JOSDK does to add a finalizer, can overwrite what the user wrote. Leave it null. (Tunnel.java:0)
      """;

  @TempDir Path directory;
  private Sources program;

  @BeforeEach
  void writeAProgramThatBreaksEveryRule() throws IOException {
    program =
        new Sources(directory)
            .add(
                "acme.Tunnel",
                """
                @Group("acme.dev") @Version("v1")
                public class Tunnel extends CustomResource<Spec, Void> {
                  protected Spec initSpec() { return new Spec(); }
                }
                """)
            .add(
                "acme.Base",
                """
                public abstract class Base {
                  public String inherited = "x";
                  public String reassigned;
                  private int port;
                  public int getPort() { return port; }
                }
                """)
            .add(
                "acme.Spec",
                """
                public class Spec extends Base {
                  Spec(String lazy) { this.lazy = lazy; }
                  public String initialised = "x";
                  public Mode mode = Mode.FAST;
                  private String lazy, bySetter;
                  public Spec() {
                    reassigned = "x";
                    setBySetter("x");
                  }
                  public String getLazy() { return lazy == null ? "x" : lazy; }
                  public String getBySetter() { return bySetter; }
                  public void setBySetter(String value) { bySetter = value; }
                  public String getURL() { return null; }
                  public Nested nested;
                  public Route route;
                  public static class Nested {
                    public int bare;
                    @JsonInclude private String nulled;
                    public String getNulled() { return nulled; }
                  }
                  public record Route(int weight, String path) {
                    public Route {
                      path = path == null ? "/" : path;
                    }
                  }
                  public enum Mode { FAST }
                }
                """)
            .add(
                "acme.Operator",
                """
                public enum Operator {
                  INSTANCE;
                  void first(KubernetesClient client, Tunnel tunnel) {
                    client.resource(tunnel).update();
                  }
                  void second(KubernetesClient client, List<Tunnel> tunnels) {
                    tunnels.forEach(tunnel ->
                        client.resource(tunnel).update());
                    client.resource(new Secret()).serverSideApply();
                  }
                }
                """);
  }

  @Test
  void eachFindingPointsToTheMostRelevantSourceLine() throws IOException {
    assertThat(locations(program.compile()))
        .containsExactlyInAnyOrder(
            "Tunnel.spec (Tunnel.java:3)",
            "Base.port (Base.java:5)",
            "Spec.inherited (Spec.java:2)",
            "Spec.initialised (Spec.java:3)",
            "Spec.mode (Spec.java:4)",
            "Spec.reassigned (Spec.java:7)",
            "Spec.bySetter (Spec.java:8)",
            "Spec.lazy (Spec.java:10)",
            "Spec.getURL() (Spec.java:13)",
            "Spec$Nested.bare (Spec.java:16)",
            "Spec$Nested.nulled (Spec.java:19)",
            "Spec$Route.weight (Spec.java:21)",
            "Spec$Route.path (Spec.java:23)",
            "Operator.first() (Operator.java:4)",
            "Operator.second() (Operator.java:8)",
            "Operator.second() (Operator.java:9)");
  }

  @Test
  void theReportAlsoGivesTheLineInASuperclass() throws IOException {
    Throwable failure =
        program.compile().with(classes -> catchThrowable(() -> HygieneRules.all().check(classes)));

    assertThat(failure.getMessage().lines())
        .filteredOn(line -> line.contains("inherited from"))
        .singleElement(STRING)
        .contains("Spec.inherited")
        .endsWith("(Spec.java:2), inherited from (Base.java:2)");
  }

  @Test
  void withoutDebugInformationAFindingHasAFileAndNoLine() throws IOException {
    assertThat(locations(program.compile("-g:none")))
        .hasSize(16)
        .allMatch(finding -> finding.endsWith(".java)"))
        .contains(
            "Spec$Nested.bare (Spec.java)",
            "Operator.first() (Operator.java)",
            "Operator.second() (Operator.java)");
  }

  @Test
  void aClassIsLocatedInASourceFileWithAnotherName() throws IOException {
    program.add("acme.Types", "\nclass Other extends CustomResource<Void, Void> { public int a; }");

    assertThat(locations(program.compile())).contains("Other.a (Types.java:2)");
  }

  @Test
  void violationsFrozenByAnEarlierReleaseStayFrozen() throws IOException {
    assertThat(newViolations(program.compile(), FreezingArchRule.freeze(HygieneRules.all())))
        .isEmpty();
    assertThat(directory.resolve("frozen")).hasContent(RELEASED_STORE);
  }

  @Test
  void ignoringLocationsKeepsViolationsFrozenInClassesWithoutLineNumbers() throws IOException {
    program.compile("-g:none");
    String location = " \\([^(]*\\)$";
    ArchRule rule =
        FreezingArchRule.freeze(HygieneRules.all())
            .associateViolationLinesVia(
                (a, b) -> a.replaceAll(location, "").equals(b.replaceAll(location, "")));

    assertThat(newViolations(program, rule)).isEmpty();
    assertThat(newViolations(program, FreezingArchRule.freeze(HygieneRules.all()))).hasSize(16);
  }

  private List<String> newViolations(Sources compiled, ArchRule frozen) throws IOException {
    Files.writeString(directory.resolve("frozen"), RELEASED_STORE);
    Files.writeString(
        directory.resolve("stored.rules"),
        "operators\\ should\\ follow\\ the\\ hygiene\\ rules=frozen");
    return compiled.with(
        classes ->
            ArchConfiguration.withThreadLocalScope(
                configuration -> {
                  configuration.setProperty("freeze.store.default.path", directory.toString());
                  return frozen.evaluate(classes).getFailureReport().getDetails();
                }));
  }

  private static List<String> locations(Sources compiled) throws IOException {
    return compiled.messages(HygieneRules.all()).stream()
        .map(message -> message.replaceAll("^acme\\.(\\S+) .* (\\S+)$", "$1 $2"))
        .toList();
  }
}
