package dev.hygiene.fabric8;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.ready.ReadyCondition;
import dev.hygiene.core.internal.ready.Verdict;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.fabric8.internal.children.ErrorVerdicts;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.model.StatusClasses;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the conditions of a status so that an unchanged one causes no write. */
public final class Conditions {
  /** The message of a Kubernetes Condition is limited to 32,768 characters. */
  private static final int MAX_MESSAGE = 32_000;

  /** A chain of causes may be a cycle. */
  private static final int MAX_CAUSES = 20;

  private Conditions() {}

  /**
   * A condition about the resource's current generation, to pass to {@link #update}. A message is
   * cut at 32,000 characters, so that one which quotes a huge value can still be stored.
   */
  public static Condition of(
      HasMetadata resource, String type, boolean status, String reason, String message) {
    return new ConditionBuilder()
        .withType(type)
        .withStatus(status ? "True" : "False")
        .withReason(reason)
        .withMessage(message == null ? null : Text.cut(message, MAX_MESSAGE))
        .withObservedGeneration(resource.getMetadata().getGeneration())
        .build();
  }

  static Condition of(HasMetadata resource, ReadyCondition ready) {
    Verdict verdict = ready.verdict();
    Condition condition =
        of(
            resource,
            ReadyCondition.TYPE,
            verdict.isReady(),
            verdict.state().reason(),
            verdict.message());
    condition.setLastTransitionTime(ready.since());
    return condition;
  }

  /**
   * The {@code Ready} condition for a reconcile that has thrown. If {@link Hygiene#applyChildren}
   * threw the error or one of its causes, this is its result's {@linkplain ChildrenResult#ready
   * condition}. An exception that neither this library nor the client has thrown may hold a secret,
   * so only its class is shown. The reason is {@code Refused} if no retry will help.
   */
  public static Condition failed(HasMetadata resource, Throwable error) {
    List<Throwable> causes =
        Stream.iterate(error, Objects::nonNull, Throwable::getCause).limit(MAX_CAUSES).toList();
    return causes.stream()
        .flatMap(cause -> ChildrenResult.from(cause).stream())
        .findFirst()
        .map(ChildrenResult::ready)
        .orElseGet(
            () -> {
              Throwable cause =
                  causes.stream()
                      .filter(ErrorVerdicts::isKnown)
                      .findFirst()
                      .orElse(causes.get(causes.size() - 1));
              Verdict verdict = ErrorVerdicts.of("The reconcile did not finish", cause);
              return of(
                  resource,
                  ReadyCondition.of(
                      verdict, new ObjectCopy<>(resource, Models.DEFAULT), null, Instant.now()));
            });
  }

  /**
   * The condition as an object of your own condition class. Fields that the class lacks are left
   * out.
   */
  public static <C> C as(Class<C> type, Condition condition) {
    return Models.DEFAULT.convert(StatusClasses.fitted(condition, type), type);
  }

  /**
   * The existing conditions with these added or replaced. A condition keeps its position, and keeps
   * its lastTransitionTime unless its status changes. Conditions of other types stay as they are.
   *
   * @param existing the conditions of the live status; null if there are none
   */
  public static List<Condition> update(@Nullable List<Condition> existing, Condition... updates) {
    List<Condition> conditions = new ArrayList<>(requireNonNullElse(existing, List.of()));
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    for (Condition update : updates) {
      int index = conditions.stream().map(Condition::getType).toList().indexOf(update.getType());
      boolean flips =
          index < 0 || !Objects.equals(conditions.get(index).getStatus(), update.getStatus());
      String since =
          flips ? update.getLastTransitionTime() : conditions.get(index).getLastTransitionTime();
      Condition dated =
          new ConditionBuilder(update)
              .withLastTransitionTime(requireNonNullElse(since, now))
              .build();
      if (index < 0) {
        conditions.add(dated);
      } else {
        conditions.set(index, dated);
      }
    }
    return List.copyOf(conditions);
  }
}
