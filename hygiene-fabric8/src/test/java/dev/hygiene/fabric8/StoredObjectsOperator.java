package dev.hygiene.fabric8;

import static dev.hygiene.fabric8.TestData.strings;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hygiene.core.restart.NoRestart;
import dev.hygiene.fabric8.dto.CodeDefault;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * The operator of {@link StoredObjectsTest}. This same program wrote the fixtures, running on the
 * jars of each release, so it uses only the public API, apart from the clock.
 */
final class StoredObjectsOperator {
  static final String MANAGER = "operator";

  /** A DTO in the hash. Its property names and annotations are part of the stored digests. */
  public record Settings(
      String name,
      Quantity memory,
      List<String> features,
      @NoRestart Integer replicas,
      @CodeDefault("9092") Integer port) {}

  private final KubernetesClient client;
  private final Map<String, Object> options;
  private final Hygiene hygiene;

  /** An operator that has just started, with a fixture's {@code operator} options. */
  StoredObjectsOperator(KubernetesClient client, Map<String, Object> options, InstantSource clock) {
    this.client = client;
    this.options = options;
    HygieneBuilder builder = Hygiene.builder(client, MANAGER).clock(clock);
    strings(options.get("shareList")).forEach(path -> builder.shareList(path));
    this.hygiene = builder.build();
  }

  /** One pass over a fixture's {@code desired}. */
  void reconcile(String namespace, Map<String, Object> desired) {
    HasMetadata owner =
        client
            .genericKubernetesResources("stored.example.com/v1", "App")
            .inNamespace(namespace)
            .withName("app")
            .get();
    List<HasMetadata> objects =
        desired.entrySet().stream()
            .filter(entry -> !entry.getKey().equals("settings"))
            .map(entry -> object(namespace, entry.getValue()))
            .toList();
    if (options.containsKey("applyChildren")) {
      hygiene.applyChildren(owner, objects);
      return;
    }
    for (HasMetadata object : objects) {
      if (options.containsKey("ownerReferences")) {
        object.addOwnerReference(owner).setController(true);
      }
      if (options.containsKey("hash") && templateOf(object) != null) {
        hygiene.apply(object, null, hash(owner, object, desired));
      } else {
        hygiene.apply(object);
      }
    }
  }

  private RestartHash hash(HasMetadata owner, HasMetadata workload, Map<String, Object> desired) {
    RestartHash asDesired = hash(owner, workload, desired, UnaryOperator.identity());
    if (!options.containsKey("likeJosdkDependent")) {
      return asDesired;
    }
    // Since 0.2.0 a dependent resource hashes its inputs as stored. 0.1.0 hashed them as desired.
    return hash(owner, workload, desired, input -> client.resource(input).get())
        .replacing("desired inputs", asDesired);
  }

  private RestartHash hash(
      HasMetadata owner,
      HasMetadata workload,
      Map<String, Object> desired,
      UnaryOperator<HasMetadata> lookUp) {
    String namespace = owner.getMetadata().getNamespace();
    RestartHash.Builder hash = RestartHash.builder().pausedBy(owner);
    for (String input : strings(options.get("hash"))) {
      switch (input) {
        case "settings" ->
            hash.add(input, TestData.JSON.convertValue(desired.get(input), Settings.class));
        case "template" -> hash.add(input, templateOf(workload));
        case "references" ->
            hash.addReferencedBy(
                templateOf(workload),
                name -> client.configMaps().inNamespace(namespace).withName(name).get(),
                name -> client.secrets().inNamespace(namespace).withName(name).get());
        default -> hash.add(input, lookUp.apply(object(namespace, desired.get(input))));
      }
    }
    if (options.get("key") instanceof String key) {
      hash.key(key.getBytes(UTF_8));
    }
    return hash.introduced(strings(options.get("introduced")).toArray(String[]::new)).build();
  }

  private static PodTemplateSpec templateOf(HasMetadata object) {
    Object template = TestData.get(TestData.tree(object), "spec", "template");
    return template == null ? null : TestData.JSON.convertValue(template, PodTemplateSpec.class);
  }

  private static HasMetadata object(String namespace, Object tree) {
    return TestData.object(
        TestData.merge(tree, Map.of("metadata", Map.of("namespace", namespace))));
  }
}
