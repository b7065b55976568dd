package dev.hygiene.fabric8.internal.write;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Drift;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.format.RestartInputs;
import dev.hygiene.core.internal.plan.Decision;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.plan.DesiredStatus;
import dev.hygiene.core.internal.plan.Intent;
import dev.hygiene.core.internal.plan.Live;
import dev.hygiene.core.internal.plan.MetadataEdit;
import dev.hygiene.core.internal.plan.Plan;
import dev.hygiene.core.internal.plan.Target;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.error.UndeclaredFieldException;
import dev.hygiene.fabric8.internal.listen.Listeners;
import dev.hygiene.fabric8.internal.model.Clients;
import dev.hygiene.fabric8.internal.model.ModelShapes;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The way into this package: turns each verb of the public API into an intent for the sender. Safe
 * across threads.
 */
public final class Writer {
  private final Settings settings;
  private final Models models;
  private final String defaultNamespace;
  private final Sender sender;
  private final Deleter deleter;
  private final UndeclaredFields undeclared;

  /** Sends no request. */
  public Writer(KubernetesClient client, Settings settings) {
    Listeners listeners = new Listeners(settings.listeners(), settings.observeOnly());
    this.settings = settings;
    this.models = new Models(client.getKubernetesSerialization());
    this.defaultNamespace = requireNonNullElse(client.getNamespace(), "");
    Requests requests = new Requests(client, models, settings);
    Schemas schemas =
        new Schemas(
            new OpenApiDocuments(Clients.withoutRetries(client)), listeners, settings.clock());
    this.sender = new Sender(requests, schemas, models, listeners, settings);
    this.deleter = new Deleter(requests, listeners, settings.ledger());
    this.undeclared = new UndeclaredFields(settings, listeners);
  }

  /** What an apply would do. It leaves no receipt, so asking never changes a later answer. */
  public Drift drift(
      HasMetadata object, @Nullable HasMetadata live, @Nullable RestartInputs inputs) {
    Desired desired = desired(object, live, inputs, "");
    if (live == null) {
      Difference all = Difference.at(Path.ROOT, Change.Kind.ADDED);
      return new Drift(
          List.of(settings.options().masksFor(desired).show(all, null)), RestartDecision.NONE);
    }
    Decision decision = sender.preview(call(desired, object, live));
    return decision instanceof Plan plan
        ? new Drift(plan.changes(), plan.restart())
        : new Drift(List.of(), ((Decision.Quiet) decision).pending());
  }

  /** Applies an object. */
  public <T extends HasMetadata> Result<T> apply(
      T object, @Nullable T cached, @Nullable RestartInputs inputs) {
    return apply(desired(object, cached, inputs, ""), object, cached);
  }

  /** Applies an object unless one of its name exists. */
  public <T extends HasMetadata> Optional<Result<T>> applyIfAbsent(
      T object, @Nullable RestartInputs inputs) {
    return Optional.of(apply(desired(object, null, inputs, Target.UNBORN), object, null))
        .filter(result -> result.outcome() != Outcome.GONE);
  }

  private <T extends HasMetadata> Result<T> apply(Desired desired, T object, @Nullable T cached) {
    Call<T> call = call(desired, object, cached);
    UndeclaredFields.Refused known = undeclared.current(call);
    if (known != null && desired.meaning().equals(known.meaning())) {
      throw new UndeclaredFieldException(
          call.ref().toString(), known.paths(), desired.target().builtIn());
    }
    try {
      Result<T> result = sender.send(call);
      undeclared.forget(call);
      return result;
    } catch (UndeclaredFieldException problem) {
      undeclared.note(call, desired.meaning(), problem);
      throw problem;
    }
  }

  /** Applies a status. */
  public <T extends HasMetadata> Result<T> applyStatus(T live, Object status) {
    Target target = existing(live);
    requireNonNull(
        status, () -> target.ref() + ": .status is null. Pass an empty one to clear it.");
    Map<String, Object> body =
        models.parse(models.json(target.ref(), Map.of(DesiredStatus.STATUS, status)));
    ObjectCopy<T> copy = new ObjectCopy<>(live, models);
    DesiredStatus intent = new DesiredStatus(target, body, copy, settings.fieldOptions(live));
    return new StatusWriter(sender, undeclared)
        .write(new Call<>(intent, keyOf(target.ref()), live, copy), intent);
  }

