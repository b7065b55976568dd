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
 * Makes the SDK's finalizer write harmless. The SDK force-applies a blank instance of the resource
 * class, whose initialisers overwrite what the user wrote. It has no hook for that, and its one
 * switch changes every other patch of a primary too. So this takes all but the finalizer out of
 * that one request.
 */
final class FinalizerGuard<P extends HasMetadata> implements Interceptor {
  private static final String APPLY = PatchType.SERVER_SIDE_APPLY.getContentType();

  private final Class<P> type;
  private final String finalizer;
  private final String manager;
  private final Cache<P> primaries;
  private final KubernetesClient client;
  private final KubernetesSerialization serialization;
  private final @Nullable Consumer<P> instead;

  private FinalizerGuard(EventSourceContext<P> controller, @Nullable Consumer<P> instead) {
    this.type = controller.getPrimaryResourceClass();
    this.finalizer = controller.getControllerConfiguration().getFinalizerName();
    this.manager = "fieldManager=" + controller.getControllerConfiguration().fieldManager();
    this.primaries = controller.getPrimaryCache();
    this.client = controller.getClient();
    this.serialization = client.getKubernetesSerialization();
    this.instead = instead;
  }

  /**
   * Guards one controller.
   *
   * @param instead for a preview, gets the cached primary while the write becomes a dry run
   * @throws OperatorException if the write would do harm and cannot be guarded
   */
  static <P extends HasMetadata> void install(
      EventSourceContext<P> controller, @Nullable Consumer<P> instead) {
    var configuration = controller.getControllerConfiguration();
    if (!configuration.getConfigurationService().useSSAToPatchPrimaryResource()) {
      return;
    }
    var guard = new FinalizerGuard<>(controller, instead);
    try {
      intercept(
          controller.getClient().getHttpClient(), "finalizer of " + configuration.getName(), guard);
    } catch (ReflectiveOperationException | IllegalArgumentException unknownClient) {
      if (!guard.blank().isEmpty()) {
        throw new OperatorException(
            "Controller %s: the SDK's finalizer write would put the initial values of %s over the user's own, and cannot be guarded on this HTTP client. Set withUseSSAToPatchPrimaryResource(false), which on Quarkus is quarkus.operator-sdk.enable-ssa=false."
                .formatted(configuration.getName(), guard.type.getName()),
            unknownClient);
      }
    }
  }

  // The controller has its client by now, and fabric8 offers interceptors only for a new one.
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
    if (cached != null && cached.hasFinalizer(finalizer) && !mayBeSdksOwn(body)) {
      return; // The author's own partial patch, to which the SDK has added its finalizer.
    }
    body.setAdditionalProperties(Map.of());
    // The uid keeps the apply from re-creating a deleted primary.
    P primary =
        cached != null ? cached : client.resource(serialization.convertValue(body, type)).get();
    body.getMetadata().setUid(primary == null ? "deleted" : primary.getMetadata().getUid());
    // One manager's applies share one set of fields, so each would drop the other's.
    String uri = request.uri().toString().replaceFirst("fieldManager=[^&]*", "$0-finalizer");
    if (instead != null) {
      uri += "&dryRun=All";
      Optional.ofNullable(cached).ifPresent(instead);
    }
    ((HttpRequest.Builder) builder).uri(uri).patch(APPLY, serialization.asJson(body));
  }

  /** The body of this controller's apply to a primary, if its metadata has only the finalizer. */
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
   * The SDK repeats its finalizer write if its copy of the primary lags behind the cache. An
   * author's patch that sets nothing has the very same body, so only the caller tells them apart.
   * The client retries on a thread that shows no caller, and then the body is taken for the SDK's
   * if it can do harm.
   */
  private boolean mayBeSdksOwn(GenericKubernetesResource body) {
    Map<String, Object> blank = blank();
    if (!body.getAdditionalProperties().equals(blank)) {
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
        ? !blank.isEmpty()
        : callers.stream().anyMatch(method -> method.startsWith("addFinalizer"));
  }

  /** What a new instance of the resource class holds besides its identity. */
  private Map<String, Object> blank() {
    return serialization
        .convertValue(serialization.unmarshal("{}", type), GenericKubernetesResource.class)
        .getAdditionalProperties();
  }
}
