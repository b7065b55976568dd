package dev.hygiene.check.diagnose;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Trees;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lists one resource, and then watches it until its thread is interrupted. Unlike an informer, it
 * reads a page one object at a time, because a page of large objects can exceed the heap.
 */
final class ResourceWatch {
  /** The depth leaves room below core's own limit, so that whatever is read can be compared. */
  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxNestingDepth(Trees.MAX_DEPTH / 2).build())
              .build());

  private static final Duration PAGE_LIMIT = Duration.ofMinutes(1);
  private static final Duration WATCH_LIMIT = Duration.ofMinutes(5);
  private static final int PAGE = 500;
  private static final int LIST_ATTEMPTS = 5;
  private static final Duration RETRY = Duration.ofSeconds(1);
  private static final int GONE = 410;
  private static final int TOO_MANY_REQUESTS = 429;

  final Resource resource;
  private final String path;
  private final ReadOnlyClient client;
  private final Observations observations;

  /** Where the watch resumes; null if it needs a new list. */
  private @Nullable String version;

  volatile boolean listed;

  /** Whether it had to list again, so that several writes may have been seen as one. */
  volatile boolean relisted;

  /** Why it does not see the resource now; null if it does. */
  volatile @Nullable String problem = "not listed before the end";

  ResourceWatch(
      Resource resource,
      @Nullable String namespace,
      ReadOnlyClient client,
      Observations observations) {
    this.resource = resource;
    this.path = resource.path(namespace);
    this.client = client;
    this.observations = observations;
  }

  /**
   * Takes the first list, and says whether that succeeded. It tries again if the server is busy, or
   * a page's token has expired.
   */
  boolean start() throws InterruptedException {
    for (int attempt = 0; attempt < LIST_ATTEMPTS && !listed; attempt++) {
      try {
        list();
        problem = null;
        listed = true;
      } catch (IOException e) {
        problem = describe(e);
        if (!isRefusal(e, GONE) && !isRefusal(e, TOO_MANY_REQUESTS)) {
          break;
        }
        Thread.sleep(RETRY.toMillis());
      }
    }
    return listed;
  }

  /** Retries every failure, since a server that is starting even answers with 403 and 404. */
  void follow() throws InterruptedException {
    while (true) {
      try {
        if (version == null) {
          list();
          relisted = true;
        }
        watch();
      } catch (IOException e) {
        version = isRefusal(e, GONE) ? null : version;
        problem = "listed, but the watch failed: " + describe(e);
      }
      Thread.sleep(RETRY.toMillis());
    }
  }

  private void list() throws IOException, InterruptedException {
    Set<ObjectRef> present = new HashSet<>();
    Map<String, Object> metadata;
    String next = "";
    do {
      metadata = Map.of();
      String query = "?limit=" + PAGE + "&continue=" + URLEncoder.encode(next, UTF_8);
      try (JsonParser page = JSON.createParser(client.stream(path + query, PAGE_LIMIT))) {
        if (page.nextToken() != JsonToken.START_OBJECT) {
          throw new IOException("an answer that is no list");
        }
        while (page.nextToken() == JsonToken.FIELD_NAME) {
          String field = page.currentName();
          if (page.nextToken() == JsonToken.START_ARRAY && field.equals("items")) {
            while (page.nextToken() == JsonToken.START_OBJECT) {
              present.add(observations.stored(resource.kind(), read(page)));
            }
          } else if (field.equals("metadata")) {
            metadata = read(page);
          } else {
            page.skipChildren();
          }
        }
      }
      next = Objects.toString(metadata.get("continue"), "");
    } while (!next.isEmpty());
    observations.keepOnly(resource.kind(), present);
    version = Objects.toString(metadata.get("resourceVersion"), "");
  }

  private void watch() throws IOException, InterruptedException {
    String query =
        "?watch=true&allowWatchBookmarks=true&timeoutSeconds=%s&resourceVersion=%s"
            .formatted(WATCH_LIMIT.toSeconds(), version);
    try (InputStream events = client.stream(path + query, WATCH_LIMIT.plus(PAGE_LIMIT))) {
      problem = null;
      JsonParser parser = JSON.createParser(events);
      while (parser.nextToken() != null) {
        Map<String, Object> event = read(parser);
        Map<String, Object> object = Trees.map(event.get("object"));
        // An ERROR, such as a 410, has no version, and so leads to a new list.
        version = (String) Trees.get(object, "metadata", "resourceVersion");
        switch (String.valueOf(event.get("type"))) {
          case "ADDED", "MODIFIED" -> observations.stored(resource.kind(), object);
          case "DELETED" -> observations.deleted(resource.kind(), object);
          default -> {}
        }
      }
    }
  }

  private static Map<String, Object> read(JsonParser parser) throws IOException {
    return Trees.map(parser.readValueAs(Object.class));
  }

  private static boolean isRefusal(IOException e, int code) {
    return e instanceof ReadOnlyClient.Refusal refusal && refusal.code == code;
  }

  /** The parser's messages quote the text, which may be a Secret's. */
  private static String describe(IOException e) {
    return e instanceof JsonProcessingException
        ? "an unreadable answer"
        : requireNonNullElse(e.getMessage(), e.toString());
  }
}