  /** Stores the baseline of a workload that has none. */
  public <T extends HasMetadata> T recordBaseline(T workload, RestartInputs inputs) {
    return edit(new MetadataEdit.FirstBaseline(existing(workload), inputs), workload)
        .orElse(workload);
  }

  /** The object with the finalizer; empty if it is gone or going. */
  public <T extends HasMetadata> Optional<T> addFinalizer(T resource, String finalizer) {
    return edit(new MetadataEdit.Finalizer(existing(resource), finalizer, true), resource)
        .filter(live -> !live.isMarkedForDeletion());
  }

  /** The object without the finalizer; empty if it is gone, or nothing else holds it. */
  public <T extends HasMetadata> Optional<T> removeFinalizer(T resource, String finalizer) {
    Optional<T> edited =
        edit(new MetadataEdit.Finalizer(existing(resource), finalizer, false), resource);
    // Removing the last finalizer deletes the object, and the reply is its last stored state.
    if (edited.isPresent()
        && edited.get().isMarkedForDeletion()
        && edited.get().getFinalizers().stream().allMatch(finalizer::equals)) {
      if (!settings.observeOnly()) {
        forget(resource);
      }
      return Optional.empty();
    }
    return edited;
  }

  /** Sets labels or annotations; a null value removes its key. */
  public <T extends HasMetadata> Optional<T> keys(
      T resource, String map, Map<String, @Nullable String> wanted) {
    return edit(new MetadataEdit.Keys(existing(resource), map, wanted), resource);
  }

  /** Deletes an object; false if it is gone or going. */
  public boolean delete(HasMetadata object) {
    return deleter.delete(existing(object), object);
  }

  /** Whether the step between two versions of an object was a write of ours. */
  public boolean wrote(@Nullable HasMetadata before, HasMetadata after) {
    return sender.wrote(
        keyOf(existing(after).ref()),
        before == null ? null : new ObjectCopy<>(before, models),
        new ObjectCopy<>(after, models));
  }

  /** Drops all that is remembered of an object. */
  public void forget(HasMetadata object) {
    ObjectRef ref = existing(object).ref();
    sender.forget(ref, keyOf(ref));
    undeclared.forget(keyOf(ref));
    if (settings.ledger() != null) {
      settings.ledger().forget(ref);
    }
  }

  private <T extends HasMetadata> Optional<T> edit(MetadataEdit edit, T resource) {
    Result<T> result = sender.send(call(edit, resource, resource));
    return result.outcome() == Outcome.GONE ? Optional.empty() : Optional.of(result.resource());
  }

  private Desired desired(
      HasMetadata object,
      @Nullable HasMetadata cached,
      @Nullable RestartInputs inputs,
      String uid) {
    ObjectRef ref =
        cached == null ? Names.of(object) : Live.locate(Names.of(object), Names.of(cached));
    return new Desired(
        target(object, ref, uid),
        "",
        models.snapshot(ref, object),
        settings.fieldOptions(object),
        inputs,
        settings.options().filter());
  }

  /** The very object that a copy is of, and no later one of its name. */
  private Target existing(HasMetadata copy) {
    return target(copy, Names.of(copy), requireNonNullElse(copy.getMetadata().getUid(), ""));
  }

  private Target target(HasMetadata object, ObjectRef ref, String uid) {
    Class<?> type = models.classOf(object);
    ObjectRef scoped =
        Namespaced.class.isAssignableFrom(type)
            ? ref.orIn(defaultNamespace)
            : GenericKubernetesResource.class.isAssignableFrom(type) ? ref : ref.in("");
    return new Target(scoped, Models.shapeOf(type), ModelShapes.isBuiltIn(type), uid);
  }

  private <T extends HasMetadata> Call<T> call(Intent intent, T object, @Nullable T cached) {
    return new Call<>(
        intent,
        keyOf(intent.target().ref()),
        object,
        cached == null ? null : new ObjectCopy<>(cached, models));
  }

  /** A generic object does not show whether its kind has namespaces, so every key has one. */
  private Fingerprint keyOf(ObjectRef ref) {
    return ref.orIn(defaultNamespace).key();
  }
}
