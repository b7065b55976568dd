package dev.hygiene.fabric8.internal.beans;

import static dev.hygiene.fabric8.internal.beans.Jackson.VERSION_2;
import static dev.hygiene.fabric8.internal.beans.Jackson.ask;
import static dev.hygiene.fabric8.internal.beans.Jackson.invoke;
import static dev.hygiene.fabric8.internal.beans.Jackson.load;
import static dev.hygiene.fabric8.internal.beans.Jackson.method;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Jackson failed to read or write a value. Its own messages quote values, which may be secret, so
 * only the type of its exception and the path are kept.
 */
public final class JacksonFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String path;

  private JacksonFailure(String rootCause, String path) {
    super(rootCause);
    this.path = path;
  }

  static JacksonFailure of(Throwable thrown) {
    return new JacksonFailure(rootCause(thrown), pathOf(thrown));
  }

  /** The simple name of the innermost cause's class. */
  static String rootCause(Throwable thrown) {
    Throwable cause = thrown.getCause();
    return cause == null ? thrown.getClass().getSimpleName() : rootCause(cause);
  }

  /** Where in the document it happened, such as {@code .ports[0].name}; empty if unknown. */
  public String path() {
    return path;
  }

  /** The error to throw to the caller whose value could not be written. */
  public IllegalArgumentException cannotWrite(Object value) {
    return new IllegalArgumentException(
        "%s: Jackson cannot write it (%s). Pass it to KubernetesSerialization.asJson to see why."
            .formatted(value.getClass().getName(), getMessage()));
  }

  private static String pathOf(@Nullable Throwable thrown) {
    if (thrown == null) {
      return "";
    }
    if (!load(VERSION_2 ? "JsonMappingException" : "DatabindException").isInstance(thrown)) {
      return pathOf(thrown.getCause());
    }
    StringBuilder path = new StringBuilder();
    for (Object step : (List<?>) ask(thrown, "getPath")) {
      Object name = invoke(method(step, VERSION_2 ? "getFieldName" : "getPropertyName"), step);
      path.append(name == null ? "[" + ask(step, "getIndex") + "]" : "." + name);
    }
    return path.toString();
  }
}
