package dev.hygiene.fabric8;

import static dev.hygiene.fabric8.TestData.JSON;
import static dev.hygiene.fabric8.TestData.get;
import static dev.hygiene.fabric8.TestData.leaves;
import static dev.hygiene.fabric8.TestData.map;
import static dev.hygiene.fabric8.TestData.maps;
import static dev.hygiene.fabric8.TestData.merge;
import static dev.hygiene.fabric8.TestData.object;
import static dev.hygiene.fabric8.TestData.parse;
import static dev.hygiene.fabric8.TestData.strings;
import static dev.hygiene.fabric8.TestData.tree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Upgrades from objects that each release really stored. The fixtures are in the test resources,
 * one folder for each release, and {@code stored/README.md} there describes them. Users' clusters
 * hold such objects, so never edit a fixture's {@code stored} block to make this test pass.
 */
class StoredObjectsTest {
  private static final ControlPlane PLANE = ControlPlane.shared();

  private final RequestLog log = new RequestLog();
  private final KubernetesClient upstream = PLANE.newClient(log);
  private final UidTranslatingProxy proxy;
  private final KubernetesClient client;

  private Map<String, Object> fixture;
  private Map<String, Object> desired;

  StoredObjectsTest() throws IOException {
    proxy = new UidTranslatingProxy(upstream);
    client = proxy.client();
  }

  @BeforeAll
  static void installTheOwnersCrd() {
    PLANE.installCrd(object(parse(TestData.resource("stored/app-crd.yaml"))));
  }

  @AfterEach
  void close() {
    proxy.close();
    upstream.close();
  }

