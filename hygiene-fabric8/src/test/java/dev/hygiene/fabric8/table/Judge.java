package dev.hygiene.fabric8.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.table.Server.Reply;
import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds out what an apply really does, by sending it as a forced dry run, so that tests can compare
 * the library's prediction with it.
 */
final class Judge implements AutoCloseable {
  static final String MANAGER = "judged";

  private final RequestLog log = new RequestLog();
  private final KubernetesClient client;
  private final KubernetesSerialization serialization;
  private final Server server;

  /** What the server says an apply would do. */
  enum Effect {
    NOTHING,
    OWNERSHIP,
    VALUES,
    REFUSAL
  }

  /** A desired object, with the manifest that it serialises to: a typed one drops empty lists. */
  record Desired(HasMetadata object, Specimen sent) {}

  Judge(ControlPlane plane) {
    // A body that does not fit the schema is refused with 500, which fabric8 would retry for long.
    Config config = plane.config();
    config.setRequestRetryBackoffLimit(0);
    client =
        new KubernetesClientBuilder()
            .withConfig(config)
            .withHttpClientBuilderConsumer(http -> http.addOrReplaceInterceptor("log", log))
            .build();
    serialization = client.getKubernetesSerialization();
    server = new Server(client);
  }

  Server server() {
    return server;
  }

  /** A new instance of the library, which has no receipts, as after an operator's restart. */
  Hygiene start() {
    return Hygiene.create(client, MANAGER);
  }

  Desired desired(Specimen specimen, boolean typed) {
    Class<? extends HasMetadata> type = typed ? specimen.kind() : GenericKubernetesResource.class;
    HasMetadata object = serialization.unmarshal(Json.write(specimen.manifest()), type);
    return new Desired(object, specimen.with(Trees.map(Json.read(serialization.asJson(object)))));
  }

  /** Converts a stored object to the class of the desired one. */
  HasMetadata live(Desired desired, Map<String, Object> stored) {
    return serialization.unmarshal(Json.write(stored), desired.object().getClass());
  }

  Effect effect(Desired desired, Map<String, Object> stored) {
    log.clear();
    Reply reply = server.apply(desired.sent(), MANAGER, true);
    if (!reply.accepted()) {
      return Effect.REFUSAL;
    }
    if (!values(reply.body()).equals(values(stored))) {
      return Effect.VALUES;
    }
    return owned(reply.body()).equals(owned(stored)) ? Effect.NOTHING : Effect.OWNERSHIP;
  }

  /**
   * Applies, then asserts that the server has nothing left to change, and that a second apply sends
   * no request.
   */
  void assertConverges(Hygiene hygiene, Desired desired, @Nullable HasMetadata live) {
    hygiene.apply(desired.object(), live);
    Map<String, Object> stored = server.get(desired.sent()).object();
    Reply again = server.apply(desired.sent(), MANAGER, true);
    assertThat(Json.write(values(again.object())))
        .as("what another apply would store")
        .isEqualTo(Json.write(values(stored)));

    log.clear();
    hygiene.apply(desired.object(), live(desired, stored));
    assertThat(log.requests()).as("requests once it has converged").isEmpty();
  }

  @Override
  public void close() {
    client.close();
  }

  /** The object without its status and the metadata that the server writes. */
  static Map<String, Object> values(Map<String, Object> object) {
    Map<String, Object> values = Trees.copyMap(object);
    values.remove("status");
    Trees.map(values.get("metadata"))
        .keySet()
        .removeAll(
            List.of("uid", "creationTimestamp", "generation", "resourceVersion", "managedFields"));
    return values;
  }

  private static List<Object> owned(Map<String, Object> object) {
    return Trees.list(Trees.get(object, "metadata", "managedFields")).stream()
        .filter(entry -> MANAGER.equals(Trees.get(entry, "manager")))
        .map(entry -> Trees.get(entry, "fieldsV1"))
        .toList();
  }
}
