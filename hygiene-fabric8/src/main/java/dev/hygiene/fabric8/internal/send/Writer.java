package dev.hygiene.fabric8.internal.send;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Drift;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.plan.Decision;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.plan.DesiredStatus;
import dev.hygiene.core.internal.plan.Live;
import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.plan.MetadataEdit;
import dev.hygiene.core.internal.plan.Plan;
import dev.hygiene.core.internal.plan.Receipt;
import dev.hygiene.core.internal.plan.Removal;
import dev.hygiene.core.internal.plan.Target;
import dev.hygiene.core.internal.schema.KindRules;
import dev.hygiene.core.internal.schema.Schema;
import dev.hygiene.core.internal.stored.ChildLabels;
import dev.hygiene.core.internal.stored.ReceiptAnnotation;
import dev.hygiene.core.internal.stored.RestartInputs;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Snapshot;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.error.UndeclaredFieldException;
import dev.hygiene.fabric8.internal.live.Call;
import dev.hygiene.fabric8.internal.live.LiveObjects;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.model.StatusClasses;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The entry point of this package. It turns each method of the public API that is about one object
 * into an intent, and passes that to the {@link Sender}. Safe across threads.
 */
public final class Writer implements ObjectCalls {
  private final Settings settings;
  private final Models models;
  private final LiveObjects live;
  private final Intents intents;
  private final Sender sender;
  private final UndeclaredFields undeclared;
  private final SecretUids secrets;
  private final UnseenInputs unseenInputs;
  private final StuckRolls stuck;
  private final StatusWriter statuses;

  public Writer(Wiring wiring) {
    this.settings = wiring.settings();
    this.models = wiring.models();
    this.live = wiring.live();
    this.intents = new Intents(wiring);
    this.sender = new Sender(wiring);
    this.undeclared = new UndeclaredFields(settings, wiring.listeners());
    this.secrets = new SecretUids(wiring);
    this.unseenInputs = new UnseenInputs(wiring);
    this.stuck = new StuckRolls(wiring);
    this.statuses = new StatusWriter(wiring, sender, undeclared);
  }

  /** What an apply would do. It leaves no receipt, so asking never changes a later answer. */
  @Override
  public Drift drift(
      HasMetadata object, @Nullable HasMetadata stored, @Nullable RestartInputs inputs) {
    Desired desired = desired(object, stored, inputs, false);
    if (stored == null) {
      Difference all = Difference.at(Path.ROOT, Change.Kind.ADDED);
      return new Drift(
          List.of(settings.options().masksFor(desired).show(all, null)), RestartDecision.NONE);
    }
    Decision decision = sender.drift(live.call(desired, object, stored));
    return decision instanceof Plan plan
        ? new Drift(plan.changes(), plan.restart())
        : new Drift(List.of(), ((Decision.Quiet) decision).pending());
  }

  /** Whether the stored object is known to need no write and no roll. It sends no request. */
  public boolean isAsDesired(Desired desired, HasMetadata stored) {
    return sender.drift(live.call(desired, stored, stored)) instanceof Decision.Quiet quiet
        && quiet.pending().reasons().isEmpty();
  }

  /** The published schema of a custom resource. */
  public Schema schemaOf(Target target, HasMetadata object) {
    return sender.schemaOf(live.call(new Lookup(target, Lookup.Need.NEWEST), object, object));
  }

  /**
   * Why the last apply found the roll of this version of a StatefulSet stuck, with the cure; null
   * if it did not.
   */
  public @Nullable String whyStuck(HasMetadata stored) {
    return stuck.whyStuck(stored);
  }

  /**
   * Applies an object.
   *
   * @param owner the user's resource, if the hash names one
   */
  @Override
  public <T extends HasMetadata> ApplyResult<T> apply(
      T object, @Nullable T cached, @Nullable RestartInputs inputs, @Nullable HasMetadata owner) {
    return apply(
        desired(object, cached, inputs, true),
        object,
        cached,
        contextFor(object, ApplyContext.Recreate.NOW, owner));
  }

  /** As {@link #apply}, if the cached copy shows that there is nothing to send; otherwise empty. */
  @Override
  public <T extends HasMetadata> Optional<ApplyResult<T>> applyIfUnchanged(
      T object, T cached, @Nullable RestartInputs inputs, @Nullable HasMetadata owner) {
    return applyIfUnchanged(
        desired(object, cached, inputs, true),
        object,
        cached,
        contextFor(object, ApplyContext.Recreate.NEVER, owner));
  }

  /** The same, for an intent that the caller has already built from the object. */
  public <T extends HasMetadata> Optional<ApplyResult<T>> applyIfUnchanged(
      Desired desired, T object, @Nullable T cached, ApplyContext context) {
    Call<T> call = live.call(desired, object, cached);
    ApplyResult<T> result = sender.sendIfQuiet(call, context);
    if (result != null) {
      followUp(call, result, context);
    }
    return Optional.ofNullable(result);
  }