  static List<String> fixtures() throws IOException, URISyntaxException {
    Path folder = Path.of(StoredObjectsTest.class.getResource("stored").toURI());
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .map(folder::relativize)
          .filter(file -> file.getNameCount() == 2)
          .map(file -> file.getName(0) + "/" + file.getName(1))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("fixtures")
  void anUpgradeRollsNothingAndLaterEditsStillLand(String file) {
    fixture = parse(TestData.resource("stored/" + file));
    desired = map(fixture.get("desired"));
    client
        .resource(new NamespaceBuilder().withNewMetadata().withName(namespace()).and().build())
        .create();
    map(fixture.get("stored")).values().forEach(this::restore);

    Map<String, Object> before = storedNow();
    StoredObjectsOperator operator = startOperator();
    List<String> written = reconcile(operator);

    Map<String, Object> after = storedNow();
    assertThat(templates(after)).as("%s: pod templates", file).isEqualTo(templates(before));
    assertThat(withoutOurBookkeeping(after))
        .as("%s: all but the library's own labels and annotations", file)
        .containsExactlyEntriesOf(withoutOurBookkeeping(before));
    assertThat(written)
        .as("%s: upgradeWrites", file)
        .containsExactlyInAnyOrderElementsOf(strings(fixture.get("upgradeWrites")));
    assertLaterPassesWriteNothing(operator, file);

    List<Map<String, Object>> edits = maps(fixture.get("edits"));
    assertThat(edits).isNotEmpty();
    edits.forEach(edit -> checkEdit(file, edit));
  }

  private void checkEdit(String file, Map<String, Object> edit) {
    String label = file + ", after " + edit;
    desired = merge(desired, edit.get("desired"));
    for (String name : map(edit.get("patch")).keySet()) {
      Map<String, Object> patch = map(get(edit, "patch", name));
      patch(object(get(fixture, "stored", name)), patch.containsKey("status"), patch);
    }
    Map<String, Object> before = templates(storedNow());
    StoredObjectsOperator operator = startOperator();
    List<String> written = reconcile(operator);

    Map<String, Object> stored = storedNow();
    Map<String, Object> after = templates(stored);
    List<String> rolled =
        before.keySet().stream()
            .filter(name -> !Objects.equals(before.get(name), after.get(name)))
            .toList();
    assertThat(rolled).as("%s: rolls", label).isEqualTo(strings(edit.get("rolls")));
    assertThat(written).as("%s: writes", label).containsAll(strings(edit.get("writes")));
    assertThat(merge(stored, edit.get("then"))).as("%s: then", label).isEqualTo(stored);
    assertLaterPassesWriteNothing(operator, label);
  }

  private void assertLaterPassesWriteNothing(StoredObjectsOperator operator, String label) {
    assertThat(reconcile(operator)).as("%s: the second pass", label).isEmpty();
    assertThat(reconcile(startOperator())).as("%s: a pass after a restart", label).isEmpty();
  }

  // Stored receipts expire, so the operator's clock stays at the time when the fixture was saved.
  private StoredObjectsOperator startOperator() {
    Instant saved = Instant.parse((String) fixture.get("savedAt"));
    return new StoredObjectsOperator(client, map(fixture.get("operator")), () -> saved);
  }

  /** The writes of one pass, such as "PATCH deployments/web". */
  private List<String> reconcile(StoredObjectsOperator operator) {
    log.clear();
    operator.reconcile(namespace(), desired);
    return log.writes().stream()
        .map(write -> write.method() + " " + write.path().replaceFirst(".*/namespaces/[^/]+/", ""))
        .toList();
  }

  /** Stores an object as it was saved. Only its resourceVersion and creationTimestamp differ. */
  private void restore(Object saved) {
    Map<String, Object> fresh =
        merge(saved, parse("metadata: {uid: null, resourceVersion: null, managedFields: null}"));
    // The server counts the generation itself, so change the spec until it reaches the saved one.
    int changes = get(saved, "metadata", "generation") instanceof Integer count ? count - 1 : 0;
    HasMetadata object = object(changes == 0 ? fresh : merge(fresh, minReadySeconds(changes)));
    String uid = client.resource(object).create().getMetadata().getUid();
    proxy.translate((String) get(saved, "metadata", "uid"), uid);
    for (int left = changes - 1; left >= 0; left--) {
      patch(object, false, minReadySeconds(left));
    }
    if (!map(get(saved, "status")).isEmpty()) {
      patch(object, true, Map.of("status", get(saved, "status")));
    }
    Object managedFields = get(saved, "metadata", "managedFields");
    patch(object, false, Map.of("metadata", Map.of("managedFields", managedFields)));

    Object differing = parse("metadata: {resourceVersion: null, creationTimestamp: null}");
    assertThat(leaves(merge(tree(client.resource(object).get()), differing)))
        .as("the restored object")
        .containsAllEntriesOf(leaves(merge(saved, differing)));
  }

  private static Object minReadySeconds(int seconds) {
    return Map.of("spec", Map.of("minReadySeconds", seconds));
  }

  private void patch(HasMetadata object, boolean toStatus, Object patch) {
    PatchContext context = PatchContext.of(PatchType.JSON_MERGE);
    context.setFieldManager("someone-else");
    var resource = client.resource(object);
    (toStatus ? resource.subresource("status") : resource).patch(context, JSON.asJson(patch));
  }

  private String namespace() {
    return (String) get(fixture, "stored", "owner", "metadata", "namespace");
  }

  /** Those of the fixture's objects that exist, as the server has them now. */
  private Map<String, Object> storedNow() {
    Map<String, Object> objects = new HashMap<>(map(fixture.get("stored")));
    objects.replaceAll((name, saved) -> tree(client.resource(object(saved)).get()));
    objects.values().removeIf(Objects::isNull);
    return objects;
  }

  private static Map<String, Object> templates(Map<String, Object> objects) {
    Map<String, Object> templates = new HashMap<>(objects);
    templates.replaceAll((name, object) -> get(object, "spec", "template"));
    templates.values().removeIf(Objects::isNull);
    return templates;
  }

  /** Every value, and other managers' entries in managedFields, by path. */
  private static Map<String, String> withoutOurBookkeeping(Map<String, Object> objects) {
    Map<String, Object> kept = new HashMap<>(objects);
    kept.replaceAll(
        (name, object) -> {
          List<Map<String, Object>> others =
              maps(get(object, "metadata", "managedFields")).stream()
                  .filter(entry -> !entry.get("manager").equals(StoredObjectsOperator.MANAGER))
                  .toList();
          return merge(object, Map.of("metadata", Map.of("managedFields", others)));
        });
    Map<String, String> values = leaves(kept);
    String ours =
        "\\.\\w+\\.metadata\\.(resourceVersion|generation|\\w+\\.hygiene\\.dev/(?!pause).*)";
    values.keySet().removeIf(path -> path.matches(ours));
    // applyChildren adds this to the owner references that an operator used to make itself.
    values.keySet().removeIf(path -> path.endsWith(".blockOwnerDeletion"));
    return values;
  }
}
