package dev.hygiene.samples.demo.naive;

import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A resource that is newer than its installed CRD, which lacks {@code .status.trackingId}. */
@Group("demo.hygiene.dev")
@Version("v1")
public final class Application extends CustomResource<Map<String, Object>, Application.Status>
    implements Namespaced {
  private static final long serialVersionUID = 1L;

  /** What a sync leaves behind. */
  public record Status(@Nullable String syncedAt, @Nullable String trackingId) {}
}
