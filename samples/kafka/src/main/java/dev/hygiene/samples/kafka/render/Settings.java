package dev.hygiene.samples.kafka.render;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.function.Predicate;

/** The settings of a server: the operator's and the user's, all as text. */
public final class Settings {
  /** The file of the settings that a running server takes in, so that they need no restart. */
  public static final String DYNAMIC_FILE = "dynamic.properties";

  private final Map<String, String> values;

  /**
   * Checks the user's settings.
   *
   * @param field where the user's settings are in the resource
   * @param reserved the keys, besides those of {@code operators}, that the user may not set
   */
  Settings(
      Map<String, String> operators,
      String field,
      Map<String, Object> users,
      Predicate<String> reserved) {
    values = new HashMap<>(operators);
    users.forEach(
        (key, value) -> {
          if (operators.containsKey(key) || reserved.test(key)) {
            throw new InvalidSpecException(
                "%s: the operator sets %s. Remove it.".formatted(field, key));
          }
          if (!(value instanceof String || value instanceof Number || value instanceof Boolean)) {
            throw new InvalidSpecException(
                "%s: %s is not text, a number or a boolean. Give it such a value, or remove it."
                    .formatted(field, key));
          }
          // Double.toString would write 0.0001 as 1.0E-4.
          values.put(
              key,
              value instanceof Double number
                  ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()
                  : value.toString());
        });
  }

  /** The files of a ConfigMap, which a node joins when it starts. */
  Map<String, String> files(Predicate<String> dynamic) {
    return Map.of("server.properties", file(dynamic.negate()), DYNAMIC_FILE, file(dynamic));
  }

  private String file(Predicate<String> keys) {
    Properties properties = new Properties();
    values.keySet().stream().filter(keys).forEach(key -> properties.put(key, values.get(key)));
    var bytes = new ByteArrayOutputStream();
    try {
      properties.store(bytes, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // store() escapes keys and values, but it adds the date and has no fixed order.
    return bytes
        .toString(ISO_8859_1)
        .lines()
        .filter(line -> !line.startsWith("#"))
        .sorted()
        .map(line -> line + "\n")
        .collect(joining());
  }
}
