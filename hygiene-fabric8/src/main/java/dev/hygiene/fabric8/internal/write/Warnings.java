package dev.hygiene.fabric8.internal.write;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.format.RestartFormat;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.fabric8.internal.listen.Listeners;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Map;

/** Tells an author, once, of habits that cost restarts. */
final class Warnings {
  private Warnings() {}

  static void about(Intent intent, HasMetadata live, Listeners audience) {
    for (String key : intent.stamps().keysIn(intent.tree())) {
      audience.warnOnce(
          live,
          "%s is a tool's stamp, so changes to it are ignored. Pass inherited labels and annotations through MetadataFilter, or exempt the key there."
              .formatted(Text.value(key)));
    }
    for (String key : intent.stamps().inSelector()) {
      audience.warnOnce(
          live,
          ".spec.selector uses %s, a tool's stamp. It will change, and a selector cannot follow. Select by the operator's own labels."
              .formatted(Text.value(key)));
    }
    Map<String, String> annotations =
        requireNonNullElse(live.getMetadata().getAnnotations(), Map.of());
    if (intent.inputs != null && RestartFormat.isNewer(annotations.get(RestartFormat.INPUTS))) {
      audience.warnOnce(
          live,
          RestartFormat.INPUTS
              + " was written by a later release of the library. It is replaced without a restart, as when a workload is adopted.");
    }
  }
}
