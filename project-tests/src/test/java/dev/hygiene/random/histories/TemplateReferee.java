package dev.hygiene.random.histories;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Compares the stored pod template with the wanted one. It excuses two fields, because nothing on
 * the cluster shows who chose them.
 */
final class WishedTemplate {
  private final History history;
  private final Cluster cluster;
  private final Wishes wishes;
  private final Tally tally;

  /** The toleration that the earlier operator wrote, if there was one. */
  private final String firstToleration;

  /** Whether the stored pull policy looks like someone's own choice, and not like a default. */
  private boolean policyChosen;

  /** Whether the operator has had the chance to record that the first toleration is its own. */
  private boolean couldRecord;

  /** Whether the first toleration was dropped before that, so that it looks like someone else's. */
  private boolean firstTolerationMayStay;

  WishedTemplate(History history, Cluster cluster, Wishes wishes, Tally tally) {
    this.history = history;
    this.cluster = cluster;
    this.wishes = wishes;
    this.tally = tally;
    this.firstToleration = wishes.toleration;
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
        Stream.of(Others.KUBECTL, Operator.PREDECESSOR)
                .anyMatch(manager -> cluster.workload.isOwnedBy(manager, "imagePullPolicy"))
            && (policyChosen || Others.BY_HAND.equals(cluster.template().image()));
    firstTolerationMayStay |=
        history.adopted() && !couldRecord && !wishes.toleration.equals(firstToleration);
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
    String defaultPolicy = wishes.image.endsWith(":latest") ? "Always" : "IfNotPresent";
    if (policyChosen && !defaultPolicy.equals(stored.pullPolicy())) {
      tally.excused(Tally.Excuse.PULL_POLICY);
    } else {
      Fault.unless(defaultPolicy, stored.pullPolicy(), "The pull policy");
    }
    Fault.unless(wishedVariables(), judgedVariables(stored), "The environment");
    Fault.unless(wishedTolerations(), judgedTolerations(stored), "The operator's tolerations");
    if (!judgedTolerations(stored).equals(stored.ourTolerations())) {
      tally.excused(Tally.Excuse.LEFTOVER_TOLERATION);
    }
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
        .filter(
            value ->
                value.equals(wishes.toleration)
                    || !(firstTolerationMayStay && value.equals(firstToleration)))
        .toList();
  }

  private List<String> wishedTolerations() {
    return history.has(Option.SHARE_LIST) ? List.of(wishes.toleration) : List.of();
  }
}
