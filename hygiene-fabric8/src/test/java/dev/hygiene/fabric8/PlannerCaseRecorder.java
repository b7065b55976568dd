package dev.hygiene.fabric8;

import static dev.hygiene.fabric8.PlannerCase.MANAGER;
import static dev.hygiene.fabric8.TestData.JSON;
import static dev.hygiene.fabric8.TestData.get;
import static dev.hygiene.fabric8.TestData.leaves;
import static dev.hygiene.fabric8.TestData.map;
import static dev.hygiene.fabric8.TestData.merge;
import static dev.hygiene.fabric8.TestData.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.error.WriteRefusedException;
import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Records the cases of {@link PlannerCasesTest}, whose Javadoc gives the command. It edits the
 * source tree, so its name does not end in "Test", and Maven runs it only when asked to.
 *
 * <p>Each call is first planned by {@link PlannerAdapter}, with answers from the real server, and
 * then made through {@link Hygiene}. A case is saved only if:
 *
 * <ul>
 *   <li>{@code Hygiene} sent exactly the planned patches;
 *   <li>what happened on the server is the case's {@code result};
 *   <li>after an apply, a dry run of a plain apply of desired changes nothing but the case's {@code
 *       plainApplyWouldChange}. This catches a change that the planner missed.
 * </ul>
 */
class PlannerCaseRecorder {
  private static final Path FOLDER = Path.of("src/test/resources/dev/hygiene/fabric8/planner");
  private static final String RECORDED = "# Written by PlannerCaseRecorder from here on.\n";

  @TestFactory
  List<DynamicTest> record() throws IOException {
    ControlPlane plane = ControlPlane.shared();
    plane.installCrds(FOLDER.resolve("gadget-crd.yaml"));
    Map<String, Object> openApi = gadgetOpenApi(plane.client());
    Files.writeString(FOLDER.resolve("gadget-openapi.yaml"), RECORDED + TestData.print(openApi, 4));

    List<DynamicTest> tests = new ArrayList<>();
    for (String name : PlannerCase.FILES) {
      Path file = FOLDER.resolve(name + ".yaml");
      for (PlannerCase testCase : PlannerCase.parseAll(Files.readString(file))) {
        if ("all".equals(System.getProperty("record"))
            || !testCase.data().containsKey("recorded")) {
          tests.add(dynamicTest(testCase.name(), () -> record(plane, openApi, testCase, file)));
        }
      }
    }
    return tests;
  }

  private static void record(ControlPlane plane, Object openApi, PlannerCase testCase, Path file)
      throws IOException, InterruptedException {
    RequestLog log = new RequestLog();
    try (KubernetesClient client = plane.newClient(log)) {
      String recording = new Run(testCase, plane.client(), client, log, openApi).record();
      String written = testCase.text().replaceFirst("(?ms)^(" + RECORDED + "|recorded:).*", "");
      Files.writeString(
          file, Files.readString(file).replace(testCase.text(), written + RECORDED + recording));
    }
  }

  /** The server's OpenAPI document, cut down to the schema and the status endpoint of Gadget. */
  private static Map<String, Object> gadgetOpenApi(KubernetesClient admin) {
    String url = "/openapi/v3/apis/planner.example.com/v1";
    Object document =
        JSON.unmarshal(await().until(() -> admin.raw(url), Objects::nonNull), Map.class);
    String status = "/apis/planner.example.com/v1/namespaces/{namespace}/gadgets/{name}/status";
    String kind = "x-kubernetes-group-version-kind";
    String gadget = "com.example.planner.v1.Gadget";
    Object schema =
        merge(
            get(document, "components", "schemas", gadget),
            TestData.parse(
                "properties: {apiVersion: {description: null}, kind: {description: null}, metadata: {description: null}}"));
    Object endpoint = Map.of("get", Map.of(kind, get(document, "paths", status, "get", kind)));
    return merge(
        Map.of("paths", Map.of(status, endpoint)),
        Map.of("components", Map.of("schemas", Map.of(gadget, schema))));
  }

