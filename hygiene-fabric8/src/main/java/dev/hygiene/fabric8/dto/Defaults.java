package dev.hygiene.fabric8.dto;

import static java.util.Objects.requireNonNull;

import dev.hygiene.fabric8.internal.beans.DefaultsCopier;

/** Fills in the defaults of the properties that the user left out. */
public final class Defaults {
  private Defaults() {}

  /**
   * A deep copy in which every null property that has a default holds it, at any depth. A default
   * is declared with {@link CodeDefault} or fabric8's {@code @Default}, or else is what a fresh
   * instance of the class holds. A null object stays null unless it has a default itself.
   *
   * <p>Read the copy in business logic, and never write it to the cluster: that would add the
   * defaults to the user's document.
   *
   * @throws IllegalArgumentException naming the class and property, if a default does not fit its
   *     type or the object contains itself
   */
  public static <T> T fill(T dto) {
    return DefaultsCopier.fill(requireNonNull(dto, "dto"));
  }
}
