package dev.hygiene.josdk;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A custom resource whose spec has field initialisers, as in many existing operators. */
@Group("test.hygiene.dev")
@Version("v1")
public class Site extends CustomResource<Site.Spec, Site.Status> implements Namespaced {
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public static class Spec {
    public int replicas = 1;
    public List<String> hosts = new ArrayList<>();
    public Map<String, String> pages;
  }

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Status(Long observedGeneration, String note, String theirs) {
    Status(Long observedGeneration, String note) {
      this(observedGeneration, note, null);
    }
  }

  @Override
  protected Spec initSpec() {
    return new Spec();
  }
}
