package dev.hygiene.samples.tunnel;

import dev.hygiene.fabric8.dto.DefaultOmittingSerializer;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** The connector's config file. */
record Ingress(List<Rule> ingress) {
  static final String FILE = "config.json";

  private static final KubernetesSerialization READER = new KubernetesSerialization();
  private static final DefaultOmittingSerializer WRITER = DefaultOmittingSerializer.create();

  static String write(List<Rule> rules) {
    // The first rule that matches wins. The sort is stable, so a hostname's rules keep their order.
    List<Object> all =
        new ArrayList<>(rules.stream().sorted(Comparator.comparing(Rule::hostname)).toList());
    all.add(Map.of("service", "http_status:404"));
    // A serializer, and no template, so that a user's text cannot become a rule.
    return WRITER.toJson(Map.of("ingress", all));
  }

  /** The rules of a stored ConfigMap, without the catch-all. */
  static List<Rule> read(ConfigMap stored) {
    try {
      return READER.unmarshal(stored.getData().get(FILE), Ingress.class).ingress().stream()
          .filter(rule -> rule.hostname() != null && rule.path() != null)
          .toList();
    } catch (RuntimeException spoiledByHand) {
      return List.of();
    }
  }
}
