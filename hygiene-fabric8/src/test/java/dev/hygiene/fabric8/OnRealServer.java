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
 * Gives each test a namespace on the real server, an operator whose requests are counted, and other
 * writers.
 */
abstract class OnRealServer {
  static final String MANAGER = "my-operator";
  static final ControlPlane PLANE = ControlPlane.shared();

  final RequestLog log = new RequestLog();
  final Heard heard = new Heard();
  final AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
  final KubernetesClient admin;
  final KubernetesClient client;
  final String namespace;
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

  /** The operator as it is after a start: with nothing remembered. */
  final HygieneBuilder operator() {
    return Hygiene.builder(client, MANAGER).listener(heard).clock(now::get);
  }

  final Hygiene restarted() {
    return operator().build();
  }

  final void pass(Duration time) {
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

  /** A create by another program, which then owns every server default too. */
  final <T extends HasMetadata> T createAs(String manager, T object) {
    admin.raw(
        Fixtures.collectionOf(object) + "?fieldManager=" + manager,
        "POST",
        admin.getKubernetesSerialization().asJson(object));
    return live(object);
  }

  /**
   * A patch by another program, given in YAML: strategic for built-in kinds, else a merge patch.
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

  /** The spec that the server gives a new object that is made from desired. */
  final Object specIfCreated(HasMetadata desired) {
    HasMetadata twin = Fixtures.YAML.clone(desired);
    twin.getMetadata().setName("twin");
    return specOf(admin.resource(twin).dryRun().serverSideApply());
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
