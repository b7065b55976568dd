package com.example;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;

@Group("example.com")
@Version("v1")
public class Wiki extends CustomResource<Wiki.Spec, Wiki.Status> implements Namespaced {
  public record Spec(String image, String hostname, String tlsSecret) {}

  public record Status(Long observedGeneration, List<Condition> conditions) {}
}
