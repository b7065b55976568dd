package dev.hygiene.check.diagnose;

import dev.hygiene.core.internal.tree.ObjectRef;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The counters of one scrape of the server's {@code /metrics}. They show the writes that no watch
 * can: an update that changes nothing succeeds without an update in etcd, and a conflict is a 409.
 */
final class WriteCounters {
  private static final int MANY_NO_OPS = 50;
  private static final int MANY_CONFLICTS = 20;

  /** Over a long watch, fewer than one write in this time is not many, whatever the sum. */
  private static final Duration MAX_INTERVAL = Duration.ofSeconds(2);

  /** Busy controllers meet some conflicts, so these must be a part of all writes: one in five. */
  private static final int UPDATES_PER_CONFLICT = 4;

  private static final Pattern SAMPLE =
      Pattern.compile(
          "(apiserver_request_total|etcd_requests_total|process_start_time_seconds)"
              + "(\\{.*})? ([-+.e\\d]+)");
  private static final Pattern LABEL = Pattern.compile("(\\w+)=\"([^\"]*)\"");
  private static final Set<String> UPDATES = Set.of("PUT", "PATCH", "APPLY");

  private final Map<String, Long> updates = new HashMap<>();
  private final Map<String, Long> conflicts = new HashMap<>();

  /** Has no entry for a resource that this server does not keep in its own etcd. */
  private final Map<String, Long> stored = new HashMap<>();

  private String processStart = "";

  WriteCounters(String metrics) {
    metrics.lines().map(SAMPLE::matcher).filter(Matcher::matches).forEach(this::add);
  }

  private void add(Matcher sample) {
    Map<String, String> labels = new HashMap<>();
    LABEL.matcher(sample.group()).results().forEach(l -> labels.put(l.group(1), l.group(2)));
    long count = (long) Double.parseDouble(sample.group(3));
    String group = labels.getOrDefault("group", "");
    // Before Kubernetes 1.34, the counters of etcd have one label for the resource and its group.
    String resource =
        labels.getOrDefault("resource", labels.getOrDefault("type", ""))
            + (group.isEmpty() ? "" : "." + group);
    String verb = labels.getOrDefault("verb", "");
    String code = labels.getOrDefault("code", "");
    if (sample.group(1).equals("process_start_time_seconds")) {
      processStart = sample.group(3);
    } else if (sample.group(1).equals("etcd_requests_total")) {
      stored.merge(resource, "update".equals(labels.get("operation")) ? count : 0, Long::sum);
    } else if (labels.getOrDefault("dry_run", "").isEmpty()) {
      updates.merge(resource, code.equals("200") && UPDATES.contains(verb) ? count : 0, Long::sum);
      conflicts.merge(resource, code.equals("409") ? count : 0, Long::sum);
    }
  }

  /** False after a restart, or if a load balancer has sent the scrapes to different servers. */
  boolean isOfSameServer(WriteCounters earlier) {
    return processStart.equals(earlier.processStart);
  }

  List<Finding> since(WriteCounters earlier, Duration time, Resource resource) {
    String key = resource.toString();
    long updated = growth(earlier.updates, updates, key);
    long refused = growth(earlier.conflicts, conflicts, key);
    long noOps = stored.containsKey(key) ? updated - growth(earlier.stored, stored, key) : 0;
    long minimum = time.dividedBy(MAX_INTERVAL);
    ObjectRef kind = resource.kind().named("", "");
    List<Finding> findings = new ArrayList<>();
    if (noOps >= Math.max(MANY_NO_OPS, minimum)) {
      findings.add(Finding.of(FindingType.NO_OP_WRITES, kind, null, noOps, List.of(), List.of()));
    }
    if (refused >= Math.max(MANY_CONFLICTS, minimum) && refused * UPDATES_PER_CONFLICT >= updated) {
      findings.add(Finding.of(FindingType.CONFLICTS, kind, null, refused, List.of(), List.of()));
    }
    return findings;
  }

  private static long growth(Map<String, Long> before, Map<String, Long> after, String key) {
    return after.getOrDefault(key, 0L) - before.getOrDefault(key, 0L);
  }
}
