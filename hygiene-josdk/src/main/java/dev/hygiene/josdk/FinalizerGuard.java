package dev.hygiene.josdk;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.http.StandardHttpClient;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.javaoperatorsdk.operator.OperatorException;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.Cache;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Stops the SDK's finalizer write from overwriting the user's spec.
 *
 * <p>To add its finalizer, the SDK force-applies a new instance of the resource class, including
 * whatever its field initialisers set. For example, if the spec class declares {@code int replicas
 * = 1} and the user wrote 3, that write resets it to 1. The SDK has no hook for this, and its only
 * switch also changes every other patch of a primary.
 *
 * <p>So this HTTP interceptor recognizes that one request, and removes everything but the name and
 * the finalizer from its body. It adds the primary's uid, and sends it under a separate field
 * manager.
 */
final class FinalizerGuard<P extends HasMetadata> implements Interceptor {
  private static final String APPLY = PatchType.SERVER_SIDE_APPLY.getContentType();

  private final Class<P> type;
  private final String finalizer;
  private final String manager;
  private final Cache<P> primaries;
  private final KubernetesClient client;
  private final KubernetesSerialization serialization;
  private final @Nullable Consumer<P> onDryRun;

  private FinalizerGuard(EventSourceContext<P> controller, @Nullable Consumer<P> onDryRun) {
    this.type = controller.getPrimaryResourceClass();
    this.finalizer = controller.getControllerConfiguration().getFinalizerName();
    this.manager = "fieldManager=" + controller.getControllerConfiguration().fieldManager();
    this.primaries = controller.getPrimaryCache();
    this.client = controller.getClient();
    this.serialization = client.getKubernetesSerialization();
    this.onDryRun = onDryRun;
  }

  /**
   * Installs the interceptor on a controller's client.
   *
   * @param onDryRun null except in a preview, where the write becomes a dry run and this is called
   *     with the cached primary
   * @throws OperatorException if the resource class has initial values and the client cannot be
   *     intercepted
   */
  static <P extends HasMetadata> void install(
      EventSourceContext<P> controller, @Nullable Consumer<P> onDryRun) {
    var configuration = controller.getControllerConfiguration();
    if (!configuration.getConfigurationService().useSSAToPatchPrimaryResource()) {
      return;
    }
    var guard = new FinalizerGuard<>(controller, onDryRun);
    try {
      intercept(
          controller.getClient().getHttpClient(), "finalizer of " + configuration.getName(), guard);
    } catch (ReflectiveOperationException | IllegalArgumentException unknownClient) {
      if (!guard.initialValues().isEmpty()) {
        throw new OperatorException(
            "Controller %s: the SDK's finalizer write would put the initial values of %s over the user's own, and cannot be guarded on this HTTP client. Set withUseSSAToPatchPrimaryResource(false), which on Quarkus is quarkus.operator-sdk.enable-ssa=false."
                .formatted(configuration.getName(), guard.type.getName()),
            unknownClient);
      }
    }
  }

  // This uses reflection, because fabric8 can add an interceptor only to a new client, and the
  // controller already has its client.
  private static synchronized void intercept(HttpClient client, String name, Interceptor guard)
      throws ReflectiveOperationException {
    Field settings = StandardHttpClient.class.getDeclaredField("builder");
    settings.setAccessible(true);
    settings.set(client, client.newBuilder().addOrReplaceInterceptor(name, guard));
  }

  @Override
  public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
    GenericKubernetesResource body = bodyWithOnlyOurFinalizer(request);
    if (body == null) {
      return;
    }
    P cached = primaries.get(ResourceID.fromResource(body)).orElse(null);
    if (cached != null && cached.hasFinalizer(finalizer) && !mayBeSdkFinalizerWrite(body)) {
      return; // The reconciler's own partial patch, to which the SDK has added its finalizer.
    }
    body.setAdditionalProperties(Map.of());
    // The uid keeps the apply from re-creating a deleted primary.
    P primary =
        cached != null ? cached : client.resource(serialization.convertValue(body, type)).get();
    body.getMetadata().setUid(primary == null ? "deleted" : primary.getMetadata().getUid());
    // Use a separate field manager. An apply removes the fields that its manager's previous apply
    // set, so this write and the reconciler's patches would undo each other.
    String uri = request.uri().toString().replaceFirst("fieldManager=[^&]*", "$0-finalizer");
    if (onDryRun != null) {
      uri += "&dryRun=All";
      Optional.ofNullable(cached).ifPresent(onDryRun);
    }
    ((HttpRequest.Builder) builder).uri(uri).patch(APPLY, serialization.asJson(body));
  }

  /**
   * The request's body, if it is this controller's apply to a primary and its metadata has only the
   * name and the finalizer; otherwise null.
   */
  private @Nullable GenericKubernetesResource bodyWithOnlyOurFinalizer(HttpRequest request) {
    String text = request.bodyString();
    if (!(request instanceof StandardHttpRequest standard
            && APPLY.equals(standard.getContentType()))
        || text == null
        || !text.contains(finalizer)
        || !Arrays.asList(String.valueOf(request.uri().getQuery()).split("&", -1))
            .contains(manager)) {
      return null;
    }
    var body = serialization.unmarshal(text, GenericKubernetesResource.class);
    ObjectMeta bare =
        new ObjectMetaBuilder()
            .withName(body.getMetadata().getName())
            .withNamespace(body.getMetadata().getNamespace())
            .withFinalizers(finalizer)
            .build();
    boolean matches =
        body.getMetadata().equals(bare)
            && HasMetadata.getKind(type).equals(body.getKind())
            && HasMetadata.getApiVersion(type).equals(body.getApiVersion());
    return matches ? body : null;
  }

  /**
   * Whether this may be the SDK's finalizer write, although the cached primary already has the
   * finalizer. The SDK repeats that write if its copy of the primary is older than the cache's. A
   * reconciler's patch that sets nothing has exactly the same body, so only the call stack tells
   * the two apart. A retry runs on a thread with no SDK frames, and then counts as the SDK's write
   * if the class has initial values that could do harm.
   */
  private boolean mayBeSdkFinalizerWrite(GenericKubernetesResource body) {
    Map<String, Object> initialValues = initialValues();
    if (!body.getAdditionalProperties().equals(initialValues)) {
      return false;
    }
    List<String> callers =
        StackWalker.getInstance()
            .walk(
                frames ->
                    frames
                        .filter(frame -> frame.getClassName().startsWith("io.javaoperatorsdk."))
                        .map(StackWalker.StackFrame::getMethodName)
                        .toList());
    return callers.isEmpty()
        ? !initialValues.isEmpty()
        : callers.stream().anyMatch(method -> method.startsWith("addFinalizer"));
  }

  /**
   * The fields of a new instance of the resource class, apart from apiVersion, kind and metadata.
   */
  private Map<String, Object> initialValues() {
    return serialization
        .convertValue(serialization.unmarshal("{}", type), GenericKubernetesResource.class)
        .getAdditionalProperties();
  }
}
