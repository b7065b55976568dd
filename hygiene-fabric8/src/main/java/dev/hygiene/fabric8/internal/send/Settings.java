package dev.hygiene.fabric8.internal.send;

import dev.hygiene.core.internal.plan.FieldOptions;
import dev.hygiene.core.internal.plan.Options;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.fabric8.RollPolicy;
import dev.hygiene.fabric8.internal.external.Provider;
import dev.hygiene.fabric8.internal.server.PreviewLog;
import dev.hygiene.fabric8.listen.HygieneListener;
import dev.hygiene.fabric8.watch.ObjectCache;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The options that were given to the builder.
 *
 * @param options the part that the planner needs
 * @param recreated the objects to replace when an edit is refused as immutable
 * @param alsoPruned the children to prune even though they hold data
 * @param stuckPodsDeleted the StatefulSets whose pods are deleted if a roll is stuck on them
 * @param providers the systems outside the cluster, by name
 * @param previewLog null unless the operator only observes
 * @param requeue null if the operator has no way to reconcile an object again after a delay
 */
public record Settings(
    Options options,
    List<Rule> rules,
    List<ObjectCache> caches,
    Predicate<HasMetadata> recreated,
    Predicate<HasMetadata> alsoPruned,
    Predicate<HasMetadata> stuckPodsDeleted,
    List<RollPolicy> policies,
    Map<String, Provider> providers,
    int maxReceipts,
    List<HygieneListener> listeners,
    @Nullable BiConsumer<HasMetadata, Duration> requeue,
    InstantSource clock,
    @Nullable PreviewLog previewLog) {

  /** The options that take path patterns. */
  public enum Option {
    LEAVE_TO_OTHERS,
    IGNORE_ORDER,
    SHARE_LIST,
    EXCLUSIVE
  }

  /** An option for one path, in the objects that the predicate accepts. */
  public record Rule(Option option, Predicate<HasMetadata> objects, Path path) {}

  FieldOptions fieldOptions(HasMetadata object) {
    if (rules.isEmpty()) {
      return FieldOptions.NONE;
    }
    Function<Option, List<Path>> paths =
        option ->
            rules.stream()
                .filter(rule -> rule.option() == option && rule.objects().test(object))
                .map(Rule::path)
                .toList();
    return FieldOptions.of(
        paths.apply(Option.LEAVE_TO_OTHERS),
        paths.apply(Option.IGNORE_ORDER),
        paths.apply(Option.SHARE_LIST),
        paths.apply(Option.EXCLUSIVE));
  }

  /** Schedules another reconcile for an object, if the builder was given a requeue. */
  public void requeue(HasMetadata object, Duration delay) {
    if (requeue != null) {
      requeue.accept(object, delay);
    }
  }
}
