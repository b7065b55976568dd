package dev.hygiene.core.internal.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link Fingerprint} from a sequence of texts, scalars and brackets.
 *
 * <p>The encoding is unambiguous, because each text is preceded by its length, and every other part
 * starts with a character that no length starts with. For example, {@code ["ab", "c"]} is hashed as
 * {@code [ 2 a b 1 c ]} and {@code ["a", "bc"]} as {@code [ 1 a 2 b c ]}. A large text is replaced
 * by its {@link Sha256} digest, which is cached.
 *
 * <p>Some values are encoded alike because they mean the same in a request: 1 and 1.0, bytes and
 * their base64 text, and an unpaired surrogate and the {@code ?} that UTF-8 encoding makes of it.
 */
public final class FingerprintBuilder implements TreeSink {
  /**
   * A length below this character's code, 60, is written as one character. Any other is written as
   * this character and four more, of 7 bits each.
   */
  private static final char LONG_TEXT = '<';

  /** Precedes a scalar in its printed form. */
  private static final char SCALAR = '=';

  /** Precedes a whole number of at most 28 bits, written in four characters. */
  private static final char SMALL_NUMBER = '>';

  /** Precedes the digest that stands for a large text. */
  private static final char DIGEST = '@';

  private static final int MAX_PREFIX = 5;

  /** Creating a builder takes longer than hashing a name does, so each thread reuses one. */
  private static final ThreadLocal<FingerprintBuilder> REUSED =
      ThreadLocal.withInitial(FingerprintBuilder::new);

  private final MessageDigest digest = Sha256.create();

  // A StringBuilder takes twice as long, and hashing is a third of an idle apply.
  private final char[] characters = new char[MAX_PREFIX + Sha256.LARGE_TEXT];
  private int size;
  private boolean inUse;

  private FingerprintBuilder() {}

  /** An empty builder, for this thread only. */
  public static FingerprintBuilder begin() {
    FingerprintBuilder builder = REUSED.get();
    if (builder.inUse) {
      builder = new FingerprintBuilder();
      REUSED.set(builder);
    }
    builder.inUse = true;
    return builder;
  }

  /** Adds a text. */
  public FingerprintBuilder add(String text) {
    int length = text.length();
    if (length >= Sha256.LARGE_TEXT) {
      addSymbol(DIGEST);
      return add(Sha256.ofText(text));
    }
    makeRoom(MAX_PREFIX + length);
    if (length < LONG_TEXT) {
      characters[size++] = (char) length;
    } else {
      addNumber(LONG_TEXT, length);
    }
    text.getChars(0, length, characters, size);
    size += length;
    return this;
  }

  /** Adds a tree, with the keys of its maps in sorted order. */
  public FingerprintBuilder addTree(@Nullable Object tree) {
    if (tree instanceof String text) {
      add(text);
    } else if (tree == null || tree instanceof Number || tree instanceof Boolean) {
      scalar(tree);
    } else if (tree instanceof byte[] bytes) {
      add(Base64.getEncoder().encodeToString(bytes));
    } else if (Trees.isMap(tree)) {
      Map<String, Object> map = Trees.map(tree);
      String[] keys = map.keySet().toArray(new String[0]);
      Arrays.sort(keys);
      bracket(Bracket.MAP);
      for (String key : keys) {
        add(key).addTree(map.get(key));
      }
      bracket(Bracket.END);
    } else if (Trees.isList(tree)) {
      bracket(Bracket.LIST);
      for (Object item : Trees.list(tree)) {
        addTree(item);
      }
      bracket(Bracket.END);
    } else {
      add(tree.toString());
    }
    return this;
  }

  @Override
  public void bracket(Bracket bracket) {
    addSymbol(bracket == Bracket.END ? ']' : bracket == Bracket.MAP ? '{' : '[');
  }

  @Override
  public void text(String text) {
    add(text);
  }

  @Override
  public void scalar(@Nullable Object scalar) {
    Object value = scalar instanceof Integer ? scalar : Trees.scalar(scalar);
    long whole =
        value instanceof Integer || value instanceof Long ? ((Number) value).longValue() : -1;
    if (whole >>> 28 == 0) {
      addNumber(SMALL_NUMBER, (int) whole);
      return;
    }
    // A number that is not finite has become text, as in JSON.
    if (!(value instanceof String)) {
      addSymbol(SCALAR);
    }
    add(String.valueOf(value));
  }

  private void addSymbol(char symbol) {
    makeRoom(1);
    characters[size++] = symbol;
  }

  private void addNumber(char prefix, int number) {
    makeRoom(MAX_PREFIX);
    characters[size++] = prefix;
    for (int shift = 21; shift >= 0; shift -= 7) {
      characters[size++] = (char) ((number >> shift) & 0x7f);
    }
  }

  private void makeRoom(int needed) {
    if (size + needed > characters.length) {
      flush();
    }
  }

  private void flush() {
    digest.update(new String(characters, 0, size).getBytes(UTF_8));
    size = 0;
  }

  /** The fingerprint. The builder must not be used afterwards. */
  public Fingerprint build() {
    flush();
    ByteBuffer hash = ByteBuffer.wrap(digest.digest());
    inUse = false;
    return new Fingerprint(hash.getLong(), hash.getLong());
  }
}
