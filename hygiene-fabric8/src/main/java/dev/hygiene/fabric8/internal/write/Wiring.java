package dev.hygiene.fabric8.internal.write;

import dev.hygiene.fabric8.internal.cache.Caches;
import dev.hygiene.fabric8.internal.listen.Listeners;
import dev.hygiene.fabric8.internal.model.Clients;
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
    MetadataReader metadata,
    Caches caches) {
  /** Sends no request. An observing operator believes only the server, and so has no caches. */
  public static Wiring of(KubernetesClient given, Settings settings) {
    KubernetesClient client =
        Clients.intercepted(given, new RetryAfter(given.getConfiguration().getRequestTimeout()));
    Models models = new Models(client.getKubernetesSerialization());
    Endpoints endpoints = new Endpoints(client, models);
    return new Wiring(
        client,
        settings,
        models,
        new Listeners(settings.listeners(), settings.observeOnly()),
        endpoints,
        new MetadataReader(client, endpoints, models),
        new Caches(settings.observeOnly() ? List.of() : settings.caches(), models));
  }
}
