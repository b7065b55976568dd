package dev.hygiene.fabric8;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.awaitility.Awaitility;

/**
 * The base class for tests of {@code applyChildren}. It creates an owner, which is a custom
 * resource.
 */
abstract class WithOwner extends OnRealServer {
  static final String API = Fixtures.newApi();
  static final String SCHEMALESS = "{type: object, x-kubernetes-preserve-unknown-fields: true}";
  static final String READS_CONFIG = "envFrom: [{configMapRef: {name: config}}]";

  static {
    PLANE.installCrd(Fixtures.gadgetCrd(API, SCHEMALESS, SCHEMALESS));
  }

  final GenericKubernetesResource owner = createAs("user", a.gadget(API, "{size: 1}"));

  /** Applies these children for the owner as it is currently stored. */
  final ChildrenResult reconcile(Hygiene operator, HasMetadata... children) {
    return operator.applyChildren(live(owner), List.of(children));
  }

  final ChildrenResult reconcile(HasMetadata... children) {
    return reconcile(hygiene, children);
  }

  final ChildrenResult reconcile(Hygiene operator, Children children) {
    return operator.applyChildren(live(owner), children);
  }

  final GenericKubernetesResource anotherOwner() {
    return createAs("user", named("two", a.gadget(API, "{}")));
  }

  static <T extends HasMetadata> T named(String name, T object) {
    object.getMetadata().setName(name);
    return object;
  }

  static <T extends HasMetadata> T controlledBy(HasMetadata owner, T object) {
    object.addOwnerReference(owner).setController(true);
    return object;
  }

  final Service service() {
    return a.of(Service.class, "{metadata: {name: web}, spec: {ports: [{port: 80}]}}");
  }

  final PersistentVolumeClaim claim() {
    return a.of(
        PersistentVolumeClaim.class,
        "{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}");
  }

  final Job job(String container) {
    return a.of(
        Job.class,
        "{metadata: {name: migrate}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, %s}]}}}}"
            .formatted(container));
  }

  /** Writes the status of a Job that has succeeded now. */
  final void complete(Job job) {
    patchStatusAs(
        "controller",
        job,
        "{succeeded: 1, startTime: '%s', completionTime: '%1$s', conditions: [{type: SuccessCriteriaMet, status: 'True'}, {type: Complete, status: 'True', lastTransitionTime: '%1$s'}]}"
            .formatted(now.get().truncatedTo(ChronoUnit.SECONDS)));
  }

  /** Writes the status of a Job that has failed now. */
  final void fail(Job job) {
    patchStatusAs(
        "controller",
        job,
        "{failed: 1, startTime: '%s', conditions: [{type: FailureTarget, status: 'True', reason: BackoffLimitExceeded}, {type: Failed, status: 'True', reason: BackoffLimitExceeded, lastTransitionTime: '%1$s'}]}"
            .formatted(now.get().truncatedTo(ChronoUnit.SECONDS)));
  }

  final ConfigMap invalidConfig() {
    return named("broken", a.config("{'not a key': x}"));
  }

  final void pauseRestarts(boolean paused) {
    patchAs(
        "user",
        owner,
        "metadata: {annotations: {%s: '%s'}}".formatted(RestartHash.PAUSE_ANNOTATION, paused));
  }

  final boolean exists(HasMetadata object) {
    HasMetadata stored = live(object);
    return stored != null && !stored.isMarkedForDeletion();
  }

  final String uidOf(HasMetadata object) {
    return live(object).getMetadata().getUid();
  }

  /** Whether the step changed the pod template of the Deployment. */
  final boolean rolls(Runnable step) {
    PodTemplateSpec before = live(a.deployment()).getSpec().getTemplate();
    step.run();
    return !before.equals(live(a.deployment()).getSpec().getTemplate());
  }

  /**
   * A client that may use these verbs on gadgets, ConfigMaps and Deployments, may update a gadget's
   * finalizers (which setting an owner reference needs), and has these extra RBAC rules.
   */
  final KubernetesClient restrictedTo(String verbs, String... rules) {
    return withRules(
        "{apiGroups: ['*'], resources: [gadgets, configmaps, deployments], verbs: %s}, {apiGroups: ['*'], resources: [gadgets/finalizers], verbs: [update]}, %s"
            .formatted(verbs, String.join(", ", rules)));
  }

  /** A client with only these RBAC rules. One of them must allow it to read the owner. */
  final KubernetesClient withRules(String rules) {
    applyAs(
        "admin", a.of(Role.class, "{metadata: {name: operator}, rules: [%s]}".formatted(rules)));
    applyAs(
        "admin",
        a.of(
            RoleBinding.class,
            "{metadata: {name: operator}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: operator}, subjects: [{kind: ServiceAccount, name: operator}]}"));
    KubernetesClient restricted =
        new KubernetesClientBuilder().withConfig(PLANE.configFor(namespace, "operator")).build();
    Awaitility.await().ignoreExceptions().until(() -> restricted.resource(owner).get() != null);
    return restricted;
  }

  /** A client whose matching requests fail as if the server were down. */
  static KubernetesClient clientThatFails(Predicate<HttpRequest> shouldFail) {
    return clientWith(
        request -> {
          if (shouldFail.test(request)) {
            throw new KubernetesClientException("The server is down.", 503, null);
          }
        });
  }

  /** A client that runs this before each request. */
  static KubernetesClient clientWith(Consumer<HttpRequest> before) {
    Interceptor interceptor =
        new Interceptor() {
          @Override
          public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
            before.accept(request);
          }
        };
    return new KubernetesClientBuilder()
        .withConfig(PLANE.config())
        .withHttpClientBuilderConsumer(http -> http.addOrReplaceInterceptor("test", interceptor))
        .build();
  }

  final void editOwner() {
    patchAs(
        "user", owner, "spec: {size: %d}".formatted(live(owner).getMetadata().getGeneration() + 1));
  }

  final List<String> ownersOf(HasMetadata object) {
    return live(object).getMetadata().getOwnerReferences().stream()
        .map(OwnerReference::getName)
        .toList();
  }

  /**
   * Deletes the owner with the Orphan policy, and then does the garbage collector's work: removes
   * the children's owner references and the owner's finalizer.
   */
  final void orphan(HasMetadata... children) {
    admin.resource(owner).withPropagationPolicy(DeletionPropagation.ORPHAN).delete();
    for (HasMetadata child : children) {
      patchAs("kube-controller-manager", child, "metadata: {ownerReferences: null}");
    }
    admin
        .resource(live(owner))
        .edit(
            terminating -> {
              terminating.removeFinalizer("orphan");
              return terminating;
            });
  }

  /** The method and the last two parts of the path of each request. */
  static List<String> methodsAndPaths(List<RequestLog.Request> requests) {
    return requests.stream()
        .map(
            request ->
                request.method() + " " + request.path().replaceFirst(".*/([^/]+/[^/]+)$", "$1"))
        .toList();
  }

  static List<Outcome> outcomes(ChildrenResult result) {
    return result.applied().stream().map(ApplyResult::outcome).toList();
  }
}
