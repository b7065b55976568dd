package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.stored.Inventory;
import dev.hygiene.core.internal.stored.OwnerRecord;
import dev.hygiene.fabric8.internal.model.Models;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an owner's {@link Inventory} in its annotation.
 *
 * <p>The owner belongs to Git, so the annotation may be wiped, or replaced by an old export. Then
 * what this process last stored counts, and is stored again. If it has stored nothing, an old
 * export still names records, but says nothing about their values.
 */
final class StoredInventory {
  /**
   * The inventory as of one version of the owner. It is kept between passes.
   *
   * @param annotation where it is to be stored
   * @param stored the annotation's value in that version; null if it has none
   */
  record Parsed(
      String resourceVersion,
      OwnerRecord annotation,
      @Nullable String stored,
      Inventory inventory) {}

  private final ChildrenRequest request;
  private final OwnerRecords records;

  StoredInventory(ChildrenRequest request, OwnerRecords records) {
    this.request = request;
    this.records = records;
  }

  /** The inventory, by the newest copy of the owner. */
  Inventory get() {
    return parsed().inventory();
  }

  /** Whether the owner's annotation holds exactly this inventory. */
  @SuppressWarnings("ReferenceEquality") // An idle pass has changed nothing, and formats nothing.
  boolean isStored(Inventory inventory) {
    Parsed parsed = parsed();
    return (inventory == parsed.inventory() && parsed.stored() != null)
        || Objects.equals(parsed.stored(), OwnerRecord.format(inventory.items()));
  }

  /**
   * Stores the inventory.
   *
   * @throws IllegalStateException if the owner does not have it afterwards
   */
  void put(Inventory inventory) {
    if (isStored(inventory)) {
      return;
    }
    Parsed before = parsed();
    records.update(before.annotation(), inventory.items());
    if (!records.items(before.annotation()).containsAll(inventory.items())) {
      throw new IllegalStateException(
          "%s: the annotation %s was not stored, so no further call is made. Check that the owner exists, and that no admission policy removes it."
              .formatted(request, before.annotation().key()));
    }
  }

  private Parsed parsed() {
    Parsed last = request.known().inventory;
    HasMetadata owner = requireNonNullElse(records.owner(), request.owner());
    Map<String, String> annotations =
        requireNonNullElse(owner.getMetadata().getAnnotations(), Map.of());
    String version = request.copyOf(owner).resourceVersion();
    // Copies of one version can differ, since an informer may strip annotations or managedFields.
    if (last != null
        && !records.isConfirmed()
        && version.equals(last.resourceVersion())
        && Objects.equals(annotations.get(last.annotation().key()), last.stored())) {
      return last;
    }
    String manager = request.options().manager();
    String prefix = Inventory.prefixOf(manager, request.target().uid());
    int number = Inventory.numberIn(annotations.keySet(), prefix);
    OwnerRecord annotation = new OwnerRecord(prefix + number);
    String stored = annotations.get(annotation.key());
    if (stored != null
        && !records.isConfirmed()
        && Models.entries(owner).isEmpty()
        && (last == null || !stored.equals(last.stored()))) {
      // An informer has stripped managedFields, and only they show who wrote this value.
      records.load(Lookup.Need.FRESH);
      return parsed();
    }
    Inventory listed = Inventory.parse(OwnerRecord.parse(stored));
    Inventory remembered =
        last == null || last.inventory().scopes().isEmpty() ? null : last.inventory();
    Parsed next;
    if (stored == null) {
      next = new Parsed(version, annotation, null, requireNonNullElse(remembered, Inventory.EMPTY));
    } else if (annotation.otherWriter(request.copyOf(owner), manager) != null) {
      next =
          new Parsed(
              version,
              new OwnerRecord(prefix + (number + 1)),
              null,
              requireNonNullElse(remembered, listed.distrusted()));
    } else {
      next = new Parsed(version, annotation, stored, listed);
    }
    request.known().inventory = next;
    return next;
  }
}
