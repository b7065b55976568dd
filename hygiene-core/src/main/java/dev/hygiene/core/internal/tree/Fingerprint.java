package dev.hygiene.core.internal.tree;

import org.jspecify.annotations.Nullable;

/**
 * The first 128 bits of a SHA-256, used to recognise a value again without keeping it. It lives in
 * memory only, so its encoding may change in any release.
 */
public record Fingerprint(long high, long low) {
  /** The fingerprint of a tree. Map order and the Java type of a number do not change it. */
  public static Fingerprint ofTree(@Nullable Object tree) {
    return FingerprintBuilder.begin().addTree(tree).build();
  }

  public static Fingerprint ofText(String text) {
    return FingerprintBuilder.begin().add(text).build();
  }

  /**
   * Combines two fingerprints by XOR. Their order does not matter and equal ones cancel out, so the
   * two must be of different kinds of value.
   */
  public Fingerprint and(Fingerprint other) {
    return new Fingerprint(high ^ other.high, low ^ other.low);
  }

  // Written by hand because a record's generated equals and hashCode are slow before the JIT
  // compiles their callers.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Fingerprint that && high == that.high && low == that.low;
  }

  @Override
  public int hashCode() {
    return (int) high;
  }

  @Override
  public String toString() {
    return "Fingerprint";
  }
}
