package dev.hygiene.fabric8;

import dev.hygiene.core.drift.Change;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;

/**
 * The base class for tests on the real API server. It gives each test its own namespace, an
 * operator whose requests are recorded, and methods that write as other field managers.
 */
abstract class OnRealServer {
  static final String MANAGER = "my-operator";
  static final ControlPlane PLANE = ControlPlane.shared();

  final RequestLog log = new RequestLog();
  final Heard listener = new Heard();
  final AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
  final KubernetesClient admin;
  final KubernetesClient client;
  final String namespace;

  /** Builds objects in the test's namespace, as in {@code a.deployment()}. */
  final Fixtures a;

  final Hygiene hygiene;

  OnRealServer() {
    this(PLANE);
  }

  OnRealServer(ControlPlane plane) {
    admin = plane.client();
    client = plane.newClient(log);
    namespace = plane.newNamespace();
    a = new Fixtures(namespace);
    hygiene = restarted();
  }

  @AfterEach
  void closeClient() {
    client.close();
  }

  /** A builder for a freshly started operator, which remembers nothing of earlier calls. */
  final HygieneBuilder operator() {
    return Hygiene.builder(client, MANAGER).listener(listener).clock(now::get);
  }

  final Hygiene restarted() {
    return operator().build();
  }

  final void advanceClock(Duration time) {
    now.updateAndGet(instant -> instant.plus(time));
  }

  final <T extends HasMetadata> T live(T object) {
    return admin.resource(object).get();
  }

  /** The requests that the operator sends while the action runs. */
  final List<RequestLog.Request> sentBy(Runnable action) {
    log.clear();
    action.run();
    return log.requests();
  }

  final List<RequestLog.Request> writtenBy(Runnable action) {
    return sentBy(action).stream().filter(RequestLog.Request::isWrite).toList();
  }

  /** A forced server-side apply by another program. */
  final <T extends HasMetadata> T applyAs(String manager, T object) {
    return admin.resource(object).fieldManager(manager).forceConflicts().serverSideApply();
  }

  /** A create by another program, which then also owns every field that the server defaulted. */
  final <T extends HasMetadata> T createAs(String manager, T object) {
    admin.raw(
        Fixtures.collectionOf(object) + "?fieldManager=" + manager,
        "POST",
        admin.getKubernetesSerialization().asJson(object));
    return live(object);
  }

  /**
   * A patch by another program, given in YAML. It is a strategic merge patch for built-in kinds,
   * and a JSON merge patch for custom resources.
   */
  final <T extends HasMetadata> T patchAs(String manager, T object, String yaml) {
    return admin.resource(object).patch(context(manager, object), Fixtures.json(yaml));
  }

  final <T extends HasMetadata> T patchStatusAs(String manager, T object, String yaml) {
    return admin
        .resource(object)
        .subresource("status")
        .patch(context(manager, object), Fixtures.json("status: " + yaml));
  }

  final Deployment setImage(String manager, Deployment deployment, String image) {
    return patchAs(
        manager,
        deployment,
        "spec: {template: {spec: {containers: [{name: app, image: '%s'}]}}}".formatted(image));
  }

  final void delete(HasMetadata object) {
    admin.resource(object).delete();
  }

  /** The spec that the server would store if it created a new object from desired. */
  final Object specIfCreated(HasMetadata desired) {
    HasMetadata renamed = Fixtures.YAML.clone(desired);
    renamed.getMetadata().setName("twin");
    return specOf(admin.resource(renamed).dryRun().serverSideApply());
  }

  static Object specOf(HasMetadata object) {
    return Models.DEFAULT.tree(object).get("spec");
  }

  static List<String> paths(List<Change> changes) {
    return changes.stream().map(change -> change.path().toString()).toList();
  }

  static List<String> managersOf(HasMetadata object) {
    return object.getMetadata().getManagedFields().stream()
        .map(ManagedFieldsEntry::getManager)
        .toList();
  }

  private static PatchContext context(String manager, HasMetadata object) {
    PatchContext context =
        PatchContext.of(
            object.getApiVersion().contains("example")
                ? PatchType.JSON_MERGE
                : PatchType.STRATEGIC_MERGE);
    context.setFieldManager(manager);
    return context;
  }
}
