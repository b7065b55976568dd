package dev.hygiene.random.histories;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Compares the stored pod template with the wanted one. It excuses two fields, because nothing on
 * the cluster shows who chose them.
 */
final class TemplateReferee {
  private final History history;
  private final Cluster cluster;
  private final WantedState wanted;
  private final Tally tally;

  /** The toleration that the earlier operator wrote, if there was one. */
  private final String firstToleration;

  /** Whether the stored pull policy looks like someone's own choice, and not like a default. */
  private boolean policyChosen;

  /** Whether the operator has had the chance to record that the first toleration is its own. */
  private boolean couldRecord;

  /** Whether the first toleration was dropped before that, so that it looks like someone else's. */
  private boolean firstTolerationMayStay;

  TemplateReferee(History history, Cluster cluster, WantedState wanted, Tally tally) {
    this.history = history;
    this.cluster = cluster;
    this.wanted = wanted;
    this.tally = tally;
    this.firstToleration = wanted.toleration;
  }

  /** Notes that the operator has applied the workload with current informers. */
  void applied() {
    couldRecord = true;
  }

  /** A rollout undo restores a Deployment's old annotations, and so may remove the record. */
  void rolledBack() {
    couldRecord &= history.onDelete();
  }

  /** Must be called after each step. */
  void observe() {
    // The server derives the default policy from the image's tag. Once the image has been changed
    // by hand, nothing shows that a policy which another manager owns was such a default.
    policyChosen =
        Stream.of(OtherWriters.KUBECTL, Operator.PREDECESSOR)
                .anyMatch(manager -> cluster.workload.isOwnedBy(manager, "imagePullPolicy"))
            && (policyChosen || OtherWriters.BY_HAND.equals(cluster.template().image()));
    firstTolerationMayStay |=
        history.adopted() && !couldRecord && !wanted.toleration.equals(firstToleration);
  }

  /**
   * Whether the template differs in a way that justifies a roll. A default pull policy and the
   * order of a list do not.
   */
  boolean differs() {
    StoredTemplate stored = cluster.template();
    return !wanted.image.equals(stored.image())
        || !wantedVariables().equals(judgedVariables(stored))
        || !wantedTolerations().equals(judgedTolerations(stored));
  }

  /** Throws a {@link Fault} unless the stored template is the wanted one. */
  void require() {
    StoredTemplate stored = cluster.template();
    Fault.unless(wanted.image, stored.image(), "The image");
    String defaultPolicy = wanted.image.endsWith(":latest") ? "Always" : "IfNotPresent";
    if (policyChosen && !defaultPolicy.equals(stored.pullPolicy())) {
      tally.excused(Tally.Excuse.PULL_POLICY);
    } else {
      Fault.unless(defaultPolicy, stored.pullPolicy(), "The pull policy");
    }
    Fault.unless(wantedVariables(), judgedVariables(stored), "The environment");
    Fault.unless(wantedTolerations(), judgedTolerations(stored), "The operator's tolerations");
    if (!judgedTolerations(stored).equals(stored.ourTolerations())) {
      tally.excused(Tally.Excuse.LEFTOVER_TOLERATION);
    }
  }

  /**
   * The variables as the server stores them: it drops an empty value, and adds fieldRef's
   * apiVersion.
   */
  private Map<String, Object> wantedVariables() {
    Map<String, Object> variables = new TreeMap<>();
    variables.put("LEVEL", Map.of("name", "LEVEL", "value", "info"));
    Object field = Map.of("apiVersion", "v1", "fieldPath", "metadata.name");
    variables.put(
        StoredTemplate.POD,
        Map.of("name", StoredTemplate.POD, "valueFrom", Map.of("fieldRef", field)));
    if (history.setsEmptyValue()) {
      variables.put("EMPTY", Map.of("name", "EMPTY"));
    }
    return variables;
  }

  private Map<String, Object> judgedVariables(StoredTemplate stored) {
    Map<String, Object> variables = stored.variables();
    if (!history.has(Option.EXCLUSIVE)) {
      variables.remove(StoredTemplate.DEBUG);
    }
    return variables;
  }

  private List<String> judgedTolerations(StoredTemplate stored) {
    return stored.ourTolerations().stream()
        .filter(
            value ->
                value.equals(wanted.toleration)
                    || !(firstTolerationMayStay && value.equals(firstToleration)))
        .toList();
  }

  private List<String> wantedTolerations() {
    return history.has(Option.SHARE_LIST) ? List.of(wanted.toleration) : List.of();
  }
}
