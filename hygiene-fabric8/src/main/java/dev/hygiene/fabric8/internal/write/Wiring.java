package dev.hygiene.fabric8.internal.write;

import dev.hygiene.fabric8.internal.cache.Caches;
import dev.hygiene.fabric8.internal.listen.Listeners;
import dev.hygiene.fabric8.internal.model.Models;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;

/** What the parts of one operator share. */
public record Wiring(
    KubernetesClient client,
    Settings settings,
    Models models,
    Listeners listeners,
    Endpoints endpoints,
    Caches caches) {
  /** Sends no request. An observing operator believes only the server, and so has no caches. */
  public static Wiring of(KubernetesClient client, Settings settings) {
    Models models = new Models(client.getKubernetesSerialization());
    return new Wiring(
        client,
        settings,
        models,
        new Listeners(settings.listeners(), settings.observeOnly()),
        new Endpoints(client, models),
        new Caches(settings.observeOnly() ? List.of() : settings.caches(), models));
  }
}
