package dev.hygiene.fabric8.internal.send;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.plan.Target;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.stored.RestartInputs;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Snapshot;
import dev.hygiene.fabric8.internal.model.ModelShapes;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.Names;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import org.jspecify.annotations.Nullable;

/** Turns fabric8 objects into the intents and targets that the planner takes. */
public final class Intents {
  private record Kind(Shape shape, boolean builtIn, boolean namespaced, boolean generic) {}

  private static final ClassValue<Kind> KINDS =
      new ClassValue<>() {
        @Override
        protected Kind computeValue(Class<?> type) {
          return new Kind(
              Models.shapeOf(type),
              ModelShapes.isBuiltIn(type),
              Namespaced.class.isAssignableFrom(type),
              GenericKubernetesResource.class.isAssignableFrom(type));
        }
      };

  private final Settings settings;
  private final Models models;
  private final String defaultNamespace;

  public Intents(Wiring wiring) {
    this.settings = wiring.settings();
    this.models = wiring.models();
    this.defaultNamespace = wiring.server().defaultNamespace();
  }

  /** The intent to apply a snapshot of the object. */
  public Desired desired(
      Target target, Snapshot snapshot, HasMetadata object, @Nullable RestartInputs inputs) {
    return new Desired(
        target, "", snapshot, settings.fieldOptions(object), inputs, settings.options().filter());
  }

  /**
   * Targets the object with this copy's uid, and not a later one of the same name. If the copy has
   * no uid, any object of that name matches.
   */
  public Target existing(HasMetadata copy) {
    return target(copy, Names.of(copy), requireNonNullElse(copy.getMetadata().getUid(), ""));
  }

  /**
   * Targets the object of this name and uid. A namespaced kind gets the client's namespace by
   * default, and a cluster-scoped kind loses any namespace that was given.
   */
  public Target target(HasMetadata object, ObjectRef ref, String uid) {
    Kind kind = KINDS.get(models.classOf(object));
    ObjectRef scoped =
        kind.namespaced() ? ref.orIn(defaultNamespace) : kind.generic() ? ref : ref.in("");
    return new Target(scoped, kind.shape(), kind.builtIn(), uid);
  }

  ObjectRef withNamespace(ObjectRef ref) {
    return ref.orIn(defaultNamespace);
  }
}
