package dev.hygiene.samples.kafka.render;

/** The spec passed the CRD's validation and still cannot be rendered. Only an edit will help. */
public final class InvalidSpecException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  InvalidSpecException(String message) {
    super(message);
  }
}