  /** Applies an object, unless one of that name exists. */
  @Override
  public <T extends HasMetadata> Optional<ApplyResult<T>> applyIfAbsent(
      T object, @Nullable RestartInputs inputs) {
    Desired any = desired(object, null, inputs, true);
    Desired desired = any.with(any.inputs(), Target.NOT_YET_CREATED);
    return Optional.of(
            apply(desired, object, null, contextFor(object, ApplyContext.Recreate.LATER, null)))
        .filter(result -> result.outcome() != Outcome.GONE);
  }

  /** Applies an intent that the caller has already built from the object. */
  public <T extends HasMetadata> ApplyResult<T> apply(
      Desired desired, T object, @Nullable T cached, ApplyContext context) {
    Call<T> call = live.call(desired, object, cached);

    UndeclaredFields.Refused known = undeclared.current(call);
    if (known != null && desired.meaning().equals(known.meaning())) {
      throw new UndeclaredFieldException(
          call.ref().toString(), known.paths(), desired.target().builtIn());
    }
    try {
      ApplyResult<T> result = sender.send(call, context);
      followUp(call, result, context);
      return result;
    } catch (UndeclaredFieldException problem) {
      undeclared.recordRefusal(call, desired.meaning(), problem);
      throw problem;
    }
  }

  private void followUp(Call<?> call, ApplyResult<?> result, ApplyContext context) {
    undeclared.forget(call.key(), false);
    if (result.outcome() == Outcome.GONE) {
      return;
    }
    if (call.intent().target().isSecret()) {
      secrets.applied(call.key(), result.resource());
    }
    if (KindRules.leavesPods(call.ref().apiKind()) && !result.restart().isPending()) {
      stuck.check(result.resource(), context);
    }
    requeueAtReceiptExpiry(call.key(), result.resource(), context);
  }

  /**
   * No watch event shows that a webhook has changed its behaviour, so an object with a stored
   * receipt is reconciled again when the receipt expires.
   */
  private void requeueAtReceiptExpiry(Fingerprint key, HasMetadata stored, ApplyContext context) {
    Map<String, String> annotations =
        requireNonNullElse(stored.getMetadata().getAnnotations(), Map.of());
    Receipt receipt =
        ReceiptAnnotation.in(annotations, settings.options().manager()) == null
            ? null
            : live.memories().get(key).object();
    long remaining =
        receipt == null ? -1 : receipt.time() + Receipt.LIFETIME - settings.clock().millis();
    if (remaining >= 0) {
      context.requeue(settings, stored, Duration.ofMillis(remaining));
    }
  }

  /** The inputs of a workload, with a key for each Secret's digest. */
  public RestartInputs keyed(RestartInputs inputs, HasMetadata workload) {
    return secrets.keyed(
        inputs, workload, intents.withNamespace(Names.of(workload)).namespace(), true);
  }

  /** The inputs of a hand-built hash, where only what the server lacks counts as missing. */
  public RestartInputs checked(RestartInputs inputs, HasMetadata workload) {
    return unseenInputs.checked(
        inputs, workload, intents.withNamespace(Names.of(workload)).namespace(), true);
  }

  /**
   * The intent to apply an object. The inputs of its restart hash are completed with what only the
   * server knows: the uids of Secrets, and whether the objects that the hash lacks are really
   * missing.
   */
  private Desired desired(
      HasMetadata object,
      @Nullable HasMetadata cached,
      @Nullable RestartInputs inputs,
      boolean mayAsk) {
    ObjectRef ref =
        cached == null ? Names.of(object) : Live.locate(Names.of(object), Names.of(cached));
    Snapshot snapshot = models.snapshot(ref, object);
    if (cached == null) {
      // A request may come next. Reading the object first refuses one that is too large.
      snapshot.fingerprint();
    }
    RestartInputs complete = inputs;
    if (inputs != null) {
      String namespace = intents.withNamespace(ref).namespace();
      complete =
          unseenInputs.checked(
              secrets.keyed(inputs, object, namespace, mayAsk), object, namespace, mayAsk);
    }
    return intents.desired(intents.target(object, ref, ""), snapshot, object, complete);
  }

  @Override
  public <T extends HasMetadata> ApplyResult<T> applyStatus(T resource, Object status) {
    Target target = intents.existing(resource);
    StatusClasses.requireStatus(target.ref(), status);
    ObjectCopy<T> copy = new ObjectCopy<>(resource, models);
    Object fields =
        status instanceof Condition one
            ? StatusClasses.statusWith(one, resource.getClass(), settings.clock().instant())
            : status;
    DesiredStatus intent =
        new DesiredStatus(
            target,
            models.snapshot(target.ref(), Map.of(DesiredStatus.STATUS, fields)),
            copy,
            settings.fieldOptions(resource),
            status instanceof Condition);
    return statuses.write(
        new Call<>(intent, live.keyOf(target.ref()), resource, copy, null), intent);
  }