  /** One case on the real server. */
  private static final class Run {
    private final PlannerCase testCase;
    private final KubernetesClient admin;
    private final KubernetesClient client;
    private final RequestLog log;
    private final Object openApi;

    /** The case's object after each step so far. */
    private final List<Map<String, Object>> versions = new ArrayList<>();

    private final List<Map<String, Object>> calls = new ArrayList<>();
    private Instant now;
    private Hygiene hygiene;
    private PlannerAdapter planner;
    private Map<String, Object> decided;
    private String result;

    Run(
        PlannerCase testCase,
        KubernetesClient admin,
        KubernetesClient client,
        RequestLog log,
        Object openApi) {
      this.testCase = testCase;
      this.admin = admin;
      this.client = client;
      this.log = log;
      this.openApi = openApi;
    }

    /** Runs the steps, checks the last, and returns the recording as YAML. */
    String record() throws InterruptedException {
      admin
          .resource(
              new NamespaceBuilder().withNewMetadata().withName(testCase.namespace()).and().build())
          .create();
      restart();
      for (Map<String, Object> step : testCase.steps()) {
        now = Instant.now().plus(Duration.ofHours((Integer) step.getOrDefault("hoursLater", 0)));
        if (step.containsKey("restart")) {
          restart();
        } else if (step.containsKey("sleep")) {
          Thread.sleep(1000L * (Integer) step.get("sleep"));
        } else if (step.containsKey("by")) {
          writeAs((String) step.get("by"), step);
        } else {
          call(step);
        }
        versions.add(stored(Map.of()));
      }
      Map<String, Object> last = testCase.steps().get(versions.size() - 1);
      assertThat(result).as("the result of %s", decided).isEqualTo(testCase.data().get("result"));
      if (last.containsKey("apply") && !result.equals("refused")) {
        checkAgainstPlainApply(last);
      }
      if (decided.get("decision").equals("write")) {
        checkNextCalls(last);
      }
      return TestData.print(Map.of("recorded", calls), 3)
          + TestData.print(Map.of("expected", tree(decided)), 2);
    }

    private void restart() {
      HygieneBuilder builder =
          Hygiene.builder(client, MANAGER)
              .clock(() -> now)
              .adoptFrom(option("adoptFrom"))
              .adoptDesiredFrom(option("adoptDesiredFrom"))
              .leaveToOthers(option("leaveToOthers"))
              .ignoreOrder(option("ignoreOrder"))
              .shareList(option("shareList"))
              .exclusive(option("exclusive"));
      hygiene = (testCase.failsOnConflict() ? builder.failOnConflict() : builder).build();
      planner = new PlannerAdapter(testCase);
      calls.clear();
    }

    private String[] option(String method) {
      return testCase.option(method).toArray(String[]::new);
    }

    private void call(Map<String, Object> step) {
      Map<String, Object> before = stored(step);
      Map<String, Object> copy =
          step.get("copyFromStep") instanceof Integer number ? versions.get(number - 1) : before;
      Map<String, Object> cached = copy == null ? null : merge(copy, step.get("copyPatch"));
      Map<String, Object> call = new LinkedHashMap<>();
      call.put("now", now.toEpochMilli());
      call.put("live", cached);
      calls.add(call);
      List<Object> planned = new ArrayList<>();
      result = null;

      decided =
          planner.call(
              step,
              cached,
              now.toEpochMilli(),
              (question, request) -> {
                if (question.equals("schema")) {
                  return openApi;
                }
                if (question.equals("managedFields")) {
                  planned.add(request);
                } else if (question.equals("write")) {
                  planned.addAll((List<?>) request);
                  result = callHygiene(step, cached);
                }
                Object answer = answer(step, question, request);
                boolean relative =
                    answer != null && PlannerCase.RELATIVE_TO_LIVE.contains(question);
                call.put(question, relative ? TestData.diff(cached, answer) : answer);
                return answer;
              });
      if (result == null) {
        result = callHygiene(step, cached);
      }

      assertThat(log.writes().stream().map(write -> withoutVersion(write.body())).toList())
          .as("what Hygiene sent, against the plan")
          .isEqualTo(planned.stream().map(body -> withoutVersion(JSON.asJson(body))).toList());
    }

