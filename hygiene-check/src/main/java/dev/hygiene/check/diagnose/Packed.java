package dev.hygiene.check.diagnose;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.UUID;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * One version of an object, compressed. A long text in it is replaced by its length and a digest.
 */
final class Packed {
  private static final int MAX_TEXT = 1000;

  /** Digests are shown. With a key that is never shown, they cannot confirm a guess at a text. */
  private static final String KEY = UUID.randomUUID().toString();

  private final byte[] bytes;

  Packed(Map<String, Object> object) {
    var out = new ByteArrayOutputStream();
    try (var deflater = new DeflaterOutputStream(out)) {
      deflater.write(Json.write(shortened(object)).getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    bytes = out.toByteArray();
  }

  int size() {
    return bytes.length;
  }

  Map<String, Object> unpack() {
    try (var inflater = new InflaterInputStream(new ByteArrayInputStream(bytes))) {
      return Trees.map(Json.readObject(new String(inflater.readAllBytes(), UTF_8)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Replaces the long texts in place. */
  private static Object shortened(Object value) {
    if (value instanceof String text && text.length() > MAX_TEXT) {
      return "<%d characters, digest %x>"
          .formatted(text.length(), Fingerprint.ofText(KEY + text).high());
    }
    if (Trees.isMap(value)) {
      Trees.map(value).replaceAll((key, child) -> shortened(child));
    } else if (Trees.isList(value)) {
      Trees.list(value).replaceAll(Packed::shortened);
    }
    return value;
  }
}
