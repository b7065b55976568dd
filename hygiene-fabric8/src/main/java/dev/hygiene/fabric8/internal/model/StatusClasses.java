package dev.hygiene.fabric8.internal.model;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.beans.BeanProperty;
import dev.hygiene.fabric8.internal.beans.Beans;
import dev.hygiene.fabric8.internal.beans.JsonType;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Fits fabric8's {@link Condition} to an author's classes. A CRD is generated from them, so the
 * server refuses a field that they lack.
 */
public final class StatusClasses {
  private static final String GENERATION = "observedGeneration";
  private static final String CONDITIONS = "conditions";

  private StatusClasses() {}

  /** Refuses what cannot be the status of a resource. */
  public static void requireStatus(ObjectRef resource, Object status) {
    requireNonNull(status, () -> resource + ": .status is null. Pass an empty one to clear it.");
    // Given a whole resource as the status, the server would drop its fields as unknown, and so
    // erase our status.
    if (status instanceof HasMetadata
        || Trees.map(status).keySet().containsAll(List.of("apiVersion", "kind", "metadata"))) {
      throw new IllegalArgumentException(
          resource + ": applyStatus was given a whole resource as .status. Pass only its status.");
    }
  }

  /** The status that holds just this condition, for a resource of this class. */
  public static Map<String, Object> statusWith(
      Condition condition, Class<?> resource, Instant now) {
    JsonType status = propertyOf(Beans.MAPPER.type(resource), "status");
    JsonType conditions = propertyOf(status, CONDITIONS);
    Condition dated =
        condition.getLastTransitionTime() == null
            ? new ConditionBuilder(condition)
                .withLastTransitionTime(now.truncatedTo(ChronoUnit.SECONDS).toString())
                .build()
            : condition;
    Map<String, Object> tree = new LinkedHashMap<>();
    tree.put(
        CONDITIONS,
        List.of(fitted(dated, conditions == null ? Condition.class : conditions.content().raw())));
    if (propertyOf(status, GENERATION) != null) {
      tree.compute(GENERATION, (name, none) -> condition.getObservedGeneration());
    }
    return tree;
  }

  /** The condition's tree, with only the fields that this class has. */
  public static Map<String, Object> fitted(Condition condition, Class<?> type) {
    Map<String, Object> tree = Models.DEFAULT.tree(condition);
    JsonType json = Beans.MAPPER.type(type);
    if (json.isBean() && type != Condition.class) {
      tree.keySet().retainAll(Beans.propertiesByName(json).keySet());
    }
    return tree;
  }

  private static @Nullable JsonType propertyOf(@Nullable JsonType type, String name) {
    BeanProperty property =
        type == null || !type.isBean() ? null : Beans.propertiesByName(type).get(name);
    return property == null ? null : property.type();
  }
}
