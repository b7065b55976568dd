package dev.hygiene.random.histories;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Compares the stored pod template with the wishes. */
final class WishedTemplate {
  private final History history;
  private final Cluster cluster;
  private final Wishes wishes;

  /** Whether the stored pull policy looks like someone's own choice. */
  private boolean policyChosen;

  /** The predecessor's tolerations that were no longer wished while no record named them. */
  private final Set<String> unrecorded = new HashSet<>();

  WishedTemplate(History history, Cluster cluster, Wishes wishes) {
    this.history = history;
    this.cluster = cluster;
    this.wishes = wishes;
  }

  /** To be called after each step. */
  void observe() {
    // Beside an image that someone else has set, nothing shows that an owned policy was derived.
    policyChosen =
        Stream.of(Others.KUBECTL, Operator.PREDECESSOR)
                .anyMatch(manager -> cluster.workload.isOwnedBy(manager, "imagePullPolicy"))
            && (policyChosen || Others.BY_HAND.equals(cluster.template().image()));
    if (history.adopted() && !cluster.hasRecordOfSharedItems()) {
      cluster.template().ourTolerations().stream()
          .filter(value -> !value.equals(wishes.toleration))
          .forEach(unrecorded::add);
    }
  }

  /** Whether it differs in a way that is worth a roll, which a pull policy or an order is not. */
  boolean differs() {
    Template stored = cluster.template();
    return !wishes.image.equals(stored.image())
        || !wishedVariables().equals(judgedVariables(stored))
        || !wishedTolerations().equals(judgedTolerations(stored));
  }

  /** Throws a {@link Fault} unless it is as wished. */
  void require() {
    Template stored = cluster.template();
    Fault.unless(wishes.image, stored.image(), "The image");
    if (!policyChosen) {
      String derived = wishes.image.endsWith(":latest") ? "Always" : "IfNotPresent";
      Fault.unless(derived, stored.pullPolicy(), "The pull policy");
    }
    Fault.unless(wishedVariables(), judgedVariables(stored), "The environment");
    Fault.unless(wishedTolerations(), judgedTolerations(stored), "The operator's tolerations");
  }

  /** As the server stores them: without the zero, and with the default. */
  private Map<String, Object> wishedVariables() {
    Map<String, Object> variables = new TreeMap<>();
    variables.put("LEVEL", Map.of("name", "LEVEL", "value", "info"));
    Object field = Map.of("apiVersion", "v1", "fieldPath", "metadata.name");
    variables.put(
        Template.POD, Map.of("name", Template.POD, "valueFrom", Map.of("fieldRef", field)));
    if (history.spellsOutZero()) {
      variables.put("EMPTY", Map.of("name", "EMPTY"));
    }
    return variables;
  }

  private Map<String, Object> judgedVariables(Template stored) {
    Map<String, Object> variables = stored.variables();
    if (!history.has(Option.EXCLUSIVE)) {
      variables.remove(Template.DEBUG);
    }
    return variables;
  }

  private List<String> judgedTolerations(Template stored) {
    return stored.ourTolerations().stream()
        .filter(value -> value.equals(wishes.toleration) || !unrecorded.contains(value))
        .toList();
  }

  private List<String> wishedTolerations() {
    return history.has(Option.SHARE_LIST) ? List.of(wishes.toleration) : List.of();
  }
}
