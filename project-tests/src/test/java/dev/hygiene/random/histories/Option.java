package dev.hygiene.random.histories;

import dev.hygiene.fabric8.HygieneBuilder;
import dev.hygiene.fabric8.RollPolicy;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.util.Set;

/** An option of the library that the operator of a history may have. */
enum Option {
  /** The operator builds its env list in another order at each pass. */
  IGNORE_ORDER,
  /** The operator and another controller each have a toleration. */
  SHARE_LIST,
  /** The operator removes whatever others add to the pod template. */
  EXCLUSIVE,
  /** The operator takes over with adoptDesiredFrom, and not with adoptFrom. */
  ADOPT_DESIRED,
  /** The operator gives the library its informers, and calls applyChildren. */
  ONE_CALL,
  /** Rolls are debounced, and wait for a maintenance window and for another workload's roll. */
  POLICIES,
  /** The history is a {@link DeletionRun}, in which none of the options above is set. */
  DELETIONS,
  /** The children of a {@link DeletionRun} come after each other, and one may be held. */
  ORDER;

  static HygieneBuilder configure(HygieneBuilder builder, Set<Option> options) {
    HygieneBuilder result =
        options.contains(ADOPT_DESIRED) ? builder : builder.adoptFrom(Operator.PREDECESSOR);
    for (Option option : options) {
      result =
          switch (option) {
            case IGNORE_ORDER -> result.ignoreOrder(".spec.template.spec.containers[*].env");
            case SHARE_LIST -> result.shareList(".spec.template.spec.tolerations");
            case EXCLUSIVE -> result.exclusive(".spec.template");
            case ONE_CALL, ORDER -> result;
            case POLICIES ->
                result
                    .rollPolicy(
                        RollPolicy.window(
                            owner -> owner.getMetadata().getAnnotations().get(Operator.WINDOW)))
                    .rollPolicy(RollPolicy.atMost(1))
                    .rollPolicy(RollPolicy.debounce(Duration.ofNanos(1)));
            case DELETIONS -> result.recreateIfImmutable(Job.class::isInstance);
            case ADOPT_DESIRED -> result.adoptDesiredFrom(Operator.PREDECESSOR);
          };
    }
    return result;
  }
}
