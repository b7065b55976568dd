package dev.hygiene.random.histories;

import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Requires that the primary has the operator's wanted conditions, and no other of its own. */
final class ConditionsReferee {
  private final History history;
  private final Cluster cluster;
  private final WantedState wanted;
  private final Tally tally;

  /** Whether the operator last set Degraded in a list that had no other controller's condition. */
  private boolean setAlone;

  /** Whether another controller has written the list since then. */
  private boolean sharedSince;

  /** Whether the operator has restarted since it last wanted Degraded in a reconcile. */
  private boolean forgotten;

  ConditionsReferee(History history, Cluster cluster, WantedState wanted, Tally tally) {
    this.history = history;
    this.cluster = cluster;
    this.wanted = wanted;
    this.tally = tally;
  }

  /** Runs the operator's writes of the primary, and notes what it can know afterwards. */
  void observe(Runnable reconcile) {
    Object before = cluster.conditions().get(Operator.DEGRADED);
    sharedSince |= cluster.primary.isOwnedBy(OtherWriters.MANAGER, "conditions");
    try {
      reconcile.run();
      forgotten &= !wanted.conditions.containsKey(Operator.DEGRADED);
    } finally {
      Map<Object, Object> after = cluster.conditions();
      if (!Objects.equals(before, after.get(Operator.DEGRADED))) {
        setAlone = List.of(Operator.READY, Operator.DEGRADED).containsAll(after.keySet());
        sharedSince = false;
      }
    }
  }

  void operatorRestarted() {
    forgotten = true;
  }

  void require() {
    require(Operator.READY);
    if (!history.keyed()
        && setAlone
        && sharedSince
        && forgotten
        && !wanted.conditions.containsKey(Operator.DEGRADED)
        && cluster.conditions().containsKey(Operator.DEGRADED)) {
      tally.excused(Tally.Excuse.CONDITION_UNTRACEABLE);
    } else {
      require(Operator.DEGRADED);
    }
  }

  private void require(String type) {
    Fault.unless(
        wanted.conditions.get(type), cluster.conditions().get(type), "The condition " + type);
  }
}