  /** Stores the baseline of a workload that has none. */
  @Override
  public <T extends HasMetadata> T recordBaseline(T workload, RestartInputs inputs) {
    return edit(
            new MetadataEdit.FirstBaseline(intents.existing(workload), keyed(inputs, workload)),
            workload)
        .orElse(workload);
  }

  /** Adds a finalizer. The result is empty if the object is deleted or being deleted. */
  @Override
  public <T extends HasMetadata> Optional<T> addFinalizer(T resource, String finalizer) {
    return edit(new MetadataEdit.Finalizer(intents.existing(resource), finalizer, true), resource)
        .filter(stored -> !stored.isMarkedForDeletion());
  }

  /**
   * Removes a finalizer. The result is empty if the object is gone, or if this was its last
   * finalizer and lets its deletion finish.
   */
  @Override
  public <T extends HasMetadata> Optional<T> removeFinalizer(T resource, String finalizer) {
    Optional<T> edited =
        edit(new MetadataEdit.Finalizer(intents.existing(resource), finalizer, false), resource);
    // Removing the last finalizer deletes the object, and the reply is its last stored state.
    if (edited.isPresent()
        && edited.get().isMarkedForDeletion()
        && edited.get().getFinalizers().stream().allMatch(finalizer::equals)) {
      if (settings.previewLog() == null) {
        forget(resource);
        live.markGone(live.keyOf(intents.existing(resource).ref()));
      }
      return Optional.empty();
    }
    return edited;
  }

  /** Sets labels or annotations; a null value removes its key. */
  @Override
  public <T extends HasMetadata> Optional<T> keys(
      T resource, String map, Map<String, @Nullable String> wanted) {
    return edit(new MetadataEdit.Keys(intents.existing(resource), map, wanted), resource);
  }

  /** Deletes an object. Returns false if it is already deleted or being deleted. */
  @Override
  public boolean delete(HasMetadata object) {
    return remove(object, "the operator asked for it", null, false).outcome() != Outcome.GONE;
  }

  /**
   * Sends a {@link Removal}. If the result has changes, the object was not deleted, and only lost
   * this owner's labels and reference.
   */
  public ApplyResult<HasMetadata> remove(
      HasMetadata object, String reason, @Nullable ChildLabels labels, boolean spare) {
    Removal removal = new Removal(intents.existing(object), reason, labels, spare);
    return sender.send(
        new Call<>(removal, live.keyOf(removal.target().ref()), object, null, null),
        ApplyContext.PLAIN);
  }

  /** The newest known version of the object that was copied; empty if it is gone. */
  @Override
  public <T extends HasMetadata> Optional<T> latest(T copy, Lookup.Need need) {
    return sender.lookUp(live.call(new Lookup(intents.existing(copy), need), copy, copy));
  }

  /** The stored object with the same kind, namespace and name; empty if there is none. */
  public <T extends HasMetadata> Optional<T> find(T named, Lookup.Need need) {
    return find(intents.target(named, Names.of(named), ""), named, need);
  }

  /** The stored object for a target, in the class of {@code like}; empty if there is none. */
  public <T extends HasMetadata> Optional<T> find(Target target, T like, Lookup.Need need) {
    return sender.lookUp(live.call(new Lookup(target, need), like, null));
  }

  /** Whether an event shows only a write of ours. */
  @Override
  public boolean wrote(@Nullable HasMetadata before, HasMetadata after) {
    return live.wrote(before, after);
  }

  /** Drops all that is remembered of an object. */
  @Override
  public void forget(HasMetadata object) {
    ObjectRef ref = intents.existing(object).ref();
    live.forget(ref);
    undeclared.forget(live.keyOf(ref));
    if (settings.previewLog() != null) {
      settings.previewLog().forget(ref);
    }
  }

  /** Edits an object's metadata. The result is empty if the object is gone. */
  public <T extends HasMetadata> Optional<T> edit(MetadataEdit edit, T resource) {
    ApplyResult<T> result = sender.send(live.call(edit, resource, resource), ApplyContext.PLAIN);
    return result.outcome() == Outcome.GONE ? Optional.empty() : Optional.of(result.resource());
  }

  private ApplyContext contextFor(
      HasMetadata object, ApplyContext.Recreate ifChosen, @Nullable HasMetadata owner) {
    return new ApplyContext(
        settings.recreated().test(object) ? ifChosen : ApplyContext.Recreate.NEVER,
        Confirmation.NONE,
        owner,
        null);
  }
}