    // The resourceVersion in a second patch comes from the reply to the first.
    private static Map<String, String> withoutVersion(String json) {
      String masked = json.replaceAll("(resourceVersion\"(,\"value\")?:\")\\d+", "$1");
      return leaves(JSON.unmarshal("{\"body\":" + masked + "}", Map.class));
    }

    private Object answer(Map<String, Object> step, String question, Object request) {
      return switch (question) {
        case "read", "write" -> stored(step);
        case "inputs" -> stored(Map.of("kind", "ConfigMap"));
        case "dryRun", "managedFields" -> dryRun(step, request);
        case "pods" ->
            admin
                .pods()
                .inNamespace(testCase.namespace())
                .withLabelSelector((String) request)
                .list()
                .getItems()
                .stream()
                .map(pod -> merge(tree(pod), TestData.parse("metadata: {managedFields: null}")))
                .toList();
        default -> throw new IllegalArgumentException(question);
      };
    }

    /** Makes the call through the public API, and says what happened on the server. */
    private String callHygiene(Map<String, Object> step, Object cachedTree) {
      Map<String, Object> before = stored(step);
      log.clear();
      try {
        if (!send(step, testCase.object(cachedTree))) {
          return "gone";
        }
      } catch (WriteRefusedException e) {
        assertThat(stored(step)).as("the object after %s", e).isEqualTo(before);
        return "refused";
      }
      Map<String, Object> after = stored(step);
      if (before == null) {
        return after == null ? "not created" : "created";
      }
      if (before.equals(after)) {
        return log.writes().isEmpty() ? "quiet" : "unchanged";
      }
      return Objects.equals(get(before, "spec", "template"), get(after, "spec", "template"))
          ? "updated"
          : "rolled";
    }

    /** False if the object turned out to be gone. */
    private boolean send(Map<String, Object> step, HasMetadata cached) {
      if (step.containsKey("apply")) {
        HasMetadata desired = testCase.desired(step);
        RestartHash hash = testCase.hash(step);
        return (hash == null
                    ? hygiene.apply(desired, cached)
                    : hygiene.apply(desired, cached, hash))
                .outcome()
            != Outcome.GONE;
      }
      if (step.containsKey("applyStatus")) {
        return hygiene.applyStatus(cached, step.get("applyStatus")).outcome() != Outcome.GONE;
      }
      Optional<HasMetadata> edited;
      if (step.containsKey("labels")) {
        Map.Entry<String, Object> label = map(step.get("labels")).entrySet().iterator().next();
        edited =
            label.getValue() instanceof String value
                ? hygiene.addLabels(cached, Map.of(label.getKey(), value))
                : hygiene.removeLabels(cached, label.getKey());
      } else if (step.containsKey("addFinalizer")) {
        edited = hygiene.addFinalizer(cached, (String) step.get("addFinalizer"));
      } else {
        edited = hygiene.removeFinalizer(cached, (String) step.get("removeFinalizer"));
      }
      return edited.isPresent();
    }

    private void checkAgainstPlainApply(Map<String, Object> step) {
      Map<String, String> stored = leaves(stored(step));
      Map<String, String> applied = leaves(dryRun(step, testCase.desired(step)));
      List<String> allowed = TestData.strings(testCase.data().get("plainApplyWouldChange"));
      Set<String> changed = new TreeSet<>();
      Stream.concat(stored.keySet().stream(), applied.keySet().stream())
          .filter(path -> !Objects.equals(stored.get(path), applied.get(path)))
          .filter(
              path -> !path.matches("\\.metadata\\.(managedFields|generation).*|.*hygiene.dev/.*"))
          .map(path -> allowed.stream().filter(path::startsWith).findFirst().orElse(path))
          .forEach(changed::add);
      assertThat(changed).as("plainApplyWouldChange").containsExactlyInAnyOrderElementsOf(allowed);
    }

