package dev.hygiene.fabric8.table;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.table.Server.Reply;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Cached dry runs of specimens. Values that differ from one request to the next, such as the uid,
 * are removed from the replies.
 */
final class DryRuns {
  private static final String QUERY = "?dryRun=All&fieldValidation=Strict";

  private final Server server;
  private final Map<Map<String, Object>, Reply> replies = new HashMap<>();

  DryRuns(Server server) {
    this.server = server;
  }

  Reply of(Specimen specimen) {
    return replies.computeIfAbsent(specimen.manifest(), unused -> normalised(send(specimen)));
  }

  Reply of(Specimen specimen, Site site, String field, @Nullable Object value) {
    return of(specimen.with(site.with(specimen.manifest(), field, value)));
  }

  private Reply send(Specimen specimen) {
    return specimen.update() == null
        ? server.create(specimen, QUERY)
        : server.put(specimen, specimen.update() + QUERY);
  }

  private static Reply normalised(Reply reply) {
    if (!reply.accepted()) {
      // Causes come in any order, and quote the value as Go holds it: nil or empty.
      List<String> causes =
          Trees.list(Trees.get(reply.body(), "details", "causes")).stream()
              .map(cause -> Json.write(cause).replaceAll("Invalid value: .*: ", ""))
              .sorted()
              .toList();
      return new Reply(
          reply.code(), Map.of("message", causes.isEmpty() ? reply.message() : causes));
    }
    // A Job's selector and labels repeat its uid.
    String uid = String.valueOf(Trees.get(reply.body(), "metadata", "uid"));
    Map<String, Object> object = Trees.map(Json.read(Json.write(reply.body()).replace(uid, "uid")));
    object.remove("status");
    Trees.map(object.get("metadata"))
        .keySet()
        .removeAll(
            List.of("uid", "creationTimestamp", "generation", "resourceVersion", "managedFields"));
    return new Reply(reply.code(), object);
  }
}
