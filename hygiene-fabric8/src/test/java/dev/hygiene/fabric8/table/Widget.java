package dev.hygiene.fabric8.table;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import java.util.Map;

/** A custom resource with a list of each type, and with defaults that only its CRD declares. */
@Group("table.example.com")
@Version("v1")
public final class Widget extends CustomResource<Widget.Spec, Void> implements Namespaced {
  private static final long serialVersionUID = 1;

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Spec(
      Integer size,
      String note,
      IntOrString memory,
      Map<String, String> settings,
      Map<String, String> selector,
      List<String> tags,
      List<Port> ports,
      List<Port> routes,
      Map<String, Object> free) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Port(Integer port, String protocol, Boolean open) {}
}
