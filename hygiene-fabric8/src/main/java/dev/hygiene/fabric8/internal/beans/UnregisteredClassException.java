package dev.hygiene.fabric8.internal.beans;

/**
 * Thrown in a native image for a class that is not registered for reflection. Such a class seems to
 * have no fields, so every change to one would be missed.
 */
public final class UnregisteredClassException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  private UnregisteredClassException(Class<?> type) {
    super(
        "%s is not registered for reflection, so this native image cannot see its fields. Annotate it with @RegisterForReflection, or add it to reflect-config.json."
            .formatted(type.getName()));
  }

  /**
   * Refuses a class if it or a superclass shows no member at all. On a JVM that cannot happen,
   * since every class has a constructor.
   */
  static void check(Class<?> type) {
    for (Class<?> each = type;
        each != null && !each.isInterface() && !each.getName().startsWith("java.");
        each = each.getSuperclass()) {
      if (each.getDeclaredConstructors().length == 0
          && each.getDeclaredFields().length == 0
          && each.getDeclaredMethods().length == 0) {
        throw new UnregisteredClassException(each);
      }
    }
  }
}
