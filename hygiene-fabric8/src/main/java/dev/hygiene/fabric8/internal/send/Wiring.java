package dev.hygiene.fabric8.internal.send;

import dev.hygiene.fabric8.internal.listen.Listeners;
import dev.hygiene.fabric8.internal.live.LiveObjects;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.server.ApiServer;
import dev.hygiene.fabric8.internal.server.DryRunApiServer;
import io.fabric8.kubernetes.client.KubernetesClient;

/** The collaborators that all parts of one {@code Hygiene} share. */
public record Wiring(
    Settings settings, Models models, Listeners listeners, ApiServer server, LiveObjects live) {
  /** Creates them, with a dry-run server if the settings ask for a preview. It sends no request. */
  public static Wiring of(KubernetesClient client, Settings settings) {
    Models models = new Models(client.getKubernetesSerialization());
    boolean preview = settings.previewLog() != null;
    Listeners listeners = new Listeners(settings.listeners(), preview);
    ApiServer server =
        preview
            ? new DryRunApiServer(
                client,
                models,
                settings.options(),
                (object, text) -> listeners.tell(listener -> listener.warning(object, text)))
            : new ApiServer(client, models, settings.options());
    return new Wiring(
        settings,
        models,
        listeners,
        server,
        new LiveObjects(
            server,
            models,
            settings.options(),
            settings.caches(),
            settings.maxReceipts(),
            settings.clock()));
  }
}