    private void checkNextCalls(Map<String, Object> step) {
      Map<String, Object> reply = stored(step);
      decided.putAll(PlannerCasesTest.repeatLastCall(testCase, planner, reply, now.toEpochMilli()));
      List<Map<String, Object>> recorded = List.copyOf(calls);
      for (String key : List.of("nextCall", "nextCallAfterRestart")) {
        callHygiene(step, reply);
        assertThat(stored(step)).as("the object after the %s", key).isEqualTo(reply);
        assertThat(log.requests().isEmpty())
            .as("whether the %s sent no request, with %s", key, decided)
            .isEqualTo(decided.get(key).equals("quiet"));
        restart();
      }
      calls.addAll(recorded);
    }

    private void writeAs(String manager, Map<String, Object> step) {
      HasMetadata object = testCase.desired(step);
      if (step.containsKey("create")) {
        String collection =
            "/%s/%s/namespaces/%s/%ss"
                .formatted(
                    object.getApiVersion().equals("v1") ? "api" : "apis",
                    object.getApiVersion(),
                    testCase.namespace(),
                    object.getKind().toLowerCase(Locale.ROOT));
        admin.raw(collection + "?fieldManager=" + manager, "POST", JSON.asJson(object));
      } else if (step.containsKey("apply")) {
        admin.resource(object).fieldManager(manager).forceConflicts().serverSideApply();
      } else if (step.containsKey("delete")) {
        admin.resource(object).delete();
      } else if (step.containsKey("startPod")) {
        startPod((String) step.get("startPod"), manager);
      } else if (step.containsKey("patchStatus")) {
        patchStatus(object, manager, step.get("patchStatus"));
      } else {
        admin.resource(object).patch(patchContext(object, manager), JSON.asJson(step.get("patch")));
      }
    }

    /** Creates a pod from the stored template, and reports that its container has just started. */
    private void startPod(String name, String manager) {
      String identity = "{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: %s}}";
      HasMetadata pod =
          TestData.object(
              merge(
                  get(stored(Map.of()), "spec", "template"),
                  TestData.parse(identity.formatted(name, testCase.namespace()))));
      admin.resource(pod).create();
      String status = "containerStatuses: [{name: app, state: {running: {startedAt: '%s'}}}]";
      patchStatus(
          pod, manager, TestData.parse(status.formatted(now.truncatedTo(ChronoUnit.SECONDS))));
    }

    private void patchStatus(HasMetadata object, String manager, Object status) {
      admin
          .resource(object)
          .subresource("status")
          .patch(patchContext(object, manager), JSON.asJson(Map.of("status", status)));
    }

    private static PatchContext patchContext(HasMetadata object, String manager) {
      boolean custom = object.getKind().equals("Gadget");
      PatchContext context =
          PatchContext.of(custom ? PatchType.JSON_MERGE : PatchType.STRATEGIC_MERGE);
      context.setFieldManager(manager);
      return context;
    }

    private Map<String, Object> dryRun(Map<String, Object> step, Object body) {
      boolean isApply = Trees.get(body, "kind") != null;
      PatchContext context =
          PatchContext.of(isApply ? PatchType.SERVER_SIDE_APPLY : PatchType.JSON_MERGE);
      context.setFieldManager(MANAGER);
      context.setForce(isApply ? true : null);
      context.setDryRun(List.of("All"));
      return tree(admin.resource(testCase.desired(step)).patch(context, JSON.asJson(body)));
    }

    private Map<String, Object> stored(Map<String, Object> step) {
      return tree(admin.resource(testCase.desired(step)).get());
    }
  }
}
