package dev.hygiene.random.histories;

import static java.util.Objects.requireNonNull;

import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.Conditions;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.RestartHash;
import dev.hygiene.random.Trees;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An operator written as the manual says, which sees the cluster only through its informers. */
final class Operator {
  static final String PREDECESSOR = "old-operator";
  static final String MARK = "example.com/ours";
  static final String WINDOW = "example.com/window";
  static final String READY = "Ready";
  static final String DEGRADED = "Degraded";

  private final Supplier<Hygiene> start;
  private final KubernetesSerialization serialization = new KubernetesSerialization();
  private final History history;
  private final Cluster cluster;
  private final WantedState wanted;
  private final Random order;
  private Hygiene hygiene;

  Operator(Supplier<Hygiene> start, History history, Cluster cluster, WantedState wanted) {
    this.start = start;
    this.history = history;
    this.cluster = cluster;
    this.wanted = wanted;
    this.order = new Random(history.seed());
    this.hygiene = start.get();
  }

  void restart() {
    hygiene = start.get();
  }

  /**
   * Sets the finalizer, the label and the conditions.
   *
   * @param chainResults whether each call gets the result of the one before, and not the informer's
   *     copy
   */
  void reconcilePrimary(boolean chainResults) {
    HasMetadata cached = requireNonNull(cluster.primary.cached(history.store()));
    UnaryOperator<HasMetadata> next = result -> chainResults ? result : cached;
    (wanted.marked ? hygiene.addFinalizer(cached, MARK) : hygiene.removeFinalizer(cached, MARK))
        .map(next)
        .flatMap(
            live ->
                wanted.marked
                    ? hygiene.addLabels(live, Map.of(MARK, "yes"))
                    : hygiene.removeLabels(live, MARK))
        .map(next)
        .ifPresent(live -> hygiene.applyStatus(live, Map.of("conditions", conditionsFor(live))));
  }

  void recordBaseline() {
    hygiene.recordBaseline(cached(cluster.workload), hash());
  }

  void reconcileConfig() {
    hygiene.apply(owned(cluster.newConfig(wanted.config)), cached(cluster.config));
  }

  /** Applies all the children, and returns the workload's result. */
  ApplyResult<HasMetadata> reconcileChildren() {
    HasMetadata owner = requireNonNull(cluster.primary.cached(history.store()));
    owner.getMetadata().getAnnotations().putAll(annotations());
    HasMetadata workload = cluster.newWorkload(wanted, order);
    List<HasMetadata> children =
        new ArrayList<>(List.of(workload, cluster.newConfig(wanted.config)));
    if (wanted.spare) {
      children.add(cluster.newSpare());
    }
    return hygiene
        .applyChildren(
            owner, children, (unused, hash) -> hash.leaveOut("ConfigMap/" + cluster.name, "theirs"))
        .of(workload);
  }

  /**
   * The primary's annotations by which the user delays rolls. A closed window opens in two days.
   */
  private Map<String, String> annotations() {
    Map<String, String> annotations = new HashMap<>();
    if (wanted.paused) {
      annotations.put(RestartHash.PAUSE_ANNOTATION, "true");
    }
    if (wanted.windowClosed) {
      annotations.put(
          WINDOW, LocalDate.now(ZoneOffset.UTC).plusDays(2).getDayOfWeek() + " 02:00-03:00");
    }
    return annotations;
  }

  boolean hasPolicies() {
    return history.has(Option.POLICIES);
  }

  boolean makesOneCall() {
    return history.has(Option.ONE_CALL);
  }

  ApplyResult<HasMetadata> reconcileWorkload(boolean hashed) {
    HasMetadata desired = desiredWorkload();
    HasMetadata cached = cached(cluster.workload);
    return hashed ? hygiene.apply(desired, cached, hash()) : hygiene.apply(desired, cached);
  }

  /** Whether to delete a pod of an OnDelete workload. */
  boolean isOutdated(HasMetadata applied, SimulatedPods.Pod pod) {
    ObjectMeta metadata =
        serialization.convertValue(Trees.get(pod.template(), "metadata"), ObjectMeta.class);
    return hash().decide(applied, new PodBuilder().withMetadata(metadata).build()).shouldRestart();
  }

  /** Applies the ConfigMap for another owner, which must be refused. */
  void reconcileOtherOwner() {
    HasMetadata owner = cluster.newPrimary();
    owner.getMetadata().setName("other");
    owner.getMetadata().setUid("other");
    HasMetadata desired = cluster.newConfig("other");
    desired.addOwnerReference(owner).setController(true);
    hygiene.apply(desired, cached(cluster.config));
  }

  HasMetadata desiredWorkload() {
    return owned(cluster.newWorkload(wanted, order));
  }

  HasMetadata owned(HasMetadata child) {
    child
        .addOwnerReference(requireNonNull(cluster.primary.cached(InformerStore.WHOLE)))
        .setController(true);
    return child;
  }

  private RestartHash hash() {
    HasMetadata primary = cluster.newPrimary();
    primary.getMetadata().setAnnotations(annotations());
    return RestartHash.builder()
        .add("config", cluster.newConfig(wanted.config))
        .pausedBy(primary)
        .build();
  }

  private @Nullable HasMetadata cached(TrackedObject child) {
    return history.store() == InformerStore.NONE ? null : child.cached(history.store());
  }

  private List<Condition> conditionsFor(HasMetadata primary) {
    List<Condition> existing =
        Trees.list(((GenericKubernetesResource) primary).get("status", "conditions")).stream()
            .map(condition -> serialization.convertValue(condition, Condition.class))
            .filter(
                condition ->
                    !condition.getType().equals(DEGRADED)
                        || wanted.conditions.containsKey(DEGRADED))
            .toList();
    return Conditions.update(
        existing,
        new TreeMap<>(wanted.conditions)
            .entrySet().stream()
                .map(
                    condition ->
                        new ConditionBuilder()
                            .withType(condition.getKey())
                            .withStatus("True")
                            .withReason(condition.getValue())
                            .build())
                .toArray(Condition[]::new));
  }
}
